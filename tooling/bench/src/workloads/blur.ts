import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

type Args = Record<'width' | 'height', number> & Record<'weights' | 'image' | 'blurred', Float32Array>;

export const blur: Workload<Args> = {
  kernel: kernel(
    {
      name: 'blur',
      args: { width: i32, height: i32, weights: input(f32), image: input(f32), blurred: output(f32) },
      workgroup: [16, 16],
    },
    ({ width, height, weights, image, blurred }, { globalId }) => {
      let sum = 0;
      for (let dy = -2; dy <= 2; dy++) {
        for (let dx = -2; dx <= 2; dx++) {
          const x = Math.min(Math.max(globalId.x + dx, 0), width - 1);
          const y = Math.min(Math.max(globalId.y + dy, 0), height - 1);
          sum += weights[(dy + 2) * 5 + dx + 2]! * image[y * width + x]!;
        }
      }
      blurred[globalId.y * width + globalId.x] = sum;
    },
  ),

  opencl: `
    kernel void run(int width, int height, global const float *weights, global const float *image,
                    global float *blurred) {
      int column = get_global_id(0), row = get_global_id(1);
      float sum = 0;
      for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++) {
          int x = min(max(column + dx, 0), width - 1), y = min(max(row + dy, 0), height - 1);
          sum += weights[(dy + 2) * 5 + dx + 2] * image[y * width + x];
        }
      blurred[row * width + column] = sum;
    }`,

  cuda: `
    extern "C" __global__ void run(int width, int height, const float *__restrict__ weights,
                                   const float *__restrict__ image, float *__restrict__ blurred) {
      int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
      float sum = 0;
      #pragma unroll
      for (int dy = -2; dy <= 2; dy++)
        #pragma unroll
        for (int dx = -2; dx <= 2; dx++) {
          int x = min(max(column + dx, 0), width - 1), y = min(max(row + dy, 0), height - 1);
          sum += weights[(dy + 2) * 5 + dx + 2] * image[y * width + x];
        }
      blurred[row * width + column] = sum;
    }`,

  wgsl: `
    struct Scalars { width: i32, height: i32 }
    @group(0) @binding(0) var<uniform> args: Scalars;
    @group(0) @binding(1) var<storage> weights: array<f32>;
    @group(0) @binding(2) var<storage> image: array<f32>;
    @group(0) @binding(3) var<storage, read_write> blurred: array<f32>;

    @compute @workgroup_size(16, 16)
    fn run(@builtin(global_invocation_id) id: vec3u) {
      let at = vec2i(id.xy);
      let last = vec2i(args.width, args.height) - 1;
      var sum = 0.0;
      for (var dy = -2; dy <= 2; dy++) {
        for (var dx = -2; dx <= 2; dx++) {
          let tap = clamp(at + vec2i(dx, dy), vec2i(), last);
          sum += weights[(dy + 2) * 5 + dx + 2] * image[tap.y * args.width + tap.x];
        }
      }
      blurred[at.y * args.width + at.x] = sum;
    }`,

  c: `
    static inline int clamp(int v, int last) { return v < 0 ? 0 : v > last ? last : v; }

    void run(int width, int height, const float *restrict weights, const float *restrict image,
             float *restrict blurred) {
      #pragma omp parallel for
      for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
          float sum = 0;
          for (int dy = -2; dy <= 2; dy++)
            for (int dx = -2; dx <= 2; dx++)
              sum += weights[(dy + 2) * 5 + dx + 2] *
                     image[clamp(row + dy, height - 1) * width + clamp(column + dx, width - 1)];
          blurred[row * width + column] = sum;
        }
    }`,

  javascript({ width, height, weights, image, blurred }) {
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        let sum = 0;
        for (let dy = -2; dy <= 2; dy++) {
          const y = Math.min(Math.max(row + dy, 0), height - 1);
          for (let dx = -2; dx <= 2; dx++) {
            const x = Math.min(Math.max(column + dx, 0), width - 1);
            sum += weights[(dy + 2) * 5 + dx + 2]! * image[y * width + x]!;
          }
        }
        blurred[row * width + column] = sum;
      }
    }
  },

  problem(size) {
    const width = { small: 48, medium: 640, full: 2560, large: 8192 }[size];
    const height = { small: 32, medium: 400, full: 1600, large: 4096 }[size];
    const weights = uniform(1, 25, 0, 0.08);
    const image = uniform(2, width * height, 0, 1);
    const inside = (at: number, end: number): number => (at < 0 ? 0 : at < end ? at : end - 1);
    const answer = (i: number): number => {
      const [left, top] = [(i % width) - 2, Math.floor(i / width) - 2];
      let sum = 0;
      for (let tap = 0; tap < 25; tap++) {
        sum +=
          weights[tap]! *
          image[inside(top + ((tap / 5) | 0), height) * width + inside(left + (tap % 5), width)]!;
      }
      return sum;
    };
    return {
      args: { width, height, weights, image, blurred: new Float32Array(image.length) },
      threads: [width, height],
      expected: { blurred: near(image.length, answer, 1e-5, 0, size === 'large' ? 2 ** 20 : Infinity) },
    };
  },
};
