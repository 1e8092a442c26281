/** The correlation matrix of a table's columns. Sums grow in the outputs, and one thread takes a row of the triangle. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const columnMeans = kernel(
  { name: 'columnMeans', args: { n: i32, m: i32, table: input(f32), means: output(f32) }, workgroup: [256] },
  ({ n, m, table, means }, { globalId: { x: j } }) => {
    if (j < m) {
      means[j] = 0;
      for (let i = 0; i < n; i++) means[j]! += table[i * m + j]!;
      means[j]! /= n;
    }
  },
);

const columnSpreads = kernel(
  {
    name: 'columnSpreads',
    args: { n: i32, m: i32, table: input(f32), means: input(f32), spreads: output(f32) },
    workgroup: [256],
  },
  ({ n, m, table, means, spreads }, { globalId: { x: j } }) => {
    if (j < m) {
      spreads[j] = 0;
      for (let i = 0; i < n; i++)
        spreads[j]! += (table[i * m + j]! - means[j]!) * (table[i * m + j]! - means[j]!);
      spreads[j] = Math.sqrt(spreads[j]!);
    }
  },
);

const standardise = kernel(
  {
    name: 'standardise',
    args: { n: i32, m: i32, table: input(f32), means: input(f32), spreads: input(f32), scores: output(f32) },
    workgroup: [32, 8],
  },
  ({ n, m, table, means, spreads, scores }, { globalId: { x: j, y: i } }) => {
    if (i < n && j < m) scores[i * m + j] = (table[i * m + j]! - means[j]!) / spreads[j]!;
  },
);

const correlate = kernel(
  { name: 'correlate', args: { n: i32, m: i32, scores: input(f32), matrix: output(f32) }, workgroup: [256] },
  ({ n, m, scores, matrix }, { globalId: { x: a } }) => {
    if (a < m) {
      matrix[a * m + a] = 1;
      for (let b = a + 1; b < m; b++) {
        matrix[a * m + b] = 0;
        for (let i = 0; i < n; i++) matrix[a * m + b]! += scores[i * m + a]! * scores[i * m + b]!;
        matrix[b * m + a] = matrix[a * m + b]!;
      }
    }
  },
);

export const correlation = program({
  name: 'correlation',
  kernels: [columnMeans, columnSpreads, standardise, correlate],
  launching: 'direct',
  data(size) {
    const [n, m] = size === 'small' ? [31, 37] : [320, 600];
    return { n, m, table: uniform(1, n * m, 0, 4), matrix: new Float32Array(m * m) };
  },
  answer({ n, m, table }) {
    const columns = Array.from({ length: m }, (_, j) => {
      const column = new Float64Array(n).map((_, i) => table[i * m + j]!);
      const mean = column.reduce((sum, value) => sum + value) / n;
      const length = Math.hypot(...column.map((value) => value - mean));
      return column.map((value) => (value - mean) / length);
    });
    const matrix = new Float64Array(m * m).map((_, at) => {
      const [a, b] = [columns[Math.floor(at / m)]!, columns[at % m]!];
      let sum = 0;
      for (let i = 0; i < n; i++) sum += a[i]! * b[i]!;
      return sum;
    });
    return { matrix: closeTo(matrix, 1e-5) };
  },
  prepare({ n, m, table, matrix }, alloc) {
    const [means, spreads, scores] = [alloc(f32, m), alloc(f32, m), alloc(f32, n * m)];
    const groups = [Math.ceil(m / 256)] as const;
    return (queue) => {
      queue.launch(columnMeans, { n, m, table, means }, { groups });
      queue.launch(columnSpreads, { n, m, table, means, spreads }, { groups });
      queue.launch(
        standardise,
        { n, m, table, means, spreads, scores },
        { groups: [Math.ceil(m / 32), Math.ceil(n / 8)] },
      );
      queue.launch(correlate, { n, m, scores, matrix }, { groups });
    };
  },
});
