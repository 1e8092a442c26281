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

  c: `
    void run(int n, const float *restrict x, float *restrict out) {
      #pragma omp parallel for
      for (int start = 0; start < n; start += 256) {
        float *keys = out + start;
        for (int i = 0; i < 256; i++) keys[i] = x[start + i];
        for (int size = 2; size <= 256; size *= 2)
          for (int gap = size >> 1; gap > 0; gap >>= 1)
            for (int first = 0; first < 256; first += 2 * gap)
              for (int i = first; i < first + gap; i++) {
                float low = fminf(keys[i], keys[i + gap]), high = fmaxf(keys[i], keys[i + gap]);
                keys[i] = first & size ? high : low;
                keys[i + gap] = first & size ? low : high;
              }
      }
    }`,

  javascript({ n, x, out }) {
    out.set(x);
    for (let start = 0; start < n; start += 256) {
      for (let run = 2; run <= 256; run *= 2) {
        for (let gap = run >> 1; gap > 0; gap >>= 1) {
          for (let t = 0; t < 256; t = (t + gap + 1) & ~gap) {
            const [a, b] = [out[start + t]!, out[start + t + gap]!];
            if (a > b !== ((t & run) === 0)) continue;
            out[start + t] = b;
            out[start + t + gap] = a;
          }
        }
      }
    }
  },

  problem(size) {
    const n = size !== 'small' ? 2 ** 19 : 512;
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
