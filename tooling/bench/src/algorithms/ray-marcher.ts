import { f32, i32, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import type { Workload } from '../workload.js';

/** The distance to a floor and to a grid of balls above it. */
function scene(x: number, y: number, z: number): number {
  const [dx, dz] = [x - 2 * Math.floor(x * 0.5) - 1, z - 2 * Math.floor(z * 0.5) - 1];
  return Math.min(Math.sqrt(dx * dx + y * y + dz * dz) - 0.6, y + 0.7);
}

function shade(distance: typeof scene, u: number, v: number): number {
  const scale = 1 / Math.sqrt(u * u + v * v + 1);
  let t = 0;
  for (let step = 0; step < 64 && t < 30; step++) {
    const [x, y, z] = [t * u * scale, 1.5 + t * v * scale, t * scale];
    const d = distance(x, y, z);
    if (d < 0.002)
      return Math.max(0.1, (distance(x + 0.01, y + 0.02, z - 0.01) - d) * 40) * Math.exp(-0.05 * t);
    t += d;
  }
  return 0;
}

const SHADE_IN_C = `
    static float scene(float x, float y, float z) {
      float dx = x - 2.0f * floorf(x * 0.5f) - 1.0f, dz = z - 2.0f * floorf(z * 0.5f) - 1.0f;
      return fminf(sqrtf(dx * dx + y * y + dz * dz) - 0.6f, y + 0.7f);
    }
    static float shade(float u, float v) {
      float scale = 1.0f / sqrtf(u * u + v * v + 1.0f), t = 0;
      for (int i = 0; i < 64 && t < 30.0f; i++) {
        float x = t * u * scale, y = 1.5f + t * v * scale, z = t * scale, d = scene(x, y, z);
        if (d < 0.002f) return fmaxf(0.1f, (scene(x + 0.01f, y + 0.02f, z - 0.01f) - d) * 40.0f) * expf(-0.05f * t);
        t += d;
      }
      return 0;
    }`;

export const rayMarcher: Workload<Record<'w' | 'h', number> & { out: Float32Array }> = {
  kernel: kernel(
    {
      name: 'ray-marcher',
      args: { w: i32, h: i32, out: output(f32) },
      workgroup: [16, 16],
      uses: { scene, shade },
    },
    ({ w, h, out }, { globalId: { x, y }, scene, shade }) => {
      out[y * w + x] = shade(scene, (x - w * 0.5) / h, 0.2 - y / h);
    },
  ),

  opencl: `${SHADE_IN_C.replaceAll(/(floor|fmin|fmax|sqrt|exp)f/g, '$1')}
    kernel void run(int w, int h, global float *out) {
      int x = get_global_id(0), y = get_global_id(1);
      out[y * w + x] = shade((x - w * 0.5f) / h, 0.2f - (float)y / h);
    }`,

  c: `${SHADE_IN_C}
    void run(int w, int h, float *restrict out) {
      #pragma omp parallel for schedule(dynamic)
      for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) out[y * w + x] = shade((x - w * 0.5f) / h, 0.2f - (float)y / h);
    }`,

  javascript({ w, h, out }) {
    for (let y = 0; y < h; y++) {
      for (let x = 0; x < w; x++) out[y * w + x] = shade(scene, (x - w * 0.5) / h, 0.2 - y / h);
    }
  },

  problem(size) {
    const [w, h] = size !== 'small' ? [640, 400] : [48, 32];
    const answer = (i: number): number => shade(scene, ((i % w) - w / 2) / h, 0.2 - Math.floor(i / w) / h);
    return {
      args: { w, h, out: new Float32Array(w * h) },
      threads: [w, h],
      expected: { out: near(w * h, answer, 2e-3, 0.002) },
    };
  },
};
