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
    static inline float weigh(const float *weights, const float **rows, int column, int last, int is_edge) {
      float sum = 0;
      #pragma GCC unroll 25
      for (int tap = 0; tap < 25; tap++) {
        int x = column + tap % 5 - 2;
        sum += weights[tap] * rows[tap / 5][is_edge ? MIN(MAX(x, 0), last) : x];
      }
      return sum;
    }

    void run(int width, int height, const float *restrict weights, const float *restrict image,
             float *restrict blurred) {
      #pragma omp parallel for
      for (int row = 0; row < height; row++) {
        const float *rows[5];
        float own[25], *out = blurred + row * width;
        for (int tap = 0; tap < 25; tap++) own[tap] = weights[tap];
        for (int k = 0; k < 5; k++) rows[k] = image + MIN(MAX(row + k - 2, 0), height - 1) * width;
        for (int x = 0; x < 2; x++) out[x] = weigh(own, rows, x, width - 1, 1);
        #pragma omp simd
        for (int x = 2; x < width - 2; x++) out[x] = weigh(own, rows, x, width - 1, 0);
        for (int x = width - 2; x < width; x++) out[x] = weigh(own, rows, x, width - 1, 1);
      }
    }`,

  ispc: `
    static inline float weigh(const uniform float weights[], const uniform float *uniform rows[], int column,
                              uniform int last, uniform bool is_edge) {
      float sum = 0;
      #pragma unroll
      for (uniform int dy = 0; dy < 5; dy++) {
        float part = 0;
        #pragma unroll
        for (uniform int dx = -2; dx <= 2; dx++)
          part += weights[dy * 5 + dx + 2] * rows[dy][is_edge ? clamp(column + dx, 0, last) : column + dx];
        sum += part;
      }
      return sum;
    }

    export void run(SLICE, uniform int width, uniform int height, const uniform float weights[],
                    const uniform float image[], uniform float blurred[]) {
      for (uniform int row = FIRST(height); row < END(height); row++) {
        const uniform float *uniform rows[5];
        uniform float *uniform out = blurred + row * width;
        for (uniform int k = 0; k < 5; k++) rows[k] = image + clamp(row + k - 2, 0, height - 1) * width;
        foreach (x = 2 ... width - 2) out[x] = weigh(weights, rows, x, width - 1, false);
        foreach (k = 0 ... 4) {
          int x = k < 2 ? k : width - 4 + k;
          out[x] = weigh(weights, rows, x, width - 1, true);
        }
      }
    }`,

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
