import { i32, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import type { Workload } from '../workload.js';

/** How many steps of z → z² + c stay within radius 2, up to `limit`. */
export function escapeTime(z: [number, number], c: [number, number], limit: number): number {
  let [re, im] = z;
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

  c: `
    void run(int width, int height, int limit, int *restrict steps) {
      #pragma omp parallel for schedule(dynamic)
      for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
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
        }
    }`,

  javascript({ width, height, limit, steps }) {
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        const cx = -2 + (3 * column) / width;
        const cy = -1.5 + (3 * row) / height;
        let x = 0;
        let y = 0;
        let step = 0;
        while (step < limit && x * x + y * y <= 4) {
          const next = x * x - y * y + cx;
          y = 2 * x * y + cy;
          x = next;
          step++;
        }
        steps[row * width + column] = step;
      }
    }
  },

  problem(size) {
    const side = { small: 32, medium: 512, full: 1024, large: 4096 }[size];
    const limit = size === 'small' ? 64 : 256;
    const answer = (i: number): number =>
      escapeTime([0, 0], [(3 * (i % side)) / side - 2, (3 * Math.floor(i / side)) / side - 1.5], limit);
    return {
      args: { width: side, height: side, limit, steps: new Int32Array(side * side) },
      threads: [side, side],
      expected: { steps: near(side * side, answer, 0, 0.005, size === 'large' ? 2 ** 18 : Infinity) },
    };
  },
};
