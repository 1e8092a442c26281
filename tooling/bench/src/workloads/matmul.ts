import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

type Args = { n: number } & Record<'a' | 'b' | 'product', Float32Array>;

const TILE = 16;

/** The product of two n×n matrices through shared tiles. */
export const tiledMatmul: Workload<Args> = {
  kernel: kernel(
    {
      name: `matmul-${TILE}x${TILE}`,
      args: { n: i32, a: input(f32), b: input(f32), product: output(f32) },
      workgroup: [TILE, TILE],
      uses: { TILE },
    },
    ({ n, a, b, product }, { globalId, localId, shared, barrier, f32, TILE }) => {
      const tileA = shared(f32, TILE * TILE);
      const tileB = shared(f32, TILE * TILE);
      const { x: column, y: row } = globalId;
      const { x, y } = localId;
      let sum = 0;
      for (let start = 0; start < n; start += TILE) {
        tileA[y * TILE + x] = a[row * n + start + x]!;
        tileB[y * TILE + x] = b[(start + y) * n + column]!;
        barrier();
        for (let k = 0; k < TILE; k++) sum += tileA[y * TILE + k]! * tileB[k * TILE + x]!;
        barrier();
      }
      product[row * n + column] = sum;
    },
  ),

  opencl: `
    #define TILE ${TILE}
    kernel void run(int n, global const float *a, global const float *b, global float *product) {
      local float tileA[TILE * TILE], tileB[TILE * TILE];
      int column = get_global_id(0), row = get_global_id(1), x = get_local_id(0), y = get_local_id(1);
      float sum = 0;
      for (int start = 0; start < n; start += TILE) {
        tileA[y * TILE + x] = a[row * n + start + x];
        tileB[y * TILE + x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) sum += tileA[y * TILE + k] * tileB[k * TILE + x];
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      product[row * n + column] = sum;
    }`,

  cuda: `
    constexpr int TILE = ${TILE};
    extern "C" __global__ void run(int n, const float *__restrict__ a, const float *__restrict__ b,
                                   float *__restrict__ product) {
      __shared__ float tileA[TILE][TILE];
      __shared__ float tileB[TILE][TILE];
      int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
      float sum = 0;
      for (int start = 0; start < n; start += TILE) {
        tileA[y][x] = a[row * n + start + x];
        tileB[y][x] = b[(start + y) * n + column];
        __syncthreads();
        #pragma unroll
        for (int k = 0; k < TILE; k++) sum += tileA[y][k] * tileB[k][x];
        __syncthreads();
      }
      product[row * n + column] = sum;
    }`,

  wgsl: `
    struct Scalars { n: u32 }
    @group(0) @binding(0) var<uniform> args: Scalars;
    @group(0) @binding(1) var<storage> a: array<f32>;
    @group(0) @binding(2) var<storage> b: array<f32>;
    @group(0) @binding(3) var<storage, read_write> product: array<f32>;

    const TILE = ${TILE}u;
    var<workgroup> tileA: array<f32, TILE * TILE>;
    var<workgroup> tileB: array<f32, TILE * TILE>;

    @compute @workgroup_size(TILE, TILE)
    fn run(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) at: vec3u) {
      let n = args.n;
      var sum = 0.0;
      for (var start = 0u; start < n; start += TILE) {
        tileA[at.y * TILE + at.x] = a[id.y * n + start + at.x];
        tileB[at.y * TILE + at.x] = b[(start + at.y) * n + id.x];
        workgroupBarrier();
        for (var k = 0u; k < TILE; k++) { sum += tileA[at.y * TILE + k] * tileB[k * TILE + at.x]; }
        workgroupBarrier();
      }
      product[id.y * n + id.x] = sum;
    }`,

  // Four rows of a block of columns stay in registers, and those columns of `b` are packed to stay in the cache.
  c: `
    void run(int n, const float *restrict a, const float *restrict b, float *restrict product) {
      #pragma omp parallel for
      for (int left = 0; left < n; left += BLOCK) {
        float panel[n][BLOCK] __attribute__((aligned(64)));
        for (int k = 0; k < n; k++)
          for (int x = 0; x < BLOCK; x++) panel[k][x] = b[k * n + left + x];
        for (int top = 0; top < n; top += 4) {
          float sums[4][BLOCK] = {0};
          for (int k = 0; k < n; k++)
            #pragma GCC unroll 4
            for (int y = 0; y < 4; y++)
              #pragma omp simd
              for (int x = 0; x < BLOCK; x++) sums[y][x] += a[(top + y) * n + k] * panel[k][x];
          for (int y = 0; y < 4; y++)
            for (int x = 0; x < BLOCK; x++) product[(top + y) * n + left + x] = sums[y][x];
        }
      }
    }`,

  ispc: `
    export void run(SLICE, uniform int n, const uniform float a[], const uniform float b[], uniform float product[]) {
      varying float *uniform panel = uniform new varying float[n];
      for (uniform int block = FIRST(n / programCount); block < END(n / programCount); block++) {
        int column = block * programCount + programIndex;
        for (uniform int k = 0; k < n; k++) panel[k] = b[k * n + column];
        for (uniform int top = 0; top < n; top += 4) {
          float sums[4] = {0, 0, 0, 0};
          for (uniform int k = 0; k < n; k++)
            for (uniform int y = 0; y < 4; y++) sums[y] += (a + (top + y) * n)[k] * panel[k];
          for (uniform int y = 0; y < 4; y++) product[(top + y) * n + column] = sums[y];
        }
      }
      delete[] panel;
    }`,

  problem(size) {
    const n = { small: 32, medium: 256, full: 512, large: 3072 }[size];
    const [a, b] = [uniform(1, n * n, -1, 1), uniform(2, n * n, -1, 1)];
    const answer = (i: number): number => {
      const column = i % n;
      let sum = 0;
      for (let k = 0; k < n; k++) sum += a[i - column + k]! * b[k * n + column]!;
      return sum;
    };
    // The error of a sum in f32 grows with its length.
    const product = size === 'large' ? near(n * n, answer, 1e-3, 0, 2 ** 13) : near(n * n, answer, 1e-4);
    return {
      args: { n, a, b, product: new Float32Array(n * n) },
      threads: [n, n],
      expected: { product },
    };
  },
};
