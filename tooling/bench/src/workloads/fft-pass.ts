import { f32, i32, input, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Workload } from '../workload.js';

/** One radix-2 pass of Stockham's transform, on interleaved complex numbers. `span` is a power of two. */
export const fftPass: Workload<Record<'pairs' | 'span', number> & Record<'x' | 'out', Float32Array>> = {
  kernel: kernel(
    { name: 'fft-pass', args: { pairs: i32, span: i32, x: input(f32), out: output(f32) }, workgroup: [256] },
    ({ pairs, span, x, out }, { globalId }) => {
      const i = globalId.x;
      const k = i & (span - 1);
      const angle = (-Math.PI * k) / span;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const [re, im, farRe, farIm] = [x[2 * i]!, x[2 * i + 1]!, x[2 * (i + pairs)]!, x[2 * (i + pairs) + 1]!];
      const [turnedRe, turnedIm] = [farRe * cos - farIm * sin, farRe * sin + farIm * cos];
      const j = 2 * i - k;
      out[2 * j] = re + turnedRe;
      out[2 * j + 1] = im + turnedIm;
      out[2 * (j + span)] = re - turnedRe;
      out[2 * (j + span) + 1] = im - turnedIm;
    },
  ),

  opencl: `
    kernel void run(int pairs, int span, global const float2 *x, global float2 *out) {
      int i = get_global_id(0), k = i & (span - 1), j = 2 * i - k;
      float angle = -M_PI_F * k / span, c = cos(angle), s = sin(angle);
      float2 near = x[i], far = x[i + pairs], turned = (float2)(far.x * c - far.y * s, far.x * s + far.y * c);
      out[j] = near + turned;
      out[j + span] = near - turned;
    }`,

  // The loops take their sines from a table, which each run makes.
  c: `
    void run(int pairs, int span, const float *restrict x, float *restrict out) {
      float c[span], s[span];
      for (int k = 0; k < span; k++) c[k] = cosf(-(float)M_PI * k / span);
      for (int k = 0; k < span; k++) s[k] = sinf(-(float)M_PI * k / span);
      #pragma omp parallel for
      for (int first = 0; first < pairs; first += span) {
        const float *near = x + 2 * first, *far = near + 2 * pairs;
        float *sum = out + 4 * first, *difference = sum + 2 * span;
        #pragma omp simd
        for (int k = 0; k < span; k++) {
          float re = far[2 * k] * c[k] - far[2 * k + 1] * s[k], im = far[2 * k] * s[k] + far[2 * k + 1] * c[k];
          float near_re = near[2 * k], near_im = near[2 * k + 1];
          sum[2 * k] = near_re + re;
          sum[2 * k + 1] = near_im + im;
          difference[2 * k] = near_re - re;
          difference[2 * k + 1] = near_im - im;
        }
      }
    }`,

  // A lane has one part of a number, and takes the other from its neighbour.
  ispc: `
    export void run(SLICE, uniform int pairs, uniform int span, const uniform float x[], uniform float out[]) {
      uniform float *uniform c = uniform new uniform float[4 * span];
      uniform float *uniform s = c + 2 * span;
      foreach (k = 0 ... 2 * span) {
        float angle = -PI * (k >> 1) / span;
        c[k] = cos(angle);
        s[k] = sin(angle) * (2 * (k & 1) - 1);
      }
      for (uniform int first = span * FIRST(pairs / span); first < span * END(pairs / span); first += span)
        foreach (k = 0 ... 2 * span) {
          float near = x[2 * first + k], far = x[2 * (first + pairs) + k];
          float turned = far * c[k] + shuffle(far, programIndex ^ 1) * s[k];
          out[4 * first + k] = near + turned;
          out[4 * first + 2 * span + k] = near - turned;
        }
      delete[] c;
    }`,

  problem(size) {
    const [pairs, span] = size !== 'small' ? [2 ** 20, 1024] : [512, 64];
    const x = uniform(1, 4 * pairs, -1, 1);
    // Each output is a term of a transform of twice the span.
    const answer = (at: number): number => {
      const [term, part] = [(at >> 1) % (2 * span), at & 1];
      const source = 2 * (Math.floor(at / (4 * span)) * span + (term % span));
      const [re, im] = [x[source + 2 * pairs]!, x[source + 2 * pairs + 1]!];
      const phase = Math.atan2(im, re) - (Math.PI * term) / span;
      return x[source + part]! + Math.hypot(re, im) * (part ? Math.sin(phase) : Math.cos(phase));
    };
    return {
      args: { pairs, span, x, out: new Float32Array(4 * pairs) },
      threads: [pairs],
      expected: { out: near(4 * pairs, answer, 1e-5) },
    };
  },
};
