import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

/** An elementwise kernel in CUDA's idiom, on a length that leaves the last group part empty. */
export const triad: Workload<Record<'n' | 'scale', number> & Record<'a' | 'b' | 'out', Float32Array>> = {
  kernel: kernel(
    {
      name: 'triad',
      args: { n: i32, scale: f32, a: input(f32), b: input(f32), out: output(f32) },
      workgroup: [128],
    },
    ({ n, scale, a, b, out }, { groupId, groupSize, localId }) => {
      const i = groupId.x * groupSize.x + localId.x;
      if (i >= n) return;
      out[i] = a[i]! + scale * b[i]!;
    },
  ),

  opencl: `
    kernel void run(int n, float scale, global const float *a, global const float *b, global float *out) {
      int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
      if (i >= n) return;
      out[i] = a[i] + scale * b[i];
    }`,

  c: `
    void run(int n, float scale, const float *restrict a, const float *restrict b, float *restrict out) {
      #pragma omp parallel for
      for (int i = 0; i < n; i++) out[i] = a[i] + scale * b[i];
    }`,

  javascript({ n, scale, a, b, out }) {
    for (let i = 0; i < n; i++) out[i] = a[i]! + scale * b[i]!;
  },

  problem(size) {
    const n = size !== 'small' ? 12_000_003 : 1003;
    const [scale, a, b] = [0.75, uniform(1, n, -1, 1), uniform(2, n, -1, 1)];
    return {
      args: { n, scale, a, b, out: new Float32Array(n) },
      threads: [Math.ceil(n / 128) * 128],
      expected: { out: near(n, (i) => a[i]! + scale * b[i]!, 1e-6) },
      bytesMoved: 12 * n,
    };
  },
};
