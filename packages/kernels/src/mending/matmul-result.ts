/** One result of a matrix product, for mending. */
import { helper, input, type ArgumentValues } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { bindHook, type BoundHook } from '../fusion.js';
import { integerArgs } from '../integer-args.js';
import { FACTORS, sumOfRun, sumOfSteps } from './terms.js';
import type { Problem } from '../matmul/problem.js';

const ARGS = {
  ...FACTORS,
  ...integerArgs('m', 'n', 'k', 'aBatch', 'aLine', 'aDepth', 'bBatch', 'bLine', 'bDepth'),
};

/** The most that is added up in a row. */
const RUN = 256;

const resultAt = helper(
  { uses: { sumOfRun, sumOfSteps, RUN } },
  ({ i32, sumOfRun, sumOfSteps, RUN }, index: number, args: ArgumentValues<typeof ARGS>) => {
    const { m, n, k, aDepth, bDepth } = args;
    const row = i32(i32(index) / n);
    const item = i32(row / m);
    const aStart = i32(item * args.aBatch + (row - item * m) * args.aLine);
    const bStart = i32(item * args.bBatch + i32(index - row * n) * args.bLine);
    return sumOfSteps(i32((k - 1) / RUN) + 1, (part) => {
      const first = i32(part * RUN);
      const terms = { count: Math.min(RUN, k - first), a: aDepth, b: bDepth };
      return sumOfRun(args, i32(aStart + first * aDepth), i32(bStart + first * bDepth), terms);
    });
  },
);

/** Leaves out each term that has a zero. */
export function matmulResult(problem: Problem, a: DeviceBuffer, b: DeviceBuffer): BoundHook {
  const { m, n, k } = problem;
  const values = {
    a,
    b,
    zeroAbsorbs: 1,
    m,
    n,
    k,
    aBatch: problem.a.batch,
    aLine: problem.a.line,
    aDepth: problem.a.depth,
    bBatch: problem.b.batch,
    bLine: problem.b.line,
    bDepth: problem.b.depth,
  };
  const args = { ...ARGS, a: input(a.type), b: input(b.type) };
  return bindHook<[number], typeof args>('result', { apply: resultAt, args, values });
}
