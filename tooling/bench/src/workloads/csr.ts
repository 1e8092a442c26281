import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { seeded, uniform } from '../inputs.js';
import type { Problem, Workload } from '../workload.js';

type Args = { rows: number } & Record<'starts' | 'columns', Int32Array> &
  Record<'values' | 'x' | 'y', Float32Array>;

/** Most rows are short, some are empty and a few are many times the mean. Entries lie in a wide band. */
function sparseProblem(rows: number, meanLength: number): Problem<Args> {
  const random = seeded(1);
  const starts = new Int32Array(rows + 1);
  for (let row = 0; row < rows; row++) {
    starts[row + 1] = starts[row]! + Math.round(-meanLength * Math.log(1 - random()));
  }
  const columns = new Int32Array(starts[rows]!);
  const values = uniform(2, columns.length, -1, 1);
  const x = uniform(3, rows, -1, 1);
  const answer = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    const entries = columns.subarray(starts[row], starts[row + 1]);
    entries.set(entries.map(() => (row + 8192 * random()) % rows).sort());
    entries.forEach((column, k) => (answer[row]! += values[starts[row]! + k]! * x[column]!));
  }
  return {
    args: { rows, starts, columns, values, x, y: new Float32Array(rows) },
    threads: [rows],
    expected: { y: near(rows, (row) => answer[row]!, 1e-4) },
  };
}

export const csr: Workload<Args> = {
  kernel: kernel(
    {
      name: 'csr',
      args: {
        rows: i32,
        starts: input(i32),
        columns: input(i32),
        values: input(f32),
        x: input(f32),
        y: output(f32),
      },
      workgroup: [256],
    },
    ({ rows, starts, columns, values, x, y }, { globalId }) => {
      const row = globalId.x;
      if (row < rows) {
        let sum = 0;
        for (let k = starts[row]!; k < starts[row + 1]!; k++) sum += values[k]! * x[columns[k]!]!;
        y[row] = sum;
      }
    },
  ),

  opencl: `
    kernel void run(int rows, global const int *starts, global const int *columns, global const float *values,
                    global const float *x, global float *y) {
      int row = get_global_id(0);
      if (row < rows) {
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
        y[row] = sum;
      }
    }`,

  cuda: `
    extern "C" __global__ void run(int rows, const int *__restrict__ starts, const int *__restrict__ columns,
                                   const float *__restrict__ values, const float *__restrict__ x,
                                   float *__restrict__ y) {
      int row = blockIdx.x * blockDim.x + threadIdx.x;
      if (row < rows) {
        float sum = 0;
        for (int k = starts[row], end = starts[row + 1]; k < end; k++) sum += values[k] * x[columns[k]];
        y[row] = sum;
      }
    }`,

  wgsl: `
    struct Scalars { rows: u32 }
    @group(0) @binding(0) var<uniform> args: Scalars;
    @group(0) @binding(1) var<storage> starts: array<u32>;
    @group(0) @binding(2) var<storage> columns: array<u32>;
    @group(0) @binding(3) var<storage> values: array<f32>;
    @group(0) @binding(4) var<storage> x: array<f32>;
    @group(0) @binding(5) var<storage, read_write> y: array<f32>;

    @compute @workgroup_size(256)
    fn run(@builtin(global_invocation_id) id: vec3u) {
      let row = id.x;
      if (row < args.rows) {
        let end = starts[row + 1];
        var sum = 0.0;
        for (var k = starts[row]; k < end; k++) { sum += values[k] * x[columns[k]]; }
        y[row] = sum;
      }
    }`,

  // The rows are too short and uneven to gain from vectors.
  c: `
    void run(int rows, const int *restrict starts, const int *restrict columns, const float *restrict values,
             const float *restrict x, float *restrict y) {
      #pragma omp parallel for
      for (int row = 0; row < rows; row++) {
        float sum = 0;
        #pragma omp simd reduction(+ : sum) simdlen(1)
        for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
        y[row] = sum;
      }
    }`,

  ispc: `
    export void run(SLICE, uniform int rows, const uniform int starts[], const uniform int columns[],
                    const uniform float values[], const uniform float x[], uniform float y[]) {
      for (uniform int row = FIRST(rows); row < END(rows); row++) {
        uniform float sum = 0;
        for (uniform int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
        y[row] = sum;
      }
    }`,

  problem: (size) => sparseProblem({ small: 256, medium: 2 ** 16, full: 2 ** 19, large: 2 ** 21 }[size], 16),
};
