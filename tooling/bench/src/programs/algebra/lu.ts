/** LU decomposition in place, with no pivoting. Each column takes two launches over the whole grid. */
import { f32, i32, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const ARGS = { n: i32, k: i32, matrix: output(f32) };

const scaleRow = kernel(
  { name: 'scaleRow', args: ARGS, workgroup: [256] },
  ({ n, k, matrix }, { globalId: { x: j } }) => {
    if (j > k) matrix[k * n + j]! /= matrix[k * n + k]!;
  },
);

const eliminate = kernel(
  { name: 'eliminate', args: ARGS, workgroup: [32, 8] },
  ({ n, k, matrix }, { globalId: { x: j, y: i } }) => {
    if (i > k && j > k) matrix[i * n + j]! -= matrix[i * n + k]! * matrix[k * n + j]!;
  },
);

export const lu = program({
  name: 'lu',
  kernels: [scaleRow, eliminate],
  launching: 'replayed',
  data(size) {
    const n = size === 'small' ? 37 : 384;
    const start = uniform(1, n * n, 0, 1).map((value, i) => (i % (n + 1) === 0 ? value + n : value));
    return { n, start, matrix: new Float32Array(n * n) };
  },
  answer({ n, start }) {
    // Crout's order finishes each element with one inner product.
    const matrix = new Float64Array(start);
    for (let i = 0; i < n; i++) {
      for (let j = 0; j < n; j++) {
        let rest = matrix[i * n + j]!;
        for (let k = 0; k < Math.min(i, j); k++) rest -= matrix[i * n + k]! * matrix[k * n + j]!;
        matrix[i * n + j] = j > i ? rest / matrix[i * n + i]! : rest;
      }
    }
    return { matrix: closeTo(matrix, 1e-5) };
  },
  prepare({ n, start, matrix }) {
    return (queue) => {
      queue.copy(start, matrix);
      for (let k = 0; k < n; k++) {
        queue.launch(scaleRow, { n, k, matrix }, { threads: [n] });
        queue.launch(eliminate, { n, k, matrix }, { threads: [n, n] });
      }
    };
  },
});
