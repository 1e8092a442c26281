/** Conjugate gradients on a sparse matrix in compressed rows, in f64. The scalars never leave the device. */
import { f64, i32, input, kernel, output } from 'lanewise';
import { seeded, uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const multiply = kernel(
  {
    name: 'multiply',
    args: {
      n: i32,
      starts: input(i32),
      columns: input(i32),
      values: input(f64),
      p: input(f64),
      q: output(f64),
    },
    workgroup: [128],
  },
  ({ n, starts, columns, values, p, q }, { globalId: { x: row } }) => {
    if (row >= n) return;
    let sum = 0;
    const end = starts[row + 1]!;
    for (let e = starts[row]!; e < end; e++) sum += values[e]! * p[columns[e]!]!;
    q[row] = sum;
  },
);

const dotProduct = kernel(
  {
    name: 'dotProduct',
    args: { n: i32, slot: i32, a: input(f64), b: input(f64), dots: output(f64) },
    workgroup: [256],
  },
  (
    { n, slot, a, b, dots },
    { globalId, localId: { x: t }, groupCount, groupSize, shared, barrier, atomicAdd, f64 },
  ) => {
    const partial = shared(f64, groupSize.x);
    let sum = 0;
    for (let i = globalId.x; i < n; i += groupCount.x * groupSize.x) sum += a[i]! * b[i]!;
    partial[t] = sum;
    for (let half = groupSize.x >> 1; half > 0; half >>= 1) {
      barrier();
      if (t < half) partial[t]! += partial[t + half]!;
    }
    if (t === 0) atomicAdd(dots, slot, partial[0]!);
  },
);

const stepAlong = kernel(
  {
    name: 'stepAlong',
    args: {
      n: i32,
      slot: i32,
      dots: input(f64),
      p: input(f64),
      q: input(f64),
      x: output(f64),
      r: output(f64),
    },
    workgroup: [256],
  },
  ({ n, slot, dots, p, q, x, r }, { globalId: { x: i } }) => {
    if (i >= n) return;
    const alpha = dots[slot]! / dots[slot + 1]!;
    x[i]! += alpha * p[i]!;
    r[i]! -= alpha * q[i]!;
  },
);

const turn = kernel(
  {
    name: 'turn',
    args: { n: i32, slot: i32, dots: input(f64), r: input(f64), p: output(f64) },
    workgroup: [256],
  },
  ({ n, slot, dots, r, p }, { globalId: { x: i } }) => {
    if (i < n) p[i] = r[i]! + (dots[slot + 2]! / dots[slot]!) * p[i]!;
  },
);

/** A network of springs, each between rows that are close, with every row also tied down. */
function springs(n: number): { starts: Int32Array; columns: Int32Array; values: Float64Array } {
  const random = seeded(1);
  const rows = Array.from({ length: n }, (_, i) => new Map([[i, 1]]));
  const add = (i: number, j: number, value: number): unknown =>
    rows[i]!.set(j, (rows[i]!.get(j) ?? 0) + value);
  for (let spring = 0; spring < 5 * n; spring++) {
    const i = spring % n;
    const [j, stiffness] = [(i + 1 + Math.floor(200 * random())) % n, random()];
    add(i, i, stiffness);
    add(j, j, stiffness);
    add(i, j, -stiffness);
    add(j, i, -stiffness);
  }
  const starts = new Int32Array(n + 1);
  rows.forEach((row, i) => (starts[i + 1] = starts[i]! + row.size));
  const entries = rows.flatMap((row) => [...row].sort(([a], [b]) => a - b));
  return {
    starts,
    columns: Int32Array.from(entries, ([j]) => j),
    values: Float64Array.from(entries, ([, value]) => value),
  };
}

export const sparseSolver = program({
  name: 'sparse-solver',
  kernels: [multiply, dotProduct, stepAlong, turn],
  launching: 'replayed',
  data(size) {
    const [n, steps] = size === 'small' ? [700, 4] : [30_000, 20];
    return { n, steps, ...springs(n), b: new Float64Array(uniform(2, n, -5, 5)), x: new Float64Array(n) };
  },
  answer({ n, steps, starts, columns, values, b }) {
    const dot = (u: Float64Array, v: Float64Array): number =>
      u.reduce((sum, value, i) => sum + value * v[i]!, 0);
    const plus = (u: Float64Array, factor: number, v: Float64Array): Float64Array =>
      u.map((value, i) => value + factor * v[i]!);
    let [x, r, p]: [Float64Array, Float64Array, Float64Array] = [new Float64Array(n), b, b];
    for (let step = 0; step < steps; step++) {
      const q = new Float64Array(n);
      for (let i = 0; i < n; i++)
        for (let e = starts[i]!; e < starts[i + 1]!; e++) q[i]! += values[e]! * p[columns[e]!]!;
      const before = dot(r, r);
      const alpha = before / dot(p, q);
      [x, r] = [plus(x, alpha, p), plus(r, -alpha, q)];
      p = plus(r, dot(r, r) / before, p);
    }
    return { x: closeTo(x, 1e-9) };
  },
  prepare({ n, steps, starts, columns, values, b, x }, alloc) {
    const [r, p, q, dots] = [alloc(f64, n), alloc(f64, n), alloc(f64, n), alloc(f64, 2 * steps + 1)];
    const groups = [Math.ceil(n / 256)] as const;
    return (queue) => {
      queue.fill(x, 0);
      queue.fill(dots, 0);
      queue.copy(b, r);
      queue.copy(b, p);
      queue.launch(dotProduct, { n, slot: 0, a: r, b: r, dots }, { groups: [32] });
      for (let slot = 0; slot < 2 * steps; slot += 2) {
        queue.launch(multiply, { n, starts, columns, values, p, q }, { groups: [Math.ceil(n / 128)] });
        queue.launch(dotProduct, { n, slot: slot + 1, a: p, b: q, dots }, { groups: [32] });
        queue.launch(stepAlong, { n, slot, dots, p, q, x, r }, { groups });
        queue.launch(dotProduct, { n, slot: slot + 2, a: r, b: r, dots }, { groups: [32] });
        queue.launch(turn, { n, slot, dots, r, p }, { groups });
      }
    };
  },
});
