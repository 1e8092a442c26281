import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

/** Sorts each block of 256 in shared memory. Every peer uses the same network of comparisons. */
export const bitonicSort: Workload<{ n: number } & Record<'x' | 'out', Float32Array>> = {
  kernel: kernel(
    { name: 'bitonic-sort', args: { n: i32, x: input(f32), out: output(f32) }, workgroup: [256] },
    ({ x, out }, { globalId, localId, shared, barrier, f32 }) => {
      const keys = shared(f32, 256);
      const t = localId.x;
      keys[t] = x[globalId.x]!;
      barrier();
      for (let run = 2; run <= 256; run *= 2) {
        for (let gap = run >> 1; gap > 0; gap >>= 1) {
          const partner = t ^ gap;
          if (partner > t) {
            const a: number = keys[t]!;
            const b: number = keys[partner]!;
            if (a > b === ((t & run) === 0)) [keys[t], keys[partner]] = [b, a];
          }
          barrier();
        }
      }
      out[globalId.x] = keys[t]!;
    },
  ),

  opencl: `
    kernel void run(int n, global const float *x, global float *out) {
      local float keys[256];
      int t = get_local_id(0);
      keys[t] = x[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int size = 2; size <= 256; size *= 2)
        for (int gap = size >> 1; gap > 0; gap >>= 1) {
          int partner = t ^ gap;
          if (partner > t) {
            float a = keys[t], b = keys[partner];
            if ((a > b) == ((t & size) == 0)) keys[t] = b, keys[partner] = a;
          }
          barrier(CLK_LOCAL_MEM_FENCE);
        }
      out[get_global_id(0)] = keys[t];
    }`,

  // Each lane sorts a block of its own, so that no comparison crosses lanes.
  c: `
    void run(int n, const float *restrict x, float *restrict out) {
      #pragma omp parallel for
      for (int start = 0; start < n; start += 256 * BLOCK) {
        float keys[256][BLOCK] __attribute__((aligned(64)));
        for (int k = 0; k < BLOCK; k++)
          for (int i = 0; i < 256; i++) keys[i][k] = x[start + 256 * k + i];
        for (int size = 2; size <= 256; size *= 2)
          for (int gap = size >> 1; gap > 0; gap >>= 1)
            for (int i = 0; i < 256; i = (i + gap + 1) & ~gap) {
              float *low = keys[i & size ? i + gap : i], *high = keys[i & size ? i : i + gap];
              #pragma omp simd
              for (int k = 0; k < BLOCK; k++) {
                float a = low[k], b = high[k];
                low[k] = fminf(a, b);
                high[k] = fmaxf(a, b);
              }
            }
        for (int k = 0; k < BLOCK; k++)
          for (int i = 0; i < 256; i++) out[start + 256 * k + i] = keys[i][k];
      }
    }`,

  ispc: `
    export void run(SLICE, uniform int n, const uniform float x[], uniform float out[]) {
      foreach (block = FIRST(n / 256) ... END(n / 256)) {
        float keys[256];
        for (uniform int i = 0; i < 256; i++) keys[i] = x[block * 256 + i];
        for (uniform int size = 2; size <= 256; size *= 2)
          for (uniform int gap = size >> 1; gap > 0; gap >>= 1)
            for (uniform int i = 0; i < 256; i = (i + gap + 1) & ~gap) {
              uniform int low = (i & size) != 0 ? i + gap : i;
            uniform int high = low ^ gap;
              float a = keys[low], b = keys[high];
              keys[low] = min(a, b);
              keys[high] = max(a, b);
            }
        for (uniform int i = 0; i < 256; i++) out[block * 256 + i] = keys[i];
      }
    }`,

  problem(size) {
    const n = size !== 'small' ? 2 ** 19 : 2 ** 13;
    const x = uniform(1, n, 1, 2);
    const sorted = x.slice();
    for (let start = 0; start < n; start += 256) sorted.subarray(start, start + 256).sort();
    return {
      args: { n, x, out: new Float32Array(n) },
      threads: [n],
      expected: { out: near(n, (i) => sorted[i]!, 0) },
    };
  },
};
