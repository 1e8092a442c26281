import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import type { Workload } from '../workload.js';
import { accelerations, randomBodies, SOFTENING } from '../workloads/n-body.js';

/** Bodies are stored as x, y, z and mass side by side, and pass through a shared tile. */
export const tiledNBody: Workload<
  Record<'n' | 'softening', number> & Record<'bodies' | 'out', Float32Array>
> = {
  kernel: kernel(
    {
      name: 'tiled-n-body',
      args: { n: i32, softening: f32, bodies: input(f32), out: output(f32) },
      workgroup: [128],
    },
    ({ n, softening, bodies, out }, { globalId, localId, shared, barrier, f32 }) => {
      const tile = shared(f32, 4 * 128);
      const i = globalId.x;
      const self = { x: bodies[4 * i]!, y: bodies[4 * i + 1]!, z: bodies[4 * i + 2]! };
      const sum = { x: 0, y: 0, z: 0 };
      for (let start = 0; start < n; start += 128) {
        for (let c = 0; c < 4; c++) tile[4 * localId.x + c] = bodies[4 * (start + localId.x) + c]!;
        barrier();
        for (let j = 0; j < 128; j++) {
          const dx = tile[4 * j]! - self.x;
          const dy = tile[4 * j + 1]! - self.y;
          const dz = tile[4 * j + 2]! - self.z;
          const square = dx * dx + dy * dy + dz * dz + softening;
          const pull = tile[4 * j + 3]! / (square * Math.sqrt(square));
          sum.x += dx * pull;
          sum.y += dy * pull;
          sum.z += dz * pull;
        }
        barrier();
      }
      out[3 * i] = sum.x;
      out[3 * i + 1] = sum.y;
      out[3 * i + 2] = sum.z;
    },
  ),

  opencl: `
    kernel void run(int n, float softening, global const float *bodies, global float *out) {
      local float tile[4 * 128];
      int i = get_global_id(0), t = get_local_id(0);
      float x = bodies[4 * i], y = bodies[4 * i + 1], z = bodies[4 * i + 2], sx = 0, sy = 0, sz = 0;
      for (int start = 0; start < n; start += 128) {
        for (int c = 0; c < 4; c++) tile[4 * t + c] = bodies[4 * (start + t) + c];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < 128; j++) {
          float dx = tile[4 * j] - x, dy = tile[4 * j + 1] - y, dz = tile[4 * j + 2] - z;
          float square = dx * dx + dy * dy + dz * dz + softening;
          float pull = tile[4 * j + 3] / (square * sqrt(square));
          sx += dx * pull;
          sy += dy * pull;
          sz += dz * pull;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      out[3 * i] = sx;
      out[3 * i + 1] = sy;
      out[3 * i + 2] = sz;
    }`,

  c: `
    void run(int n, float softening, const float *restrict bodies, float *restrict out) {
      #pragma omp parallel for
      for (int i = 0; i < n; i++) {
        float x = bodies[4 * i], y = bodies[4 * i + 1], z = bodies[4 * i + 2], sx = 0, sy = 0, sz = 0;
        for (int j = 0; j < n; j++) {
          float dx = bodies[4 * j] - x, dy = bodies[4 * j + 1] - y, dz = bodies[4 * j + 2] - z;
          float square = dx * dx + dy * dy + dz * dz + softening;
          float pull = bodies[4 * j + 3] / (square * sqrtf(square));
          sx += dx * pull;
          sy += dy * pull;
          sz += dz * pull;
        }
        out[3 * i] = sx;
        out[3 * i + 1] = sy;
        out[3 * i + 2] = sz;
      }
    }`,

  javascript({ n, softening, bodies, out }) {
    for (let i = 0; i < n; i++) {
      const self = { x: bodies[4 * i]!, y: bodies[4 * i + 1]!, z: bodies[4 * i + 2]! };
      const sum = { x: 0, y: 0, z: 0 };
      for (let j = 0; j < n; j++) {
        const dx = bodies[4 * j]! - self.x;
        const dy = bodies[4 * j + 1]! - self.y;
        const dz = bodies[4 * j + 2]! - self.z;
        const square = dx * dx + dy * dy + dz * dz + softening;
        const pull = bodies[4 * j + 3]! / (square * Math.sqrt(square));
        sum.x += dx * pull;
        sum.y += dy * pull;
        sum.z += dz * pull;
      }
      out.set([sum.x, sum.y, sum.z], 3 * i);
    }
  },

  problem(size) {
    const n = size !== 'small' ? 4096 : 256;
    const separate = randomBodies(n);
    const fields = [separate.x, separate.y, separate.z, separate.mass];
    const bodies = new Float32Array(4 * n).map((_, i) => fields[i % 4]![i >> 2]!);
    const answer = accelerations(separate);
    return {
      args: { n, softening: SOFTENING, bodies, out: new Float32Array(3 * n) },
      threads: [n],
      expected: { out: near(3 * n, (i) => answer[i]!, 1e-4) },
    };
  },
};
