/** How the time to a first result grows with the size of a kernel. */
import { randomInt } from 'node:crypto';
import { i32, input, kernel, output, type Device } from 'lanewise';
import { openSubject, type LanewiseSettings } from './peers/lanewise.js';
import type { Figure } from './targets.js';

const THREADS = 64;
const FACTOR = 10;

/** Each gives one step of a body that works on the i32 `s`. `x` has an element for each thread. */
const STEPS: Readonly<Record<string, (step: number) => string>> = {
  arithmetic: (step) => `s = Math.imul(s ^ (s >> ${1 + (step % 13)}), ${2 * step + 3});`,
  loads: (step) => `s = (s + x[(i + ${step}) % ${THREADS}]) ^ ${step};`,
  gathers: (step) => `s = (s + x[(s + ${step}) & ${THREADS - 1}]) | 0;`,
  branches: (step) => `if ((s & 7) === ${step % 8}) y[i] ^= s; s = (s + (s >> 3) + ${step}) | 0;`,
  loops: (step) => `for (let k = 0; k < (s & 3); k++) s = (s + k + ${step}) | 0;`,
  maths: (step) => `s = (s + (Math.exp(s & 7) > ${step % 100}.5 ? 1 : 2)) | 0;`,
};

type Body = (args: object, builtins: object) => void;

async function firstResultMs(device: Device, step: (step: number) => string, count: number): Promise<number> {
  const steps = Array.from({ length: count }, (_, index) => step(index)).join('\n');
  // The random start keeps the kernel out of every cache.
  const text = `const i = globalId.x; let s = x[i] ^ ${randomInt(2 ** 30)};\n${steps}\ny[i] ^= s;`;
  // oxlint-disable-next-line no-implied-eval -- the length of the text is what is measured
  const body = new Function('{ x, y }', '{ globalId }', text) as Body;
  const x = Int32Array.from({ length: THREADS }, (_, i) => i * 7919);
  const expected = new Int32Array(THREADS);
  for (let i = 0; i < THREADS; i++) body({ x, y: expected }, { globalId: { x: i } });

  using source = device.upload(x);
  using y = device.alloc(i32, THREADS);
  const start = performance.now();
  const long = kernel({ args: { x: input(i32), y: output(i32) }, workgroup: [THREADS] }, body);
  device.launch(long, { x: source, y }, { threads: [THREADS] });
  const result = await y.read();
  const elapsed = performance.now() - start;
  if (result.join() !== expected.join()) throw new Error(`A kernel of ${count} steps gave a wrong result.`);
  return elapsed;
}

export async function measureGrowth(settings: LanewiseSettings, count: number): Promise<Figure[]> {
  await using device = await openSubject(settings);
  const figures: Figure[] = [];
  for (const [name, step] of Object.entries(STEPS)) {
    // The first warms our own compiler.
    await firstResultMs(device, step, count);
    const short = await firstResultMs(device, step, count);
    const long = await firstResultMs(device, step, FACTOR * count);
    figures.push(
      { label: `${name}, ${FACTOR * count} lines`, value: long, unit: 'ms' },
      { label: `${name}, over ${count} lines`, value: long / short, unit: '×', atMost: 1.5 * FACTOR },
    );
  }
  return figures;
}
