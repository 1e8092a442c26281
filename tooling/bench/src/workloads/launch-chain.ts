import { i32, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import type { Workload } from '../workload.js';

/** Launches of one small group, each reading what the last wrote. It measures the runtime, not the kernel. */
export const launchChain: Workload<{ counts: Int32Array }> = {
  kernel: kernel(
    { name: 'launch-chain', args: { counts: output(i32) }, workgroup: [64] },
    ({ counts }, { globalId }) => {
      counts[globalId.x]! += 1;
    },
  ),

  opencl: `kernel void run(global int *counts) { counts[get_global_id(0)] += 1; }`,

  cuda: `
    extern "C" __global__ void run(int *counts) { counts[threadIdx.x] += 1; }`,

  wgsl: `
    @group(0) @binding(0) var<storage, read_write> counts: array<i32>;

    @compute @workgroup_size(64)
    fn run(@builtin(local_invocation_index) i: u32) { counts[i] += 1; }`,

  c: `void run(int *counts) { for (int i = 0; i < 64; i++) counts[i] += 1; }`,

  problem(size) {
    const launches = { small: 10, medium: 1000, full: 10_000, large: 10_000 }[size];
    return {
      args: { counts: new Int32Array(64) },
      threads: [64],
      launches,
      expected: { counts: near(64, () => launches, 0) },
    };
  },
};
