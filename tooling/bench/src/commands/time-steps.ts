import { f32, i32, input, kernel, output, record, type Queue } from 'lanewise';
import { uniform } from '../inputs.js';
import { timeRuns } from '../peer.js';
import { openSubject, type LanewiseSettings } from '../peers/lanewise.js';
import { median } from '../statistics.js';
import type { Figure } from '../targets.js';

const STEPS = 24;
/** Far above the rounding of so many f32 averages, and far below what one step changes. */
const TOLERANCE = 1e-5;

const relax = kernel(
  { name: 'relax', args: { n: i32, from: input(f32), to: output(f32) }, workgroup: [32, 8] },
  ({ n, from, to }, { globalId: { x, y } }) => {
    const i = y * n + x;
    const isEdge = x === 0 || y === 0 || x === n - 1 || y === n - 1;
    to[i] = isEdge ? from[i]! : 0.25 * (from[i - 1]! + from[i + 1]! + from[i - n]! + from[i + n]!);
  },
);

function relaxed(n: number, start: Float32Array): Float32Array {
  let [from, to] = [start.slice(), start.slice()];
  for (let step = 0; step < STEPS; step++, [from, to] = [to, from]) {
    for (let row = n; row < n * (n - 1); row += n)
      for (let i = row + 1; i < row + n - 1; i++)
        to[i] = (from[i - n]! + from[i - 1]! + from[i + 1]! + from[i + n]!) / 4;
  }
  return from;
}

/** Jacobi steps on a grid that is too large for the cache: recorded, beside launched one by one. */
export async function measureTimeSteps(
  settings: LanewiseSettings,
  n: number,
  rounds: number,
): Promise<Figure[]> {
  await using device = await openSubject(settings);
  const values = uniform(1, n * n, 0, 1);
  const wanted = relaxed(n, values);
  const [start, even, odd] = [device.upload(values), device.alloc(f32, n * n), device.alloc(f32, n * n)];
  const enqueue = (queue: Queue): void => {
    for (let step = 0; step < STEPS; step++) {
      const [from, to] = step % 2 ? [odd, even] : [step === 0 ? start : even, odd];
      queue.launch(relax, { n, from, to }, { threads: [n, n], mode: settings.mode });
    }
  };
  using commands = record(device, enqueue);
  const time = async (run: () => void): Promise<number[]> => {
    device.fill(even, 0);
    device.fill(odd, 0);
    run();
    if (!(await even.read()).every((value, i) => Math.abs(value - wanted[i]!) <= TOLERANCE))
      throw new Error('The time steps gave a wrong grid.');
    return timeRuns(() => (run(), device.sync()));
  };
  const [recorded, direct]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    recorded.push(...(await time(() => commands.submit())));
    direct.push(...(await time(() => enqueue(device))));
  }
  return [
    { label: `${STEPS} recorded steps on a ${n}×${n} grid`, value: median(recorded), unit: 'ms' },
    { label: 'recorded steps against direct launches', value: median(direct) / median(recorded), unit: '×' },
  ];
}
