import { f32, i32, input, kernel, output } from 'lanewise';
import { sumsTo } from '../checks.js';
import { wholeNumbers } from '../inputs.js';
import type { Workload } from '../workload.js';

/** A grid-stride loop, a tree, and one atomic for each group. */
export const dot: Workload<{ n: number } & Record<'a' | 'b' | 'total', Float32Array>> = {
  kernel: kernel(
    { name: 'dot', args: { n: i32, a: input(f32), b: input(f32), total: output(f32) }, workgroup: [256] },
    ({ n, a, b, total }, { globalId, localId, groupSize, groupCount, shared, barrier, atomicAdd, f32 }) => {
      const cache = shared(f32, 256);
      let sum = 0;
      for (let i = globalId.x; i < n; i += groupSize.x * groupCount.x) sum += a[i]! * b[i]!;
      cache[localId.x] = sum;
      barrier();
      for (let half = groupSize.x >> 1; half > 0; half = Math.floor(half / 2)) {
        if (localId.x < half) cache[localId.x]! += cache[localId.x + half]!;
        barrier();
      }
      if (localId.x === 0) atomicAdd(total, 0, cache[0]!);
    },
  ),

  opencl: `
    kernel void run(int n, global const float *a, global const float *b, global float *total) {
      local float cache[256];
      int t = get_local_id(0);
      float sum = 0;
      for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
      cache[t] = sum;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int step = get_local_size(0) >> 1; step > 0; step /= 2) {
        if (t < step) cache[t] += cache[t + step];
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      if (t == 0) {
        volatile global int *bits = (volatile global int *)total;
        int old;
        do old = *bits;
        while (atomic_cmpxchg(bits, old, as_int(as_float(old) + cache[0])) != old);
      }
    }`,

  c: `
    void run(int n, const float *restrict a, const float *restrict b, float *restrict total) {
      float sum = 0;
      #pragma omp parallel for reduction(+ : sum)
      for (int i = 0; i < n; i++) sum += a[i] * b[i];
      total[0] += sum;
    }`,

  javascript({ n, a, b, total }) {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += a[i]! * b[i]!;
    total[0]! += sum;
  },

  problem(size) {
    const [n, groups] = size !== 'small' ? [10_000_000, 480] : [2500, 3];
    const [a, b] = [wholeNumbers(1, n, -3, 4), wholeNumbers(2, n, -1, 2)];
    return {
      args: { n, a, b, total: new Float32Array(1) },
      threads: [groups * 256],
      expected: { total: sumsTo(a.reduce((sum, value, i) => sum + value * b[i]!, 0)) },
    };
  },
};
