import { i32, input, kernel, output, u32 } from 'lanewise';
import { near } from '../checks.js';
import { seeded } from '../inputs.js';
import type { Workload } from '../workload.js';

export type HistogramArgs = { n: number; values: Uint32Array; bins: Uint32Array };

/** Each group counts into shared bins, then adds them to the result. */
export const histogram: Workload<HistogramArgs> = {
  kernel: kernel(
    { name: 'histogram', args: { n: i32, values: input(u32), bins: output(u32) }, workgroup: [256] },
    ({ n, values, bins }, { globalId, localId, groupSize, groupCount, shared, barrier, atomicAdd, u32 }) => {
      const counts = shared(u32, 256);
      counts[localId.x] = 0;
      barrier();
      for (let i = globalId.x; i < n; i += groupSize.x * groupCount.x) atomicAdd(counts, values[i]!, 1);
      barrier();
      atomicAdd(bins, localId.x, counts[localId.x]!);
    },
  ),

  opencl: `
    kernel void run(int n, global const uint *values, global uint *bins) {
      local uint counts[256];
      int t = get_local_id(0);
      counts[t] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_add(&counts[values[i]], 1);
      barrier(CLK_LOCAL_MEM_FENCE);
      atomic_add(&bins[t], counts[t]);
    }`,

  c: `
    void run(int n, const unsigned *restrict values, unsigned *restrict bins) {
      #pragma omp parallel for reduction(+ : bins[:256])
      for (int i = 0; i < n; i++) bins[values[i]]++;
    }`,

  javascript({ n, values, bins }) {
    for (let i = 0; i < n; i++) bins[values[i]!]!++;
  },

  problem(size) {
    const [n, groups] = size === 'full' ? [2 ** 23, 480] : [2048, 3];
    const random = seeded(1);
    // Middle values are the commonest, as in a photograph.
    const values = new Uint32Array(n).map(() => 128 * (random() + random()));
    const sorted = values.toSorted();
    const answer = new Float64Array(256);
    for (let start = 0, end = 0; start < n; start = end) {
      while (sorted[end] === sorted[start]) end++;
      answer[sorted[start]!] = end - start;
    }
    return {
      args: { n, values, bins: new Uint32Array(256) },
      threads: [groups * 256],
      expected: { bins: near(256, (bin) => answer[bin]!, 0) },
    };
  },
};
