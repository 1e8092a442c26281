import { kernel } from 'lanewise';
import type { Workload } from '../workload.js';
import { csr, CSR_ARGS, sparseProblem, type CsrArgs } from '../workloads/csr.js';

/** A CSR matrix with long rows, each shared by a group of 32 threads. */
export const groupPerRow: Workload<CsrArgs> = {
  ...csr,

  kernel: kernel(
    { name: 'group-per-row', args: CSR_ARGS, workgroup: [32] },
    ({ starts, columns, values, x, y }, { groupId: { x: row }, localId: { x: t }, shared, barrier, f32 }) => {
      const part = shared(f32, 32);
      const end = starts[row + 1]!;
      let sum = 0;
      for (let k = starts[row]! + t; k < end; k += 32) sum += values[k]! * x[columns[k]!]!;
      part[t] = sum;
      for (let stride = 16; stride > 0; stride >>= 1) {
        barrier();
        if (t < stride) part[t]! += part[t + stride]!;
      }
      if (t === 0) y[row] = part[0]!;
    },
  ),

  opencl: `
    kernel void run(int rows, global const int *starts, global const int *columns, global const float *values,
                    global const float *x, global float *y) {
      local float part[32];
      int row = get_group_id(0), t = get_local_id(0), end = starts[row + 1];
      float sum = 0;
      for (int k = starts[row] + t; k < end; k += 32) sum += values[k] * x[columns[k]];
      part[t] = sum;
      for (int stride = 16; stride > 0; stride >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < stride) part[t] += part[t + stride];
      }
      if (t == 0) y[row] = part[0];
    }`,

  problem(size) {
    const rows = size !== 'small' ? 2 ** 16 : 24;
    return { ...sparseProblem(rows, 128), threads: [32 * rows] };
  },
};
