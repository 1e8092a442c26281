import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Check, Workload } from '../workload.js';

type Bodies = Record<'x' | 'y' | 'z' | 'mass', Float32Array>;
type Args = Record<'n' | 'softening', number> & Bodies & Record<'ax' | 'ay' | 'az', Float32Array>;

const SOFTENING = 0.01;

function randomBodies(n: number): Bodies {
  return {
    x: uniform(1, n, -1, 1),
    y: uniform(2, n, -1, 1),
    z: uniform(3, n, -1, 1),
    mass: uniform(4, n, 0, 8 / n),
  };
}

/** Each body's acceleration as x, y and z, visiting each pair once. */
function accelerations({ x, y, z, mass }: Bodies): Float64Array {
  const result = new Float64Array(3 * mass.length);
  for (let i = 0; i < mass.length; i++) {
    for (let j = 0; j < i; j++) {
      const gap = [x[j]! - x[i]!, y[j]! - y[i]!, z[j]! - z[i]!] as const;
      const cube = Math.sqrt(gap[0] ** 2 + gap[1] ** 2 + gap[2] ** 2 + SOFTENING) ** 3;
      for (let axis = 0; axis < 3; axis++) {
        result[3 * i + axis]! += (mass[j]! * gap[axis]!) / cube;
        result[3 * j + axis]! -= (mass[i]! * gap[axis]!) / cube;
      }
    }
  }
  return result;
}

function accelerationOf({ x, y, z, mass }: Bodies, i: number, axis: number): number {
  const along = [x, y, z][axis]!;
  let sum = 0;
  for (let j = 0; j < mass.length; j++) {
    const square = (x[j]! - x[i]!) ** 2 + (y[j]! - y[i]!) ** 2 + (z[j]! - z[i]!) ** 2 + SOFTENING;
    sum += (mass[j]! * (along[j]! - along[i]!)) / (square * Math.sqrt(square));
  }
  return sum;
}

export const nBody: Workload<Args> = {
  kernel: kernel(
    {
      name: 'n-body',
      args: {
        n: i32,
        softening: f32,
        x: input(f32),
        y: input(f32),
        z: input(f32),
        mass: input(f32),
        ax: output(f32),
        ay: output(f32),
        az: output(f32),
      },
      workgroup: [256],
    },
    ({ n, softening, x, y, z, mass, ax, ay, az }, { globalId }) => {
      const i = globalId.x;
      let sx = 0;
      let sy = 0;
      let sz = 0;
      for (let j = 0; j < n; j++) {
        const dx = x[j]! - x[i]!;
        const dy = y[j]! - y[i]!;
        const dz = z[j]! - z[i]!;
        const inverse = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz + softening);
        const pull = mass[j]! * inverse * inverse * inverse;
        sx += dx * pull;
        sy += dy * pull;
        sz += dz * pull;
      }
      ax[i] = sx;
      ay[i] = sy;
      az[i] = sz;
    },
  ),

  opencl: `
    kernel void run(int n, float softening, global const float *x, global const float *y, global const float *z,
                    global const float *mass, global float *ax, global float *ay, global float *az) {
      int i = get_global_id(0);
      float sx = 0, sy = 0, sz = 0;
      for (int j = 0; j < n; j++) {
        float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
        float inverse = 1.0f / sqrt(dx * dx + dy * dy + dz * dz + softening);
        float pull = mass[j] * inverse * inverse * inverse;
        sx += dx * pull;
        sy += dy * pull;
        sz += dz * pull;
      }
      ax[i] = sx;
      ay[i] = sy;
      az[i] = sz;
    }`,

  cuda: `
    extern "C" __global__ void run(int n, float softening, const float *__restrict__ x, const float *__restrict__ y,
                                   const float *__restrict__ z, const float *__restrict__ mass,
                                   float *__restrict__ ax, float *__restrict__ ay, float *__restrict__ az) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      float px = x[i], py = y[i], pz = z[i], sx = 0, sy = 0, sz = 0;
      for (int j = 0; j < n; j++) {
        float dx = x[j] - px, dy = y[j] - py, dz = z[j] - pz;
        float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
        float pull = mass[j] * inverse * inverse * inverse;
        sx += dx * pull;
        sy += dy * pull;
        sz += dz * pull;
      }
      ax[i] = sx;
      ay[i] = sy;
      az[i] = sz;
    }`,

  wgsl: `
    struct Scalars { n: u32, softening: f32 }
    @group(0) @binding(0) var<uniform> args: Scalars;
    @group(0) @binding(1) var<storage> x: array<f32>;
    @group(0) @binding(2) var<storage> y: array<f32>;
    @group(0) @binding(3) var<storage> z: array<f32>;
    @group(0) @binding(4) var<storage> mass: array<f32>;
    @group(0) @binding(5) var<storage, read_write> ax: array<f32>;
    @group(0) @binding(6) var<storage, read_write> ay: array<f32>;
    @group(0) @binding(7) var<storage, read_write> az: array<f32>;

    @compute @workgroup_size(256)
    fn run(@builtin(global_invocation_id) id: vec3u) {
      let i = id.x;
      let n = args.n;
      let softening = args.softening;
      let own = vec3f(x[i], y[i], z[i]);
      var sum = vec3f();
      for (var j = 0u; j < n; j++) {
        let gap = vec3f(x[j], y[j], z[j]) - own;
        let inverse = inverseSqrt(dot(gap, gap) + softening);
        sum += gap * (mass[j] * inverse * inverse * inverse);
      }
      ax[i] = sum.x;
      ay[i] = sum.y;
      az[i] = sum.z;
    }`,

  c: `
    void run(int n, float softening, const float *restrict x, const float *restrict y, const float *restrict z,
             const float *restrict mass, float *restrict ax, float *restrict ay, float *restrict az) {
      #pragma omp parallel for
      for (int i = 0; i < n; i++) {
        float sx = 0, sy = 0, sz = 0;
        for (int j = 0; j < n; j++) {
          float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
          float inverse = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + softening);
          float pull = mass[j] * inverse * inverse * inverse;
          sx += dx * pull;
          sy += dy * pull;
          sz += dz * pull;
        }
        ax[i] = sx;
        ay[i] = sy;
        az[i] = sz;
      }
    }`,

  ispc: `
    export void run(SLICE, uniform int n, uniform float softening, const uniform float x[], const uniform float y[],
                    const uniform float z[], const uniform float mass[], uniform float ax[], uniform float ay[],
                    uniform float az[]) {
      foreach (i = FIRST(n) ... END(n)) {
        float px = x[i], py = y[i], pz = z[i], sx = 0, sy = 0, sz = 0;
        for (uniform int j = 0; j < n; j++) {
          float dx = x[j] - px, dy = y[j] - py, dz = z[j] - pz;
          float inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening);
          float pull = mass[j] * inverse * inverse * inverse;
          sx += dx * pull;
          sy += dy * pull;
          sz += dz * pull;
        }
        ax[i] = sx;
        ay[i] = sy;
        az[i] = sz;
      }
    }`,

  problem(size) {
    const n = { small: 256, medium: 1024, full: 4096, large: 65_536 }[size];
    const bodies = randomBodies(n);
    const all = size === 'large' ? undefined : accelerations(bodies);
    // The error of a sum in f32 grows with its length.
    const along = (axis: number): Check =>
      all
        ? near(n, (i) => all[3 * i + axis]!, 1e-4)
        : near(n, (i) => accelerationOf(bodies, i, axis), 1e-3, 0, 512);
    const [ax, ay, az] = [new Float32Array(n), new Float32Array(n), new Float32Array(n)];
    return {
      args: { n, softening: SOFTENING, ...bodies, ax, ay, az },
      threads: [n],
      expected: { ax: along(0), ay: along(1), az: along(2) },
    };
  },
};
