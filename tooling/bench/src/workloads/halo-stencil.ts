import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

/** A step of heat flow, with zero outside the plate. A group loads its tile and a one-cell halo together. */
export const haloStencil: Workload<Record<'w' | 'h', number> & Record<'heat' | 'out', Float32Array>> = {
  kernel: kernel(
    {
      name: 'halo-stencil',
      args: { w: i32, h: i32, heat: input(f32), out: output(f32) },
      workgroup: [16, 16],
    },
    ({ w, h, heat, out }, { globalId, groupId, localId, shared, barrier, f32 }) => {
      const tile = shared(f32, 18 * 18);
      for (let k = localId.y * 16 + localId.x; k < 18 * 18; k += 256) {
        const x = groupId.x * 16 + (k % 18) - 1;
        const y = groupId.y * 16 + Math.floor(k / 18) - 1;
        tile[k] = x >= 0 && x < w && y >= 0 && y < h ? heat[y * w + x]! : 0;
      }
      barrier();
      const c = (localId.y + 1) * 18 + localId.x + 1;
      const around = tile[c - 1]! + tile[c + 1]! + tile[c - 18]! + tile[c + 18]!;
      out[globalId.y * w + globalId.x] = tile[c]! + 0.2 * (around - 4 * tile[c]!);
    },
  ),

  opencl: `
    kernel void run(int w, int h, global const float *heat, global float *out) {
      local float tile[18 * 18];
      int tx = get_local_id(0), ty = get_local_id(1);
      for (int k = ty * 16 + tx; k < 18 * 18; k += 256) {
        int x = get_group_id(0) * 16 + k % 18 - 1, y = get_group_id(1) * 16 + k / 18 - 1;
        tile[k] = x >= 0 && x < w && y >= 0 && y < h ? heat[y * w + x] : 0.0f;
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      int c = (ty + 1) * 18 + tx + 1;
      float around = tile[c - 1] + tile[c + 1] + tile[c - 18] + tile[c + 18];
      out[get_global_id(1) * w + get_global_id(0)] = tile[c] + 0.2f * (around - 4.0f * tile[c]);
    }`,

  // A row beyond the plate has a weight of zero.
  c: `
    void run(int w, int h, const float *restrict heat, float *restrict out) {
      #pragma omp parallel for
      for (int y = 0; y < h; y++) {
        const float *row = heat + y * w, *above = y > 0 ? row - w : row, *below = y < h - 1 ? row + w : row;
        float up = y > 0, down = y < h - 1, *to = out + y * w;
        #define STEP(x, beside) to[x] = row[x] + 0.2f * (beside + up * above[x] + down * below[x] - 4.0f * row[x])
        STEP(0, row[1]);
        #pragma omp simd
        for (int x = 1; x < w - 1; x++) STEP(x, row[x - 1] + row[x + 1]);
        STEP(w - 1, row[w - 2]);
      }
    }`,

  ispc: `
    export void run(SLICE, uniform int w, uniform int h, const uniform float heat[], uniform float out[]) {
      for (uniform int y = FIRST(h); y < END(h); y++) {
        const uniform float *uniform row = heat + y * w;
        const uniform float *uniform above = y > 0 ? row - w : row, *uniform below = y < h - 1 ? row + w : row;
        uniform float up = y > 0 ? 1 : 0, down = y < h - 1 ? 1 : 0, *uniform to = out + y * w;
        #define STEP(x, beside) to[x] = row[x] + 0.2f * (beside + up * above[x] + down * below[x] - 4.0f * row[x])
        STEP(0, row[1]);
        foreach (x = 1 ... w - 1) STEP(x, row[x - 1] + row[x + 1]);
        STEP(w - 1, row[w - 2]);
      }
    }`,

  problem(size) {
    const [w, h] = size !== 'small' ? [2560, 1600] : [48, 32];
    const heat = uniform(1, w * h, 0, 1);
    const at = (x: number, y: number): number => (x < 0 || x >= w ? 0 : (heat[y * w + x] ?? 0));
    const answer = (i: number): number => {
      const [x, y] = [i % w, Math.floor(i / w)];
      return (at(x, y) + at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1)) / 5;
    };
    return {
      args: { w, h, heat, out: new Float32Array(w * h) },
      threads: [w, h],
      expected: { out: near(w * h, answer, 1e-5) },
    };
  },
};
