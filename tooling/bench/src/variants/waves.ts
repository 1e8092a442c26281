import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

/** An elementwise kernel that spends its time in `Math`. */
export const waves: Workload<{ n: number } & Record<'phase' | 'gain' | 'out', Float32Array>> = {
  kernel: kernel(
    {
      name: 'waves',
      args: { n: i32, phase: input(f32), gain: input(f32), out: output(f32) },
      workgroup: [256],
    },
    ({ n, phase, gain, out }, { globalId: { x: i } }) => {
      if (i >= n) return;
      const p = phase[i]!;
      out[i] = Math.tanh(Math.sin(p) * Math.pow(gain[i]!, 1.7) + Math.cos(0.5 * p));
    },
  ),

  opencl: `
    kernel void run(int n, global const float *phase, global const float *gain, global float *out) {
      int i = get_global_id(0);
      if (i >= n) return;
      float p = phase[i];
      out[i] = tanh(sin(p) * pow(gain[i], 1.7f) + cos(0.5f * p));
    }`,

  c: `
    void run(int n, const float *restrict phase, const float *restrict gain, float *restrict out) {
      #pragma omp parallel for simd
      for (int i = 0; i < n; i++) out[i] = tanhf(sinf(phase[i]) * powf(gain[i], 1.7f) + cosf(0.5f * phase[i]));
    }`,

  javascript({ n, phase, gain, out }) {
    for (let i = 0; i < n; i++) {
      const p = phase[i]!;
      out[i] = Math.tanh(Math.sin(p) * Math.pow(gain[i]!, 1.7) + Math.cos(0.5 * p));
    }
  },

  problem(size) {
    const n = size !== 'small' ? 2 ** 21 : 256;
    const [phase, gain] = [uniform(1, n, -20, 20), uniform(2, n, 0.1, 2)];
    const answer = (i: number): number => {
      const sum = Math.sin(phase[i]!) * Math.exp(1.7 * Math.log(gain[i]!)) + Math.cos(phase[i]! / 2);
      return 1 - 2 / (Math.exp(2 * sum) + 1);
    };
    return {
      args: { n, phase, gain, out: new Float32Array(n) },
      threads: [n],
      expected: { out: near(n, answer, 1e-5) },
    };
  },
};
