/** Implicit diffusion in alternating directions. One thread solves the tridiagonal system of a whole row or column. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const ARGS = { n: i32, rates: input(f32), factors: output(f32), heat: output(f32) };

const solveRows = kernel(
  { name: 'solveRows', args: ARGS },
  ({ n, rates, factors, heat }, { globalId: { x: i } }) => {
    if (i >= n) return;
    factors[i * n] = 0;
    for (let j = 1; j < n - 1; j++) {
      const rate = rates[i * n + j]!;
      const pivot = 1 + 2 * rate - rate * factors[i * n + j - 1]!;
      factors[i * n + j] = rate / pivot;
      heat[i * n + j] = (heat[i * n + j]! + rate * heat[i * n + j - 1]!) / pivot;
    }
    for (let j = n - 2; j > 0; j--) heat[i * n + j]! += factors[i * n + j]! * heat[i * n + j + 1]!;
  },
);

const solveColumns = kernel(
  { name: 'solveColumns', args: ARGS },
  ({ n, rates, factors, heat }, { globalId: { x: j } }) => {
    if (j >= n) return;
    factors[j] = 0;
    for (let i = 1; i < n - 1; i++) {
      const rate = rates[i * n + j]!;
      const pivot = 1 + 2 * rate - rate * factors[(i - 1) * n + j]!;
      factors[i * n + j] = rate / pivot;
      heat[i * n + j] = (heat[i * n + j]! + rate * heat[(i - 1) * n + j]!) / pivot;
    }
    for (let i = n - 2; i > 0; i--) heat[i * n + j]! += factors[i * n + j]! * heat[(i + 1) * n + j]!;
  },
);

export const adi = program({
  name: 'adi',
  kernels: [solveRows, solveColumns],
  launching: 'direct',
  data(size) {
    const [n, steps] = size === 'small' ? [37, 2] : [500, 5];
    return {
      n,
      steps,
      rates: uniform(1, n * n, 0.1, 0.9),
      start: uniform(2, n * n, 0, 10),
      heat: new Float32Array(n * n),
    };
  },
  answer({ n, steps, rates, start }) {
    const heat = new Float64Array(start);
    const carried = new Float64Array(n);
    // It eliminates from the far end, where the kernels start at the near one.
    const solve = (first: number, stride: number): void => {
      for (let k = n - 2, at = first + k * stride; k > 0; k--, at -= stride) {
        carried[k] = 1 / (1 / rates[at]! + 2 - carried[k + 1]!);
        heat[at] = (heat[at]! / rates[at]! + heat[at + stride]!) * carried[k]!;
      }
      for (let k = 1; k < n - 1; k++)
        heat[first + k * stride]! += carried[k]! * heat[first + (k - 1) * stride]!;
    };
    for (let step = 0; step < steps; step++) {
      for (let row = 0; row < n; row++) solve(row * n, 1);
      for (let column = 0; column < n; column++) solve(column, n);
    }
    return { heat: closeTo(heat, 1e-5) };
  },
  prepare({ n, steps, rates, start, heat }, alloc) {
    const args = { n, rates, factors: alloc(f32, n * n), heat };
    const groups = [Math.ceil(n / 64)] as const;
    return (queue) => {
      queue.copy(start, heat);
      for (let step = 0; step < steps; step++) {
        queue.launch(solveRows, args, { groups });
        queue.launch(solveColumns, args, { groups });
      }
    };
  },
});
