import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { seeded, uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

type Args = Record<'rows' | 'slots', number> & { columns: Int32Array } & Record<
    'values' | 'x' | 'y',
    Float32Array
  >;

const ROW = `
  float sum = 0;
  for (int slot = 0; slot < slots; slot++) {
    int column = columns[slot * rows + row];
    if (column >= 0) sum += values[slot * rows + row] * x[column];
  }
  y[row] = sum;`;

/** A sparse matrix stored slot by slot, with column -1 where a row has run out. */
export const ell: Workload<Args> = {
  kernel: kernel(
    {
      name: 'ell',
      args: { rows: i32, slots: i32, columns: input(i32), values: input(f32), x: input(f32), y: output(f32) },
      workgroup: [128],
    },
    ({ rows, slots, columns, values, x, y }, { globalId: { x: row } }) => {
      if (row >= rows) return;
      let sum = 0;
      for (let slot = 0; slot < slots; slot++) {
        const column = columns[slot * rows + row]!;
        if (column >= 0) sum += values[slot * rows + row]! * x[column]!;
      }
      y[row] = sum;
    },
  ),

  opencl: `
    kernel void run(int rows, int slots, global const int *columns, global const float *values,
                    global const float *x, global float *y) {
      int row = get_global_id(0);
      if (row >= rows) return;
      ${ROW}
    }`,

  c: `
    void run(int rows, int slots, const int *restrict columns, const float *restrict values,
             const float *restrict x, float *restrict y) {
      #pragma omp parallel for
      for (int row = 0; row < rows; row++) { ${ROW} }
    }`,

  javascript({ rows, slots, columns, values, x, y }) {
    for (let row = 0; row < rows; row++) {
      let sum = 0;
      for (let slot = 0; slot < slots; slot++) {
        const column = columns[slot * rows + row]!;
        if (column >= 0) sum += values[slot * rows + row]! * x[column]!;
      }
      y[row] = sum;
    }
  },

  problem(size) {
    const [rows, slots] = [size !== 'small' ? 400_000 : 200, 12];
    const random = seeded(1);
    const columns = new Int32Array(rows * slots).fill(-1);
    const [values, x] = [uniform(2, rows * slots, -1, 1), uniform(3, rows, -1, 1)];
    const answer = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      const length = slots - Math.floor(5 * random());
      for (let k = row; k < length * rows; k += rows) {
        columns[k] = (row + 8192 * random()) % rows;
        answer[row]! += values[k]! * x[columns[k]!]!;
      }
    }
    return {
      args: { rows, slots, columns, values, x, y: new Float32Array(rows) },
      threads: [Math.ceil(rows / 128) * 128],
      expected: { y: near(rows, (row) => answer[row]!, 1e-5) },
    };
  },
};
