import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { wholeNumbers } from '../inputs.js';
import type { Workload } from '../workload.js';

/** The running sums of each block of 256, by Hillis and Steele's doubling. */
export const scan: Workload<{ n: number } & Record<'x' | 'out', Float32Array>> = {
  kernel: kernel(
    { name: 'scan', args: { n: i32, x: input(f32), out: output(f32) }, workgroup: [256] },
    ({ n, x, out }, { globalId, localId, shared, barrier, f32 }) => {
      const sums = shared(f32, 256);
      const t = localId.x;
      sums[t] = globalId.x < n ? x[globalId.x]! : 0;
      barrier();
      for (let offset = 1; offset < 256; offset *= 2) {
        const before = t >= offset ? sums[t - offset]! : 0;
        barrier();
        sums[t]! += before;
        barrier();
      }
      if (globalId.x < n) out[globalId.x] = sums[t]!;
    },
  ),

  opencl: `
    kernel void run(int n, global const float *x, global float *out) {
      local float sums[256];
      int t = get_local_id(0), i = get_global_id(0);
      sums[t] = i < n ? x[i] : 0.0f;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int offset = 1; offset < 256; offset *= 2) {
        float before = t >= offset ? sums[t - offset] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[t] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      if (i < n) out[i] = sums[t];
    }`,

  c: `
    void run(int n, const float *restrict x, float *restrict out) {
      #pragma omp parallel for
      for (int start = 0; start < n; start += 256) {
        float sum = 0;
        #pragma omp simd reduction(inscan, + : sum)
        for (int i = start; i < start + 256; i++) {
          sum += x[i];
          #pragma omp scan inclusive(sum)
          out[i] = sum;
        }
      }
    }`,

  ispc: `
    export void run(SLICE, uniform int n, const uniform float x[], uniform float out[]) {
      for (uniform int block = FIRST(n / 256); block < END(n / 256); block++) {
        float before = 0;
        for (uniform int start = block * 256; start < block * 256 + 256; start += programCount) {
          float sum = x[start + programIndex];
          sum += shift(sum, -1);
          sum += shift(sum, -2);
          sum += shift(sum, -4);
          if (programCount > 8) sum += shift(sum, -8);
          out[start + programIndex] = before + sum;
          before += broadcast(sum, programCount - 1);
        }
      }
    }`,

  problem(size) {
    const n = size !== 'small' ? 2 ** 22 : 768;
    const x = wholeNumbers(1, n, -3, 4);
    const totals = new Float64Array(n + 1);
    x.forEach((value, i) => (totals[i + 1] = totals[i]! + value));
    return {
      args: { n, x, out: new Float32Array(n) },
      threads: [n],
      expected: { out: near(n, (i) => totals[i + 1]! - totals[i - (i % 256)]!, 0) },
    };
  },
};
