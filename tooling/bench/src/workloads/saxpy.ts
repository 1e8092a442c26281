import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

export const saxpy: Workload<{ n: number; a: number; x: Float32Array; y: Float32Array }> = {
  kernel: kernel(
    { name: 'saxpy', args: { n: i32, a: f32, x: input(f32), y: output(f32) }, workgroup: [256] },
    ({ n, a, x, y }, { globalId }) => {
      const i = globalId.x;
      if (i < n) y[i]! += a * x[i]!;
    },
  ),

  opencl: `
    kernel void run(int n, float a, global const float *x, global float *y) {
      int i = get_global_id(0);
      if (i < n) y[i] += a * x[i];
    }`,

  c: `
    void run(int n, float a, const float *restrict x, float *restrict y) {
      #pragma omp parallel for
      for (int i = 0; i < n; i++) y[i] += a * x[i];
    }`,

  javascript({ n, a, x, y }) {
    for (let i = 0; i < n; i++) y[i]! += a * x[i]!;
  },

  problem(size) {
    const n = size === 'full' ? 2 ** 24 : 1024;
    const [a, x, y] = [2.5, uniform(1, n, -1, 1), uniform(2, n, -1, 1)];
    return {
      args: { n, a, x, y },
      threads: [n],
      expected: { y: near(n, (i) => a * x[i]! + y[i]!, 1e-6) },
      bytesMoved: 12 * n,
    };
  },
};
