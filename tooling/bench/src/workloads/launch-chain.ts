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

  c: `void run(int *counts) { for (int i = 0; i < 64; i++) counts[i] += 1; }`,

  javascript({ counts }) {
    for (let i = 0; i < 64; i++) counts[i]! += 1;
  },

  problem(size) {
    const launches = size === 'full' ? 10_000 : 10;
    return {
      args: { counts: new Int32Array(64) },
      threads: [64],
      launches,
      expected: { counts: near(64, () => launches, 0) },
    };
  },
};
