import { i32, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import type { Workload } from '../workload.js';

/** How many steps of z → z² + c stay within radius 2, up to `limit`. */
function escapeTime(c: [number, number], limit: number): number {
  let [re, im] = [0, 0];
  for (let step = 0; step < limit; step++) {
    if (re ** 2 + im ** 2 > 4) return step;
    [re, im] = [(re - im) * (re + im) + c[0], 2 * re * im + c[1]];
  }
  return limit;
}

export const mandelbrot: Workload<{ width: number; height: number; limit: number; steps: Int32Array }> = {
  kernel: kernel(
    {
      name: 'mandelbrot',
      args: { width: i32, height: i32, limit: i32, steps: output(i32) },
      workgroup: [16, 16],
    },
    ({ width, height, limit, steps }, { globalId }) => {
      const cx = -2 + (3 * globalId.x) / width;
      const cy = -1.5 + (3 * globalId.y) / height;
      let x = 0;
      let y = 0;
      let step = 0;
      while (step < limit && x * x + y * y <= 4) {
        const next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        step++;
      }
      steps[globalId.y * width + globalId.x] = step;
    },
  ),

  opencl: `
    kernel void run(int width, int height, int limit, global int *steps) {
      int column = get_global_id(0), row = get_global_id(1);
      float cx = -2.0f + 3.0f * column / width, cy = -1.5f + 3.0f * row / height;
      float x = 0, y = 0;
      int step = 0;
      while (step < limit && x * x + y * y <= 4.0f) {
        float next = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next;
        step++;
      }
      steps[row * width + column] = step;
    }`,

  cuda: `
    extern "C" __global__ void run(int width, int height, int limit, int *__restrict__ steps) {
      int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
      float cx = -2.0f + 3.0f * column / width, cy = -1.5f + 3.0f * row / height;
      float x = 0, y = 0;
      int step = 0;
      while (step < limit && x * x + y * y <= 4.0f) {
        float next = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next;
        step++;
      }
      steps[row * width + column] = step;
    }`,

  wgsl: `
    struct Scalars { width: u32, height: u32, limit: i32 }
    @group(0) @binding(0) var<uniform> args: Scalars;
    @group(0) @binding(1) var<storage, read_write> steps: array<i32>;

    @compute @workgroup_size(16, 16)
    fn run(@builtin(global_invocation_id) id: vec3u) {
      let cx = -2 + 3 * f32(id.x) / f32(args.width);
      let cy = -1.5 + 3 * f32(id.y) / f32(args.height);
      let limit = args.limit;
      var x = 0.0;
      var y = 0.0;
      var count = 0;
      while (count < limit && x * x + y * y <= 4) {
        let next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        count++;
      }
      steps[id.y * args.width + id.x] = count;
    }`,

  // GCC vectorises no loop that data ends, so a block of points takes its steps together.
  c: `
    void run(int width, int height, int limit, int *restrict steps) {
      #pragma omp parallel for schedule(dynamic)
      for (int row = 0; row < height; row++)
        for (int left = 0; left < width; left += BLOCK) {
          float cx[BLOCK], cy = -1.5f + 3.0f * row / height, x[BLOCK] = {0}, y[BLOCK] = {0};
          int count[BLOCK] = {0};
          for (int k = 0; k < BLOCK; k++) cx[k] = -2.0f + 3.0f * (left + k) / width;
          for (int step = 0, most = 0; step < limit && most == step; step += 4) {
            #pragma omp simd reduction(max : most)
            for (int k = 0; k < BLOCK; k++) {
              for (int repeat = 0; repeat < 4; repeat++) {
                count[k] += x[k] * x[k] + y[k] * y[k] <= 4.0f;
                float next = x[k] * x[k] - y[k] * y[k] + cx[k];
                y[k] = 2.0f * x[k] * y[k] + cy;
                x[k] = next;
              }
              most = MAX(most, count[k]);
            }
          }
          for (int k = 0; k < BLOCK; k++) steps[row * width + left + k] = MIN(count[k], limit);
        }
    }`,

  ispc: `
    export void run(SLICE, uniform int width, uniform int height, uniform int limit, uniform int steps[]) {
      for (uniform int row = slice; row < height; row += slices)
        foreach (column = 0 ... width) {
          float cx = -2.0f + 3.0f * column / width, cy = -1.5f + 3.0f * row / height, x = 0, y = 0;
          int count = 0;
          // A point that has left never comes back, so nothing needs a mask.
          for (uniform int step = 0; step < limit; step++) {
            bool inside = x * x + y * y <= 4.0f;
            if (none(inside)) break;
            count += inside ? 1 : 0;
            float next = x * x - y * y + cx;
            y = 2.0f * x * y + cy;
            x = next;
          }
          steps[row * width + column] = count;
        }
    }`,

  problem(size) {
    const side = { small: 32, medium: 512, full: 1024, large: 4096 }[size];
    const limit = size === 'small' ? 64 : 256;
    const answer = (i: number): number =>
      escapeTime([(3 * (i % side)) / side - 2, (3 * Math.floor(i / side)) / side - 1.5], limit);
    return {
      args: { width: side, height: side, limit, steps: new Int32Array(side * side) },
      threads: [side, side],
      expected: { steps: near(side * side, answer, 0, 0.005, size === 'large' ? 2 ** 18 : Infinity) },
    };
  },
};
