/** A long FIR filter on 16-bit stereo. A group stages its samples, and the history before them, in shared memory. */
import { f32, i16, i32, input, kernel, output } from 'lanewise';
import { wholeNumbers } from '../../inputs.js';
import { roundsTo } from '../answers.js';
import { clamp } from '../images.js';
import { program } from '../program.js';

const TAPS = 96;

const split = kernel(
  { name: 'split', args: { n: i32, stereo: input(i16), planes: output(f32) }, workgroup: [256] },
  ({ n, stereo, planes }, { globalId: { x: i } }) => {
    if (i < 2 * n) planes[(i % 2) * n + Math.floor(i / 2)] = stereo[i]! / 32768;
  },
);

const convolve = kernel(
  {
    name: 'convolve',
    args: { n: i32, taps: input(f32), planes: input(f32), filtered: output(i16) },
    workgroup: [256],
    uses: { TAPS, clamp },
  },
  (
    { n, taps, planes, filtered },
    { globalId: { x: i, y: channel }, localId: { x: t }, shared, barrier, f32, TAPS, clamp },
  ) => {
    const recent = shared(f32, 256 + TAPS);
    recent[TAPS + t] = i < n ? planes[channel * n + i]! : 0;
    if (t < TAPS) recent[t] = i >= TAPS ? planes[channel * n + i - TAPS]! : 0;
    barrier();
    if (i >= n) return;
    let sum = 0;
    for (let k = 0; k < TAPS; k++) sum += taps[k]! * recent[TAPS + t - k]!;
    filtered[2 * i + channel] = clamp(Math.round(sum * 32768), -32768, 32767);
  },
);

export const firFilter = program({
  name: 'fir-filter',
  kernels: [split, convolve],
  launching: 'direct',
  data(size) {
    const n = size === 'small' ? 700 : 480_000;
    const taps = new Float32Array(TAPS).map((_, k) => Math.sin(k - 47.5) / (2 * (k - 47.5)));
    return {
      n,
      taps,
      stereo: new Int16Array(wholeNumbers(1, 2 * n, -30_000, 30_000)),
      filtered: new Int16Array(2 * n),
    };
  },
  answer({ n, taps, stereo }) {
    const filtered = new Float64Array(2 * n).map((_, i) => {
      let sum = 0;
      for (let k = Math.min(TAPS - 1, i >> 1); k >= 0; k--) sum += taps[k]! * stereo[i - 2 * k]!;
      return clamp(sum, -32768, 32767);
    });
    return { filtered: roundsTo(filtered, 0.1) };
  },
  prepare({ n, taps, stereo, filtered }, alloc) {
    const planes = alloc(f32, 2 * n);
    return (queue) => {
      queue.launch(split, { n, stereo, planes }, { groups: [Math.ceil((2 * n) / 256)] });
      queue.launch(convolve, { n, taps, planes, filtered }, { groups: [Math.ceil(n / 256), 2] });
    };
  },
});
