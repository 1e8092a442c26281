/** y = Aᵀ(Ax) in f64. Each thread's sum grows in its element of the output. */
import { f64, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const ARGS = { n: i32, a: input(f64), x: input(f64), y: output(f64) };

const byRows = kernel(
  { name: 'byRows', args: ARGS, workgroup: [256] },
  ({ n, a, x, y }, { globalId: { x: i } }) => {
    y[i] = 0;
    for (let j = 0; j < n; j++) y[i]! += a[i * n + j]! * x[j]!;
  },
);

const byColumns = kernel(
  { name: 'byColumns', args: ARGS, workgroup: [256] },
  ({ n, a, x, y }, { globalId: { x: j } }) => {
    y[j] = 0;
    for (let i = 0; i < n; i++) y[j]! += a[i * n + j]! * x[i]!;
  },
);

export const atax = program({
  name: 'atax',
  kernels: [byRows, byColumns],
  launching: 'direct',
  data(size) {
    const n = size === 'small' ? 45 : 2000;
    const [a, x] = [new Float64Array(uniform(1, n * n, 0, 1)), new Float64Array(uniform(2, n, 0, 1))];
    return { n, a, x, y: new Float64Array(n) };
  },
  answer({ n, a, x }) {
    const ax = x.map((_, i) => x.reduce((sum, value, j) => sum + a[i * n + j]! * value, 0));
    return {
      y: closeTo(
        x.map((_, j) => ax.reduce((sum, value, i) => sum + a[i * n + j]! * value, 0)),
        1e-12,
      ),
    };
  },
  prepare({ n, a, x, y }, alloc) {
    const ax = alloc(f64, n);
    return (queue) => {
      queue.launch(byRows, { n, a, x, y: ax }, { threads: [n] });
      queue.launch(byColumns, { n, a, x: ax, y }, { threads: [n] });
    };
  },
});
