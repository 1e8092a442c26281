import { f32, i32, input, kernel, output } from 'lanewise';
import { sumsTo } from '../checks.js';
import { wholeNumbers } from '../inputs.js';
import type { Workload } from '../workload.js';

/** The kernels leave one sum for each group of 256 elements. The C leaves the total in the first. */
export const reduction: Workload<{ n: number; x: Float32Array; sums: Float32Array }> = {
  kernel: kernel(
    { name: 'reduction', args: { n: i32, x: input(f32), sums: output(f32) }, workgroup: [256] },
    ({ n, x, sums }, { globalId, localId, groupId, shared, barrier, f32 }) => {
      const part = shared(f32, 256);
      const t = localId.x;
      part[t] = globalId.x < n ? x[globalId.x]! : 0;
      barrier();
      for (let stride = 128; stride > 0; stride >>= 1) {
        if (t < stride) part[t]! += part[t + stride]!;
        barrier();
      }
      if (t === 0) sums[groupId.x] = part[0]!;
    },
  ),

  opencl: `
    kernel void run(int n, global const float *x, global float *sums) {
      local float part[256];
      int i = get_global_id(0), t = get_local_id(0);
      part[t] = i < n ? x[i] : 0.0f;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int stride = 128; stride > 0; stride >>= 1) {
        if (t < stride) part[t] += part[t + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      if (t == 0) sums[get_group_id(0)] = part[0];
    }`,

  cuda: `
    extern "C" __global__ void run(int n, const float *__restrict__ x, float *__restrict__ sums) {
      __shared__ float part[256];
      int t = threadIdx.x, i = blockIdx.x * 256 + t;
      part[t] = i < n ? x[i] : 0.0f;
      __syncthreads();
      #pragma unroll
      for (int stride = 128; stride > 0; stride >>= 1) {
        if (t < stride) part[t] += part[t + stride];
        __syncthreads();
      }
      if (t == 0) sums[blockIdx.x] = part[0];
    }`,

  wgsl: `
    struct Scalars { n: u32 }
    @group(0) @binding(0) var<uniform> args: Scalars;
    @group(0) @binding(1) var<storage> x: array<f32>;
    @group(0) @binding(2) var<storage, read_write> sums: array<f32>;
    var<workgroup> part: array<f32, 256>;

    @compute @workgroup_size(256)
    fn run(@builtin(workgroup_id) place: vec3u, @builtin(num_workgroups) groups: vec3u,
           @builtin(local_invocation_index) t: u32) {
      let index = place.y * groups.x + place.x;
      let i = index * 256 + t;
      part[t] = select(0.0, x[i], i < args.n);
      workgroupBarrier();
      for (var stride = 128u; stride > 0; stride >>= 1) {
        if (t < stride) { part[t] += part[t + stride]; }
        workgroupBarrier();
      }
      if (t == 0) { sums[index] = part[0]; }
    }`,

  c: `
    void run(int n, const float *restrict x, float *restrict sums) {
      float parts[2 * BLOCK] = {0}, sum = 0;
      #pragma omp parallel for reduction(+ : parts)
      for (int start = 0; start < n; start += 2 * BLOCK)
        for (int k = 0; k < 2 * BLOCK; k++) parts[k] += x[start + k];
      for (int k = 0; k < 2 * BLOCK; k++) sum += parts[k];
      sums[0] = sum;
    }`,

  ispc: `
    export void run(SLICE, uniform int n, const uniform float x[], uniform float sums[]) {
      for (uniform int group = FIRST(n / 256); group < END(n / 256); group++) {
        float sum = 0;
        foreach (i = 0 ... 256) sum += x[group * 256 + i];
        sums[group] = reduce_add(sum);
      }
    }`,

  problem(size) {
    const n = { small: 1024, medium: 2 ** 19, full: 2 ** 24, large: 2 ** 26 }[size];
    const x = wholeNumbers(1, n, -3, 4);
    return {
      args: { n, x, sums: new Float32Array(n / 256) },
      threads: [n],
      expected: { sums: sumsTo(x.reduce((sum, value) => sum + value, 0)) },
    };
  },
};
