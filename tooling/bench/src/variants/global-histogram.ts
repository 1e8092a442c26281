import { i32, input, kernel, output, u32 } from 'lanewise';
import type { Workload } from '../workload.js';
import { histogram, type HistogramArgs } from '../workloads/histogram.js';

/** One thread for each value, adding straight into the result. */
export const globalHistogram: Workload<HistogramArgs> = {
  ...histogram,

  kernel: kernel(
    { name: 'global-histogram', args: { n: i32, values: input(u32), bins: output(u32) }, workgroup: [256] },
    ({ n, values, bins }, { globalId, atomicAdd }) => {
      if (globalId.x < n) atomicAdd(bins, values[globalId.x]!, 1);
    },
  ),

  opencl: `
    kernel void run(int n, global const uint *values, global uint *bins) {
      int i = get_global_id(0);
      if (i < n) atomic_add(&bins[values[i]], 1);
    }`,

  problem(size) {
    const problem = histogram.problem(size);
    return { ...problem, threads: [problem.args.n] };
  },
};
