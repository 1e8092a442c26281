import { f32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { LanewiseWorkload } from '../workload.js';

const TERMS = 64;

const OPERATIONS: Readonly<Record<string, (a: number, b: number) => number>> = {
  division: (a, b) => b / a,
  remainder: (a, b) => Math.floor(100 * b) % Math.ceil(9 * a),
  max: (a, b) => Math.max(a, b),
  log: (a, b) => Math.log(a + b),
  pow: (a, b) => (a + b) ** b,
  sin: (a, b) => Math.sin(a + b),
};

/** Each thread sums one operation over a short table, so that memory costs nothing. */
function summing(name: string, fastMath: boolean): LanewiseWorkload {
  const f = OPERATIONS[name]!;
  return {
    kernel: kernel(
      { name, args: { a: input(f32), b: input(f32), sums: output(f32) }, uses: { f }, fastMath },
      ({ a, b, sums }, { globalId: { x: i }, f }) => {
        let sum = 0;
        for (let k = 0; k < b.length; k++) sum += f(a[i]!, b[k]!);
        sums[i] = sum;
      },
    ),
    problem(size) {
      const n = { small: 64, medium: 2 ** 14, full: 2 ** 18, large: 2 ** 22 }[size];
      // Sixty-fourths keep the products under `floor` and `ceil` exact.
      const a = uniform(1, n, 64, 128).map((value) => Math.floor(value) / 64);
      const b = Float32Array.from({ length: TERMS }, (_, k) => k / TERMS);
      const answer = (i: number): number => b.reduce((sum, value) => sum + f(a[i]!, value), 0);
      return {
        args: { a, b, sums: new Float32Array(n) },
        threads: [n],
        expected: { sums: near(n, answer, 1e-3, 0, 256) },
      };
    },
  };
}

export function fastMathPairs(): [exact: LanewiseWorkload, fast: LanewiseWorkload][] {
  return Object.keys(OPERATIONS).map((name) => [summing(name, false), summing(name, true)]);
}
