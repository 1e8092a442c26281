import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

/** A Jacobi step on a cube, whose faces keep their values. */
export const stencil3d: Workload<{ n: number } & Record<'u' | 'out', Float32Array>> = {
  kernel: kernel(
    { name: 'stencil-3d', args: { n: i32, u: input(f32), out: output(f32) }, workgroup: [16, 4, 4] },
    ({ n, u, out }, { globalId: { x, y, z } }) => {
      const i = (z * n + y) * n + x;
      if (x === 0 || y === 0 || z === 0 || x === n - 1 || y === n - 1 || z === n - 1) out[i] = u[i]!;
      else
        out[i] =
          0.4 * u[i]! + 0.1 * (u[i - 1]! + u[i + 1]! + u[i - n]! + u[i + n]! + u[i - n * n]! + u[i + n * n]!);
    },
  ),

  opencl: `
    kernel void run(int n, global const float *u, global float *out) {
      int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), i = (z * n + y) * n + x;
      if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) out[i] = u[i];
      else out[i] = 0.4f * u[i] + 0.1f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n]);
    }`,

  c: `
    void run(int n, const float *restrict u, float *restrict out) {
      #pragma omp parallel for
      for (int z = 0; z < n; z++)
        for (int y = 0; y < n; y++) {
          int first = (z * n + y) * n, last = first + n - 1;
          if (y == 0 || z == 0 || y == n - 1 || z == n - 1) {
            for (int i = first; i <= last; i++) out[i] = u[i];
            continue;
          }
          out[first] = u[first];
          for (int i = first + 1; i < last; i++)
            out[i] = 0.4f * u[i] + 0.1f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n]);
          out[last] = u[last];
        }
    }`,

  javascript({ n, u, out }) {
    out.set(u);
    for (let z = 1; z < n - 1; z++) {
      for (let y = 1; y < n - 1; y++) {
        for (let i = (z * n + y) * n + 1, end = i + n - 2; i < end; i++) {
          out[i] =
            0.4 * u[i]! +
            0.1 * (u[i - 1]! + u[i + 1]! + u[i - n]! + u[i + n]! + u[i - n * n]! + u[i + n * n]!);
        }
      }
    }
  },

  problem(size) {
    const n = size !== 'small' ? 176 : 16;
    const u = uniform(1, n ** 3, 0, 1);
    const steps = [1, n, n * n];
    const answer = (i: number): number =>
      steps.some((step) => (Math.floor(i / step) % n) % (n - 1) === 0)
        ? u[i]!
        : steps.reduce((sum, step) => sum + (u[i - step]! + u[i + step]!) / 10, 0.4 * u[i]!);
    return {
      args: { n, u, out: new Float32Array(n ** 3) },
      threads: [n, n, n],
      expected: { out: near(n ** 3, answer, 1e-5) },
    };
  },
};
