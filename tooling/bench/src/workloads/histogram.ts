import { i32, input, kernel, output, u32 } from 'lanewise';
import { near } from '../checks.js';
import { seeded } from '../inputs.js';
import type { Workload } from '../workload.js';

type Args = { n: number; values: Uint32Array; bins: Uint32Array };

/** Each group counts into shared bins, then adds them to the result. */
export const histogram: Workload<Args> = {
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

  cuda: `
    extern "C" __global__ void run(int n, const unsigned *__restrict__ values, unsigned *__restrict__ bins) {
      __shared__ unsigned counts[256];
      int t = threadIdx.x;
      counts[t] = 0;
      __syncthreads();
      for (int i = blockIdx.x * 256 + t; i < n; i += gridDim.x * 256) atomicAdd(&counts[values[i]], 1u);
      __syncthreads();
      atomicAdd(&bins[t], counts[t]);
    }`,

  wgsl: `
    struct Scalars { n: u32 }
    @group(0) @binding(0) var<uniform> args: Scalars;
    @group(0) @binding(1) var<storage> values: array<u32>;
    @group(0) @binding(2) var<storage, read_write> bins: array<atomic<u32>>;
    var<workgroup> counts: array<atomic<u32>, 256>;

    @compute @workgroup_size(256)
    fn run(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u,
           @builtin(local_invocation_index) t: u32) {
      let n = args.n;
      for (var i = id.x; i < n; i += groups.x * 256) { atomicAdd(&counts[values[i]], 1); }
      workgroupBarrier();
      atomicAdd(&bins[t], atomicLoad(&counts[t]));
    }`,

  // Four tables, so that equal neighbours do not wait for each other.
  c: `
    void run(int n, const unsigned *restrict values, unsigned *restrict bins) {
      #pragma omp parallel reduction(+ : bins[:256])
      {
        unsigned counts[4][256] = {0};
        #pragma omp for nowait
        for (int i = 0; i < n; i += 4)
          for (int k = 0; k < 4; k++) counts[k][values[i + k]]++;
        for (int k = 0; k < 4; k++)
          for (int bin = 0; bin < 256; bin++) bins[bin] += counts[k][bin];
      }
    }`,

  // Scalar updates beat a gather and a scatter.
  ispc: `
    export void run(SLICE, uniform int n, const uniform unsigned int values[], uniform unsigned int bins[]) {
      uniform unsigned int counts[4][256];
      foreach (k = 0 ... 4, bin = 0 ... 256) counts[k][bin] = 0;
      for (uniform int i = 4 * FIRST(n / 4); i < 4 * END(n / 4); i += 4)
        for (uniform int k = 0; k < 4; k++) counts[k][values[i + k]]++;
      for (uniform int bin = 0; bin < 256; bin++)
        atomic_add_global(&bins[bin], counts[0][bin] + counts[1][bin] + counts[2][bin] + counts[3][bin]);
    }`,

  problem(size) {
    const n = { small: 2048, medium: 2 ** 21, full: 2 ** 23, large: 2 ** 26 }[size];
    const groups = { small: 3, medium: 120, full: 480, large: 4096 }[size];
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
