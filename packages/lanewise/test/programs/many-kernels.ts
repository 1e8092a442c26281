/** Launches many kernels at once, and prints how many were wrong and how many a worker compiled. It closes nothing. */
import { i32, input, kernel, openDevice, output } from 'lanewise';

type Body = (args: object, builtins: object) => void;

const THREADS = 37;

async function main(count: number) {
  let fromWorkers = 0;
  const log = (_: string, line: string) => void (fromWorkers += Number(line.includes('a worker wrote')));
  const device = await openDevice({ engine: 'native', log });
  const data = Int32Array.from({ length: THREADS }, (_, i) => i * 7919);
  const x = device.upload(data);
  let wrong = 0;
  const check = async (seed: number) => {
    const steps = Array.from({ length: 12 }, (_, k) => `s = (s ^ x[(s + ${seed + k}) & 31]) >> 1;`);
    const text = `let s = x[globalId.x] ^ ${seed}; ${steps.join('')} y[globalId.x] = s;`;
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
  // On a busy machine this thread may do a whole round before a worker has started.
  const rounds = Number(process.argv[3] ?? 1);
  for (let round = 0; round < rounds && fromWorkers === 0; round++)
    await Promise.all(Array.from({ length: count }, (_, index) => check(round * count + index)));
  console.log(JSON.stringify({ wrong, fromWorkers }));
}

void main(Number(process.argv[2]));
