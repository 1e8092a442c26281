/** Rank-k updates, C = αAAᵀ + βC, for one panel after another. The sum grows in C. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const rankUpdate = kernel(
  {
    name: 'rankUpdate',
    args: { n: i32, m: i32, alpha: f32, beta: f32, a: input(f32), c: output(f32) },
    workgroup: [32, 8],
  },
  ({ n, m, alpha, beta, a, c }, { globalId: { x: j, y: i } }) => {
    if (i < n && j < n) {
      c[i * n + j]! *= beta;
      for (let k = 0; k < m; k++) c[i * n + j]! += alpha * a[i * m + k]! * a[j * m + k]!;
    }
  },
);

export const syrk = program({
  name: 'syrk',
  kernels: [rankUpdate],
  launching: 'direct',
  data(size) {
    const [n, m] = size === 'small' ? [37, 21] : [400, 200];
    const [first, second] = [uniform(1, n * m, -1, 1), uniform(2, n * m, -1, 1)];
    return {
      n,
      m,
      alpha: 1.5,
      beta: 0.75,
      first,
      second,
      start: uniform(3, n * n, -1, 1),
      c: new Float32Array(n * n),
    };
  },
  answer({ n, m, alpha, beta, first, second, start }) {
    const product = (a: Float32Array, at: number): number => {
      const [row, column] = [Math.floor(at / n) * m, (at % n) * m];
      let sum = 0;
      for (let k = 0; k < m; k++) sum += a[row + k]! * a[column + k]!;
      return alpha * sum;
    };
    const c = new Float64Array(start).map(
      (old, at) => (old * beta + product(first, at)) * beta + product(second, at),
    );
    return { c: closeTo(c, 1e-4) };
  },
  prepare({ n, m, alpha, beta, first, second, start, c }) {
    const groups = [Math.ceil(n / 32), Math.ceil(n / 8)] as const;
    return (queue) => {
      queue.copy(start, c);
      for (const a of [first, second]) queue.launch(rankUpdate, { n, m, alpha, beta, a, c }, { groups });
    };
  },
});
