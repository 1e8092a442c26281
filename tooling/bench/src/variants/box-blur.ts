import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

const PIXEL = `
  float sum = 0;
  int count = 0;
  for (int v = y - radius; v <= y + radius; v++)
    for (int u = x - radius; u <= x + radius; u++)
      if (u >= 0 && u < w && v >= 0 && v < h) {
        sum += image[v * w + u];
        count++;
      }
  out[y * w + x] = sum / count;`;

/** The radius is an argument, and each neighbour is tested against the edges. */
export const boxBlur: Workload<Record<'w' | 'h' | 'radius', number> & Record<'image' | 'out', Float32Array>> =
  {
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
      ${PIXEL}
    }`,

    c: `
    void run(int w, int h, int radius, const float *restrict image, float *restrict out) {
      #pragma omp parallel for
      for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) { ${PIXEL} }
    }`,

    javascript({ w, h, radius, image, out }) {
      for (let y = 0; y < h; y++) {
        for (let x = 0; x < w; x++) {
          let sum = 0;
          let count = 0;
          for (let v = Math.max(y - radius, 0); v <= Math.min(y + radius, h - 1); v++) {
            for (let u = Math.max(x - radius, 0); u <= Math.min(x + radius, w - 1); u++) {
              sum += image[v * w + u]!;
              count++;
            }
          }
          out[y * w + x] = sum / count;
        }
      }
    },

    problem(size) {
      const [w, h, radius] = size !== 'small' ? [1500, 1001, 3] : [37, 11, 3];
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
