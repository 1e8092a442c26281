/** QR by modified Gram-Schmidt. A column's norm takes one thread, and each later column has a thread of its own. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const columnNorm = kernel(
  { name: 'columnNorm', args: { m: i32, n: i32, k: i32, a: input(f32), r: output(f32) }, workgroup: [256] },
  ({ m, n, k, a, r }, { globalId }) => {
    if (globalId.x === 0) {
      let norm = 0;
      for (let i = 0; i < m; i++) norm += a[i * n + k]! * a[i * n + k]!;
      r[k * n + k] = Math.sqrt(norm);
    }
  },
);

const normalise = kernel(
  {
    name: 'normalise',
    args: { m: i32, n: i32, k: i32, a: input(f32), r: input(f32), q: output(f32) },
    workgroup: [256],
  },
  ({ m, n, k, a, r, q }, { globalId: { x: i } }) => {
    if (i < m) q[i * n + k] = a[i * n + k]! / r[k * n + k]!;
  },
);

const project = kernel(
  {
    name: 'project',
    args: { m: i32, n: i32, k: i32, q: input(f32), a: output(f32), r: output(f32) },
    workgroup: [256],
  },
  ({ m, n, k, q, a, r }, { globalId: { x: j } }) => {
    if (j > k && j < n) {
      r[k * n + j] = 0;
      for (let i = 0; i < m; i++) r[k * n + j]! += q[i * n + k]! * a[i * n + j]!;
      for (let i = 0; i < m; i++) a[i * n + j]! -= q[i * n + k]! * r[k * n + j]!;
    }
  },
);

export const gramSchmidt = program({
  name: 'gram-schmidt',
  kernels: [columnNorm, normalise, project],
  launching: 'replayed',
  data(size) {
    const [m, n] = size === 'small' ? [45, 27] : [400, 300];
    return { m, n, matrix: uniform(1, m * n, -1, 1), q: new Float32Array(m * n), r: new Float32Array(n * n) };
  },
  answer({ m, n, matrix }) {
    const [q, r] = [new Float64Array(m * n), new Float64Array(n * n)];
    const basis: Float64Array[] = [];
    for (let j = 0; j < n; j++) {
      const column = new Float64Array(m).map((_, i) => matrix[i * n + j]!);
      for (const [k, unit] of basis.entries()) {
        const share = (r[k * n + j] = unit.reduce((sum, value, i) => sum + value * matrix[i * n + j]!, 0));
        for (let i = 0; i < m; i++) column[i]! -= share * unit[i]!;
      }
      const length = (r[j * n + j] = Math.hypot(...column));
      basis.push(column.map((value, i) => (q[i * n + j] = value / length)));
    }
    return { q: closeTo(q, 1e-5), r: closeTo(r, 1e-4) };
  },
  prepare({ m, n, matrix, q, r }, alloc) {
    const a = alloc(f32, m * n);
    return (queue) => {
      queue.copy(matrix, a);
      for (let k = 0; k < n; k++) {
        queue.launch(columnNorm, { m, n, k, a, r }, { groups: [1] });
        queue.launch(normalise, { m, n, k, a, r, q }, { groups: [Math.ceil(m / 256)] });
        queue.launch(project, { m, n, k, q, a, r }, { groups: [Math.ceil(n / 256)] });
      }
    };
  },
});
