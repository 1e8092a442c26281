/** Launches many kernels at once, and prints how many were wrong and how many a worker compiled. It closes nothing. */
import { existsSync } from 'node:fs';
import { i32, input, kernel, openDevice, output } from 'lanewise';

type Body = (args: object, builtins: object) => void;

const THREADS = 37;
const MAX_KERNELS = 2000;

/** With `mark`, it goes on until a worker has compiled a kernel or made that file. */
async function main(count: number, mark: string | undefined) {
  let fromWorkers = 0;
  const log = (_: string, line: string) => void (fromWorkers += Number(line.includes('a worker wrote')));
  // Enough threads for a worker, on any machine.
  const device = await openDevice({ engine: 'native', threads: 4, affinity: false, log });
  const data = Int32Array.from({ length: THREADS }, (_, i) => i * 7919);
  const x = device.upload(data);
  let wrong = 0;
  const check = async (seed: number) => {
    const text = `y[globalId.x] = x[globalId.x] ^ ${seed};`;
    // oxlint-disable-next-line no-implied-eval -- each kernel must be another
    const body = new Function('{ x, y }', '{ globalId }', text) as Body;
    const expected = new Int32Array(THREADS);
    expected.forEach((_, i) => body({ x: data, y: expected }, { globalId: { x: i } }));
    const y = device.alloc(i32, THREADS);
    device.launch(
      kernel({ args: { x: input(i32), y: output(i32) } }, body),
      { x, y },
      { threads: [THREADS] },
    );
    const found = await y.read();
    if (found.join() !== expected.join()) wrong++;
  };
  // On a busy machine this thread may do many rounds before a worker has started.
  let seed = 0;
  do await Promise.all(Array.from({ length: count }, () => check(seed++)));
  while (mark && fromWorkers === 0 && !existsSync(mark) && seed < MAX_KERNELS);
  const isHeld = process.getActiveResourcesInfo().includes('MessagePort');
  console.log(JSON.stringify({ wrong, fromWorkers, isHeld }));
}

void main(Number(process.argv[2]), process.argv[3]);
