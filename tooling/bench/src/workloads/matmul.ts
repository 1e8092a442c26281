import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

export type MatmulArgs = { n: number } & Record<'a' | 'b' | 'product', Float32Array>;

/** The product of two n×n matrices through shared tiles. */
export function tiledMatmul(TILE: number): Workload<MatmulArgs> {
  return {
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

    c: `
      void run(int n, const float *restrict a, const float *restrict b, float *restrict product) {
        #pragma omp parallel for
        for (int row = 0; row < n; row++) {
          for (int column = 0; column < n; column++) product[row * n + column] = 0;
          for (int k = 0; k < n; k++)
            for (int column = 0; column < n; column++)
              product[row * n + column] += a[row * n + k] * b[k * n + column];
        }
      }`,

    javascript({ n, a, b, product }) {
      product.fill(0);
      for (let row = 0; row < n; row++) {
        for (let k = 0; k < n; k++) {
          const scale = a[row * n + k]!;
          for (let column = 0; column < n; column++) product[row * n + column]! += scale * b[k * n + column]!;
        }
      }
    },

    problem(size) {
      const n = size === 'full' ? 512 : 32;
      const [a, b] = [uniform(1, n * n, -1, 1), uniform(2, n * n, -1, 1)];
      const answer = (i: number): number => {
        const column = i % n;
        let sum = 0;
        for (let k = 0; k < n; k++) sum += a[i - column + k]! * b[k * n + column]!;
        return sum;
      };
      return {
        args: { n, a, b, product: new Float32Array(n * n) },
        threads: [n, n],
        expected: { product: near(n * n, answer, 1e-4) },
      };
    },
  };
}
