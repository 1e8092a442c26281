import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

/** Through a padded tile, so that both the loads and the stores are consecutive. */
export const transpose: Workload<Record<'w' | 'h', number> & Record<'x' | 'out', Float32Array>> = {
  kernel: kernel(
    { name: 'transpose', args: { w: i32, h: i32, x: input(f32), out: output(f32) }, workgroup: [32, 8] },
    ({ w, h, x, out }, { groupId, localId, shared, barrier, f32 }) => {
      const tile = shared(f32, 32 * 33);
      const [left, top] = [groupId.x * 32, groupId.y * 32];
      for (let j = 0; j < 32; j += 8)
        tile[(localId.y + j) * 33 + localId.x] = x[(top + localId.y + j) * w + left + localId.x]!;
      barrier();
      for (let j = 0; j < 32; j += 8)
        out[(left + localId.y + j) * h + top + localId.x] = tile[localId.x * 33 + localId.y + j]!;
    },
  ),

  opencl: `
    kernel void run(int w, int h, global const float *x, global float *out) {
      local float tile[32 * 33];
      int tx = get_local_id(0), ty = get_local_id(1), left = get_group_id(0) * 32, top = get_group_id(1) * 32;
      for (int j = 0; j < 32; j += 8) tile[(ty + j) * 33 + tx] = x[(top + ty + j) * w + left + tx];
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int j = 0; j < 32; j += 8) out[(left + ty + j) * h + top + tx] = tile[tx * 33 + ty + j];
    }`,

  c: `
    void run(int w, int h, const float *restrict x, float *restrict out) {
      #pragma omp parallel for
      for (int top = 0; top < h; top += 32)
        for (int left = 0; left < w; left += 32)
          for (int i = left; i < left + 32; i++)
            for (int j = top; j < top + 32; j++) out[i * h + j] = x[j * w + i];
    }`,

  ispc: `
    export void run(SLICE, uniform int w, uniform int h, const uniform float x[], uniform float out[]) {
      for (uniform int top = 32 * FIRST(h / 32); top < 32 * END(h / 32); top += 32)
        for (uniform int i = 0; i < w; i++)
          foreach (j = 0 ... 32) out[i * h + top + j] = x[(top + j) * w + i];
    }`,

  problem(size) {
    const [w, h] = size !== 'small' ? [2400, 1600] : [96, 64];
    const x = uniform(1, w * h, 1, 2);
    return {
      args: { w, h, x, out: new Float32Array(w * h) },
      threads: [w, h / 4],
      expected: { out: near(w * h, (i) => x[(i % h) * w + Math.floor(i / h)]!, 0) },
    };
  },
};
