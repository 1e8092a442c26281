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

  opencl: `
    static float scene(float x, float y, float z) {
      float dx = x - 2.0f * floor(x * 0.5f) - 1.0f, dz = z - 2.0f * floor(z * 0.5f) - 1.0f;
      return fmin(sqrt(dx * dx + y * y + dz * dz) - 0.6f, y + 0.7f);
    }
    static float shade(float u, float v) {
      float scale = 1.0f / sqrt(u * u + v * v + 1.0f), t = 0;
      for (int i = 0; i < 64 && t < 30.0f; i++) {
        float x = t * u * scale, y = 1.5f + t * v * scale, z = t * scale, d = scene(x, y, z);
        if (d < 0.002f) return fmax(0.1f, (scene(x + 0.01f, y + 0.02f, z - 0.01f) - d) * 40.0f) * exp(-0.05f * t);
        t += d;
      }
      return 0;
    }
    kernel void run(int w, int h, global float *out) {
      int x = get_global_id(0), y = get_global_id(1);
      out[y * w + x] = shade((x - w * 0.5f) / h, 0.2f - (float)y / h);
    }`,

  // GCC vectorises no loop that data ends, so a block of rays takes its steps together. One that has ended stays put.
  c: `
    static inline float scene(float x, float y, float z) {
      float dx = x - 2.0f * floorf(x * 0.5f) - 1.0f, dz = z - 2.0f * floorf(z * 0.5f) - 1.0f;
      return fminf(sqrtf(dx * dx + y * y + dz * dz) - 0.6f, y + 0.7f);
    }

    void run(int w, int h, float *restrict out) {
      #pragma omp parallel for schedule(dynamic)
      for (int row = 0; row < h; row++)
        for (int left = 0; left < w; left += BLOCK) {
          float dx[BLOCK], dy[BLOCK], dz[BLOCK], d[BLOCK], t[BLOCK] = {0};
          for (int k = 0; k < BLOCK; k++) {
            float u = (left + k - w * 0.5f) / h, v = 0.2f - (float)row / h;
            dz[k] = 1.0f / sqrtf(u * u + v * v + 1.0f);
            dx[k] = u * dz[k];
            dy[k] = v * dz[k];
          }
          for (int step = 0, any = 1; step < 64 && any; step++) {
            any = 0;
            #pragma omp simd reduction(| : any)
            for (int k = 0; k < BLOCK; k++) {
              d[k] = scene(t[k] * dx[k], 1.5f + t[k] * dy[k], t[k] * dz[k]);
              int goes_on = (d[k] >= 0.002f) & (t[k] < 30.0f);
              t[k] += goes_on ? d[k] : 0;
              any |= goes_on;
            }
          }
          #pragma omp simd
          for (int k = 0; k < BLOCK; k++) {
            float ahead = scene(t[k] * dx[k] + 0.01f, 1.52f + t[k] * dy[k], t[k] * dz[k] - 0.01f);
            float light = fmaxf(0.1f, (ahead - d[k]) * 40.0f) * expf(-0.05f * t[k]);
            out[row * w + left + k] = light * ((d[k] < 0.002f) & (t[k] < 30.0f));
          }
        }
    }`,

  ispc: `
    static inline float scene(float x, float y, float z) {
      float dx = x - 2.0f * floor(x * 0.5f) - 1.0f, dz = z - 2.0f * floor(z * 0.5f) - 1.0f;
      return min(sqrt(dx * dx + y * y + dz * dz) - 0.6f, y + 0.7f);
    }

    export void run(SLICE, uniform int w, uniform int h, uniform float out[]) {
      for (uniform int row = slice; row < h; row += slices)
        foreach (column = 0 ... w) {
          float u = (column - w * 0.5f) / h, v = 0.2f - (float)row / h;
          float dz = rsqrt(u * u + v * v + 1.0f);
          float dx = u * dz, dy = v * dz, t = 0, d, light = 0;
          for (uniform int step = 0; step < 64; step++) {
            d = scene(t * dx, 1.5f + t * dy, t * dz);
            bool goes_on = and(d >= 0.002f, t < 30.0f);
            if (none(goes_on)) break;
            t += goes_on ? d : 0;
          }
          if (and(d < 0.002f, t < 30.0f))
            light = max(0.1f, (scene(t * dx + 0.01f, 1.52f + t * dy, t * dz - 0.01f) - d) * 40.0f) * exp(-0.05f * t);
          out[row * w + column] = light;
        }
    }`,

  problem(size) {
    const [w, h] = size !== 'small' ? [640, 400] : [64, 32];
    const answer = (i: number): number => shade(scene, ((i % w) - w / 2) / h, 0.2 - Math.floor(i / w) / h);
    return {
      args: { w, h, out: new Float32Array(w * h) },
      threads: [w, h],
      expected: { out: near(w * h, answer, 2e-3, 0.002) },
    };
  },
};
