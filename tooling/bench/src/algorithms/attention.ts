import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

/** One head of 32 features. A thread has one query, and keeps a running softmax over the keys. */
export const attention: Workload<{ n: number } & Record<'q' | 'k' | 'v' | 'out', Float32Array>> = {
  kernel: kernel(
    {
      name: 'attention',
      args: { n: i32, q: input(f32), k: input(f32), v: input(f32), out: output(f32) },
      workgroup: [64],
    },
    ({ n, q, k, v, out }, { globalId, local, f32 }) => {
      const [query, mix] = [local(f32, 32), local(f32, 32)];
      for (let d = 0; d < 32; d++) query[d] = q[globalId.x * 32 + d]! / Math.sqrt(32);
      let [peak, total] = [-1e30, 0];
      for (let j = 0; j < n; j++) {
        let score = 0;
        for (let d = 0; d < 32; d++) score += query[d]! * k[j * 32 + d]!;
        const higher = Math.max(peak, score);
        const [fade, weight] = [Math.exp(peak - higher), Math.exp(score - higher)];
        for (let d = 0; d < 32; d++) mix[d] = mix[d]! * fade + weight * v[j * 32 + d]!;
        total = total * fade + weight;
        peak = higher;
      }
      for (let d = 0; d < 32; d++) out[globalId.x * 32 + d] = mix[d]! / total;
    },
  ),

  opencl: `
    kernel void run(int n, global const float *q, global const float *k, global const float *v, global float *out) {
      int i = get_global_id(0);
      float query[32], mixed[32] = {0}, peak = -1e30f, total = 0;
      for (int d = 0; d < 32; d++) query[d] = q[i * 32 + d] / sqrt(32.0f);
      for (int j = 0; j < n; j++) {
        float score = 0;
        for (int d = 0; d < 32; d++) score += query[d] * k[j * 32 + d];
        float higher = fmax(peak, score), fade = exp(peak - higher), weight = exp(score - higher);
        for (int d = 0; d < 32; d++) mixed[d] = mixed[d] * fade + weight * v[j * 32 + d];
        total = total * fade + weight;
        peak = higher;
      }
      for (int d = 0; d < 32; d++) out[i * 32 + d] = mixed[d] / total;
    }`,

  // A row of scores at a time, so that every loop is vectorised.
  c: `
    void run(int n, const float *restrict q, const float *restrict k, const float *restrict v, float *restrict out) {
      #pragma omp parallel for
      for (int i = 0; i < n; i++) {
        float scores[n], mixed[32] = {0}, peak = -1e30f, total = 0;
        for (int j = 0; j < n; j++) {
          float score = 0;
          for (int d = 0; d < 32; d++) score += q[i * 32 + d] * k[j * 32 + d];
          peak = fmaxf(peak, scores[j] = score / sqrtf(32));
        }
        for (int j = 0; j < n; j++) total += scores[j] = expf(scores[j] - peak);
        for (int j = 0; j < n; j++)
          for (int d = 0; d < 32; d++) mixed[d] += scores[j] * v[j * 32 + d];
        for (int d = 0; d < 32; d++) out[i * 32 + d] = mixed[d] / total;
      }
    }`,

  javascript({ n, q, k, v, out }) {
    const mix = new Float64Array(32);
    for (let i = 0; i < n; i++) {
      let [peak, total] = [-1e30, 0];
      for (let j = 0; j < n; j++) {
        let score = 0;
        for (let d = 0; d < 32; d++) score += q[i * 32 + d]! * k[j * 32 + d]!;
        const higher = Math.max(peak, (score /= Math.sqrt(32)));
        const [fade, weight] = [Math.exp(peak - higher), Math.exp(score - higher)];
        for (let d = 0; d < 32; d++) mix[d] = mix[d]! * fade + weight * v[j * 32 + d]!;
        total = total * fade + weight;
        peak = higher;
      }
      for (let d = 0; d < 32; d++) out[i * 32 + d] = mix[d]! / total;
    }
  },

  problem(size) {
    const n = size !== 'small' ? 1024 : 64;
    const [q, k, v] = [uniform(1, n * 32, -3, 3), uniform(2, n * 32, -3, 3), uniform(3, n * 32, -1, 1)];
    const weights = Array.from({ length: n }, (_, i) => {
      const query = q.subarray(i * 32, i * 32 + 32);
      return new Float64Array(n).map((_, j) =>
        Math.exp(query.reduce((sum, value, d) => sum + value * k[j * 32 + d]!, 0) / Math.sqrt(32)),
      );
    });
    const totals = weights.map((row) => row.reduce((sum, weight) => sum + weight));
    const answer = (at: number): number =>
      weights[at >> 5]!.reduce((sum, weight, j) => sum + weight * v[j * 32 + (at & 31)]!, 0) /
      totals[at >> 5]!;
    return {
      args: { n, q, k, v, out: new Float32Array(n * 32) },
      threads: [n],
      expected: { out: near(n * 32, answer, 1e-4) },
    };
  },
};
