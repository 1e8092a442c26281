import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

type Args = Record<'w' | 'h' | 'radius', number> & Record<'image' | 'out', Float32Array>;

/** The radius is an argument, and each neighbour is tested against the edges. */
export const boxBlur: Workload<Args> = {
  kernel: kernel(
    {
      name: 'box-blur',
      args: { w: i32, h: i32, radius: i32, image: input(f32), out: output(f32) },
      workgroup: [32, 8],
    },
    ({ w, h, radius, image, out }, { globalId: { x, y } }) => {
      if (x >= w || y >= h) return;
      let sum = 0;
      let count = 0;
      for (let v = y - radius; v <= y + radius; v++) {
        for (let u = x - radius; u <= x + radius; u++) {
          if (u >= 0 && u < w && v >= 0 && v < h) {
            sum += image[v * w + u]!;
            count++;
          }
        }
      }
      out[y * w + x] = sum / count;
    },
  ),

  opencl: `
    kernel void run(int w, int h, int radius, global const float *image, global float *out) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x >= w || y >= h) return;
      float sum = 0;
      int count = 0;
      for (int v = y - radius; v <= y + radius; v++)
        for (int u = x - radius; u <= x + radius; u++)
          if (u >= 0 && u < w && v >= 0 && v < h) {
            sum += image[v * w + u];
            count++;
          }
      out[y * w + x] = sum / count;
    }`,

  // Every peer adds every tap, although a box can be summed by rows and then by columns.
  c: `
      void run(int w, int h, int radius, const float *restrict image, float *restrict out) {
        #pragma omp parallel for
        for (int y = 0; y < h; y++) {
          int top = MAX(y - radius, 0), bottom = MIN(y + radius + 1, h);
          for (int x = 0; x < w;) {
            int left = MAX(x - radius, 0), right = MIN(x + radius + 1, w);
            float sums[2 * BLOCK] = {0}, scale = 1.0f / ((bottom - top) * (right - left));
            if (x < radius || x >= w - radius || w < 2 * BLOCK + 2 * radius) {
              float sum = 0;
              for (int v = top; v < bottom; v++)
                for (int u = left; u < right; u++) sum += image[v * w + u];
              out[y * w + x++] = sum * scale;
              continue;
            }
            // The last block overlaps the one before it.
            x = MIN(x, w - radius - 2 * BLOCK);
            for (int v = top; v < bottom; v++)
              for (int u = x - radius; u <= x + radius; u++)
                #pragma omp simd
                for (int k = 0; k < 2 * BLOCK; k++) sums[k] += image[v * w + u + k];
            for (int k = 0; k < 2 * BLOCK; k++) out[y * w + x + k] = sums[k] * scale;
            x += 2 * BLOCK;
          }
        }
      }`,

  ispc: `
      export void run(SLICE, uniform int w, uniform int h, uniform int radius, const uniform float image[],
                      uniform float out[]) {
        for (uniform int y = FIRST(h); y < END(h); y++) {
          uniform int top = max(y - radius, 0), bottom = min(y + radius + 1, h);
          uniform float scale = 1.0f / ((bottom - top) * (2 * radius + 1));
          foreach (x = radius ... w - radius) {
            float sum = 0;
            for (uniform int v = top; v < bottom; v++)
              for (uniform int dx = -radius; dx <= radius; dx++) sum += (image + v * w + dx)[x];
            out[y * w + x] = sum * scale;
          }
          for (uniform int k = 0; k < 2 * radius; k++) {
            uniform int x = k < radius ? k : w - 2 * radius + k;
            uniform int left = max(x - radius, 0), right = min(x + radius + 1, w);
            uniform float sum = 0;
            for (uniform int v = top; v < bottom; v++)
              for (uniform int u = left; u < right; u++) sum += image[v * w + u];
            out[y * w + x] = sum / ((bottom - top) * (right - left));
          }
        }
      }`,

  problem(size) {
    const [w, h, radius] = size !== 'small' ? [1500, 1001, 3] : [77, 11, 3];
    const image = uniform(1, w * h, 0, 1);
    // A summed-area table: the total above and to the left of each corner.
    const table = new Float64Array((w + 1) * (h + 1));
    const at = (x: number, y: number): number => table[y * (w + 1) + x]!;
    image.forEach((value, i) => {
      const [x, y] = [i % w, Math.floor(i / w)];
      table[(y + 1) * (w + 1) + x + 1] = value + at(x + 1, y) + at(x, y + 1) - at(x, y);
    });
    const answer = (i: number): number => {
      const [x, y] = [i % w, Math.floor(i / w)];
      const [left, right] = [Math.max(x - radius, 0), Math.min(x + radius + 1, w)];
      const [top, bottom] = [Math.max(y - radius, 0), Math.min(y + radius + 1, h)];
      return (
        (at(right, bottom) - at(left, bottom) - at(right, top) + at(left, top)) /
        (right - left) /
        (bottom - top)
      );
    };
    return {
      args: { w, h, radius, image, out: new Float32Array(w * h) },
      threads: [Math.ceil(w / 32) * 32, Math.ceil(h / 8) * 8],
      expected: { out: near(w * h, answer, 1e-5) },
    };
  },
};
