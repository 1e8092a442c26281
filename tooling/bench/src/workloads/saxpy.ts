import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

export const saxpy: Workload<{ n: number; a: number; x: Float32Array; y: Float32Array }> = {
  kernel: kernel(
    { name: 'saxpy', args: { n: i32, a: f32, x: input(f32), y: output(f32) }, workgroup: [256] },
    ({ n, a, x, y }, { globalId }) => {
      const i = globalId.x;
      if (i < n) y[i]! += a * x[i]!;
    },
  ),

  opencl: `
    kernel void run(int n, float a, global const float *x, global float *y) {
      int i = get_global_id(0);
      if (i < n) y[i] += a * x[i];
    }`,

  cuda: `
    extern "C" __global__ void run(int n, float a, const float *__restrict__ x, float *__restrict__ y) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) y[i] += a * x[i];
    }`,

  wgsl: `
    struct Scalars { n: u32, a: f32 }
    @group(0) @binding(0) var<uniform> args: Scalars;
    @group(0) @binding(1) var<storage> x: array<f32>;
    @group(0) @binding(2) var<storage, read_write> y: array<f32>;

    @compute @workgroup_size(256)
    fn run(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
      let i = id.y * groups.x * 256 + id.x;
      if (i < args.n) { y[i] += args.a * x[i]; }
    }`,

  c: `
    void run(int n, float a, const float *restrict x, float *restrict y) {
      #pragma omp parallel for
      for (int i = 0; i < n; i++) y[i] += a * x[i];
    }`,

  ispc: `
    export void run(SLICE, uniform int n, uniform float a, const uniform float x[], uniform float y[]) {
      foreach (i = FIRST(n) ... END(n)) y[i] += a * x[i];
    }`,

  problem(size) {
    const n = { small: 1024, medium: 2 ** 21, full: 2 ** 24, large: 2 ** 26 }[size];
    const [a, x, y] = [2.5, uniform(1, n, -1, 1), uniform(2, n, -1, 1)];
    return {
      args: { n, a, x, y },
      threads: [n],
      expected: { y: near(n, (i) => a * x[i]! + y[i]!, 1e-6) },
      bytesMoved: 12 * n,
    };
  },
};
