/** Filters a complex plane by its spectrum. A group transforms one row in shared memory, and stores it as a column. */
import { f32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

function reversed(index: number, bits: number): number {
  let result = 0;
  for (let bit = 0; bit < bits; bit++) result |= ((index >> bit) & 1) << (bits - 1 - bit);
  return result;
}

/** The side is a constant of the kernel, so each size has its own. */
const [SMALL, FULL] = [5, 9].map((BITS) =>
  kernel(
    {
      name: 'transformRows',
      args: { sign: f32, twiddles: input(f32), src: input(f32), dst: output(f32) },
      workgroup: [2 ** BITS / 2],
      uses: { BITS, N: 2 ** BITS, reversed },
    },
    (
      { sign, twiddles, src, dst },
      { localId: { x: t }, groupId: { x: row }, shared, barrier, f32, BITS, N, reversed },
    ) => {
      const [re, im] = [shared(f32, N), shared(f32, N)];
      for (let i = t; i < N; i += N / 2) {
        re[reversed(i, BITS)] = src[2 * (row * N + i)]!;
        im[reversed(i, BITS)] = src[2 * (row * N + i) + 1]!;
      }
      for (let span = 1, stride = N >> 1; span < N; span <<= 1, stride >>= 1) {
        barrier();
        const k = t & (span - 1);
        const even = 2 * (t - k) + k;
        const odd = even + span;
        const cos = twiddles[2 * k * stride]!;
        const sin = sign * twiddles[2 * k * stride + 1]!;
        const turnedRe = re[odd]! * cos - im[odd]! * sin;
        const turnedIm = re[odd]! * sin + im[odd]! * cos;
        re[odd] = re[even]! - turnedRe;
        im[odd] = im[even]! - turnedIm;
        re[even]! += turnedRe;
        im[even]! += turnedIm;
      }
      barrier();
      for (let i = t; i < N; i += N / 2) {
        dst[2 * (i * N + row)] = re[i]!;
        dst[2 * (i * N + row) + 1] = im[i]!;
      }
    },
  ),
);

const applyGains = kernel(
  { name: 'applyGains', args: { gains: input(f32), spectrum: output(f32) }, workgroup: [256] },
  ({ gains, spectrum }, { globalId: { x: i } }) => {
    spectrum[2 * i]! *= gains[i]!;
    spectrum[2 * i + 1]! *= gains[i]!;
  },
);

/** Transforms both axes, as Stockham does: each pass halves the problem and doubles the stride, with no reversal. */
function transformPlane(plane: Float64Array, n: number, sign: number): Float64Array {
  let [x, y] = [plane.slice(), plane.slice()];
  for (const [lines, width] of [
    [n, 1],
    [1, n],
  ] as const) {
    for (let half = n / 2, stride = 2 * width; half >= 1; half /= 2, stride *= 2) {
      for (let p = 0; p < lines * half; p++) {
        const [k, base] = [p % half, 2 * n * Math.floor(p / half)];
        const [cos, sin] = [Math.cos((Math.PI * k) / half), -sign * Math.sin((Math.PI * k) / half)];
        for (let q = base; q < base + stride; q += 2) {
          const [a, b, to] = [q + stride * k, q + stride * (k + half), q + 2 * stride * k];
          const [re, im] = [x[a]! - x[b]!, x[a + 1]! - x[b + 1]!];
          y[to] = x[a]! + x[b]!;
          y[to + 1] = x[a + 1]! + x[b + 1]!;
          y[to + stride] = re * cos - im * sin;
          y[to + stride + 1] = re * sin + im * cos;
        }
      }
      [x, y] = [y, x];
    }
  }
  return x;
}

export const fftConvolution = program({
  name: 'fft-convolution',
  kernels: [FULL!, applyGains],
  launching: 'direct',
  data(size) {
    const n = size === 'small' ? 32 : 512;
    const twiddles = new Float32Array(n).map((_, i) =>
      (i % 2 ? Math.sin : Math.cos)((-2 * Math.PI * (i >> 1)) / n),
    );
    const [gains, plane] = [uniform(1, n * n, 0, 1 / (n * n)), uniform(2, 2 * n * n, 0, 1)];
    return { n, twiddles, gains, plane, filtered: new Float32Array(2 * n * n) };
  },
  answer({ n, gains, plane }) {
    const spectrum = transformPlane(new Float64Array(plane), n, 1).map((value, i) => value * gains[i >> 1]!);
    return { filtered: closeTo(transformPlane(spectrum, n, -1), 1e-5) };
  },
  prepare({ n, twiddles, gains, plane, filtered }, alloc) {
    const transformRows = n === 32 ? SMALL! : FULL!;
    const turned = alloc(f32, 2 * n * n);
    return (queue) => {
      const transform = (sign: number, src: typeof plane): void => {
        queue.launch(transformRows, { sign, twiddles, src, dst: turned }, { groups: [n] });
        queue.launch(transformRows, { sign, twiddles, src: turned, dst: filtered }, { groups: [n] });
      };
      transform(1, plane);
      queue.launch(applyGains, { gains, spectrum: filtered }, { threads: [n * n] });
      transform(-1, filtered);
    };
  },
});
