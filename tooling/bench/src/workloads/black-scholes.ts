import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

type Args = Record<'n' | 'rate' | 'volatility', number> &
  Record<'spot' | 'strike' | 'years' | 'call' | 'put', Float32Array>;

/** The normal distribution function, by Abramowitz and Stegun's formula 26.2.17. */
function normal(d: number): number {
  const k = 1 / (1 + 0.2316419 * Math.abs(d));
  const series =
    k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
  const tail = 0.3989422804 * Math.exp(-0.5 * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

/** The same function by its Taylor series, to check against. */
function exactNormal(d: number): number {
  if (Math.abs(d) > 7) return d > 0 ? 1 : 0;
  let sum = d;
  for (let term = d, k = 3; Math.abs(term) > 1e-12 * Math.abs(sum); k += 2) sum += term *= (d * d) / k;
  return 0.5 + (sum * Math.exp((-d * d) / 2)) / Math.sqrt(2 * Math.PI);
}

export const blackScholes: Workload<Args> = {
  kernel: kernel(
    {
      name: 'black-scholes',
      args: {
        n: i32,
        rate: f32,
        volatility: f32,
        spot: input(f32),
        strike: input(f32),
        years: input(f32),
        call: output(f32),
        put: output(f32),
      },
      workgroup: [256],
      uses: { normal },
    },
    ({ n, rate, volatility, spot, strike, years, call, put }, { globalId, normal }) => {
      const i = globalId.x;
      if (i < n) {
        const s = spot[i]!;
        const x = strike[i]!;
        const t = years[i]!;
        const spread = volatility * Math.sqrt(t);
        const d1 = (Math.log(s / x) + (rate + 0.5 * volatility * volatility) * t) / spread;
        const n1 = normal(d1);
        const n2 = normal(d1 - spread);
        const discounted = x * Math.exp(-rate * t);
        call[i] = s * n1 - discounted * n2;
        put[i] = discounted * (1 - n2) - s * (1 - n1);
      }
    },
  ),

  opencl: `
    float normal(float d) {
      float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
      float series =
          k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
      float tail = 0.3989422804f * exp(-0.5f * d * d) * series;
      return d > 0 ? 1.0f - tail : tail;
    }

    kernel void run(int n, float rate, float volatility, global const float *spot, global const float *strike,
                    global const float *years, global float *call, global float *put) {
      int i = get_global_id(0);
      if (i < n) {
        float s = spot[i], x = strike[i], t = years[i];
        float spread = volatility * sqrt(t);
        float d1 = (log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
        float n1 = normal(d1), n2 = normal(d1 - spread);
        float discounted = x * exp(-rate * t);
        call[i] = s * n1 - discounted * n2;
        put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
      }
    }`,

  cuda: `
    __device__ float normal(float d) {
      float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
      float series =
          k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
      float tail = 0.3989422804f * expf(-0.5f * d * d) * series;
      return d > 0 ? 1.0f - tail : tail;
    }

    extern "C" __global__ void run(int n, float rate, float volatility, const float *__restrict__ spot,
                                   const float *__restrict__ strike, const float *__restrict__ years,
                                   float *__restrict__ call, float *__restrict__ put) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) {
        float s = spot[i], x = strike[i], t = years[i];
        float spread = volatility * sqrtf(t);
        float d1 = (logf(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
        float n1 = normal(d1), n2 = normal(d1 - spread);
        float discounted = x * expf(-rate * t);
        call[i] = s * n1 - discounted * n2;
        put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
      }
    }`,

  wgsl: `
    struct Scalars { n: u32, rate: f32, volatility: f32 }
    @group(0) @binding(0) var<uniform> args: Scalars;
    @group(0) @binding(1) var<storage> spot: array<f32>;
    @group(0) @binding(2) var<storage> strike: array<f32>;
    @group(0) @binding(3) var<storage> years: array<f32>;
    @group(0) @binding(4) var<storage, read_write> call: array<f32>;
    @group(0) @binding(5) var<storage, read_write> put: array<f32>;

    fn normal(d: f32) -> f32 {
      let k = 1 / (1 + 0.2316419 * abs(d));
      let series =
          k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
      let tail = 0.3989422804 * exp(-0.5 * d * d) * series;
      return select(tail, 1 - tail, d > 0);
    }

    @compute @workgroup_size(256)
    fn run(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
      let i = id.y * groups.x * 256 + id.x;
      if (i < args.n) {
        let s = spot[i];
        let x = strike[i];
        let t = years[i];
        let spread = args.volatility * sqrt(t);
        let d1 = (log(s / x) + (args.rate + 0.5 * args.volatility * args.volatility) * t) / spread;
        let n1 = normal(d1);
        let n2 = normal(d1 - spread);
        let discounted = x * exp(-args.rate * t);
        call[i] = s * n1 - discounted * n2;
        put[i] = discounted * (1 - n2) - s * (1 - n1);
      }
    }`,

  c: `
    static inline float normal(float d) {
      float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
      float series =
          k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
      float tail = 0.3989422804f * expf(-0.5f * d * d) * series;
      return d > 0 ? 1.0f - tail : tail;
    }

    void run(int n, float rate, float volatility, const float *restrict spot, const float *restrict strike,
             const float *restrict years, float *restrict call, float *restrict put) {
      #pragma omp parallel for simd
      for (int i = 0; i < n; i++) {
        float s = spot[i], x = strike[i], t = years[i];
        float spread = volatility * sqrtf(t);
        float d1 = (logf(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
        float n1 = normal(d1), n2 = normal(d1 - spread);
        float discounted = x * expf(-rate * t);
        call[i] = s * n1 - discounted * n2;
        put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
      }
    }`,

  ispc: `
    static inline float normal(float d) {
      float k = 1.0f / (1.0f + 0.2316419f * abs(d));
      float series =
          k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
      float tail = 0.3989422804f * exp(-0.5f * d * d) * series;
      return d > 0 ? 1.0f - tail : tail;
    }

    export void run(SLICE, uniform int n, uniform float rate, uniform float volatility, const uniform float spot[],
                    const uniform float strike[], const uniform float years[], uniform float call[],
                    uniform float put[]) {
      foreach (i = FIRST(n) ... END(n)) {
        float s = spot[i], x = strike[i], t = years[i];
        float spread = volatility * sqrt(t);
        float d1 = (log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
        float n1 = normal(d1), n2 = normal(d1 - spread);
        float discounted = x * exp(-rate * t);
        call[i] = s * n1 - discounted * n2;
        put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
      }
    }`,

  problem(size) {
    const n = { small: 512, medium: 2 ** 19, full: 2 ** 21, large: 2 ** 24 }[size];
    const [rate, volatility] = [0.02, 0.3];
    const [spot, strike, years] = [uniform(1, n, 5, 30), uniform(2, n, 1, 100), uniform(3, n, 0.25, 10)];
    const discounted = (i: number): number => strike[i]! / Math.exp(rate * years[i]!);
    const call = (i: number): number => {
      const spread = volatility * years[i]! ** 0.5;
      const middle = Math.log(spot[i]! / discounted(i)) / spread;
      return spot[i]! * exactNormal(middle + spread / 2) - discounted(i) * exactNormal(middle - spread / 2);
    };
    const samples = size === 'large' ? 2 ** 18 : Infinity;
    return {
      args: { n, rate, volatility, spot, strike, years, call: new Float32Array(n), put: new Float32Array(n) },
      threads: [n],
      expected: {
        call: near(n, call, 1e-4, 0, samples),
        put: near(n, (i) => call(i) - spot[i]! + discounted(i), 1e-4, 0, samples),
      },
    };
  },
};
