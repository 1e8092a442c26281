import { f32, i32, input, kernel, output } from 'lanewise';
import type { Workload } from '../workload.js';
import { tiledMatmul, type MatmulArgs } from '../workloads/matmul.js';

/** One thread for each element, straight from the buffers. */
export const naiveMatmul: Workload<MatmulArgs> = {
  ...tiledMatmul(16),

  kernel: kernel(
    {
      name: 'naive-matmul',
      args: { n: i32, a: input(f32), b: input(f32), product: output(f32) },
      workgroup: [16, 16],
    },
    ({ n, a, b, product }, { globalId: { x: column, y: row } }) => {
      if (row < n && column < n) {
        let sum = 0;
        for (let k = 0; k < n; k++) sum += a[row * n + k]! * b[k * n + column]!;
        product[row * n + column] = sum;
      }
    },
  ),

  opencl: `
    kernel void run(int n, global const float *a, global const float *b, global float *product) {
      int column = get_global_id(0), row = get_global_id(1);
      if (row < n && column < n) {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
        product[row * n + column] = sum;
      }
    }`,
};
