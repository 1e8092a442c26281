/** A spectrum meter. A thread runs one track through one band's two biquads, and notes the power of each frame. */
import { f32, i16, i32, input, kernel, output } from 'lanewise';
import { wholeNumbers } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const BANDS = 32;
const FRAME = 128;

const bandPowers = kernel(
  {
    name: 'bandPowers',
    args: { tracks: i32, frames: i32, coefficients: input(f32), samples: input(i16), powers: output(f32) },
    uses: { BANDS, FRAME },
  },
  ({ tracks, frames, coefficients, samples, powers }, { globalId, local, f32, BANDS, FRAME }) => {
    const track = Math.floor(globalId.x / BANDS);
    const band = globalId.x % BANDS;
    if (track >= tracks) return;
    const [z1, z2] = [local(f32, 2), local(f32, 2)];
    for (let frame = 0; frame < frames; frame++) {
      let power = 0;
      for (let i = 0; i < FRAME; i++) {
        let x = samples[(track * frames + frame) * FRAME + i]! / 32768;
        for (let stage = 0; stage < 2; stage++) {
          const c = (band * 2 + stage) * 5;
          const y = coefficients[c]! * x + z1[stage]!;
          z1[stage] = coefficients[c + 1]! * x - coefficients[c + 3]! * y + z2[stage]!;
          z2[stage] = coefficients[c + 2]! * x - coefficients[c + 4]! * y;
          x = y;
        }
        power += x * x;
      }
      powers[(track * frames + frame) * BANDS + band] = power / FRAME;
    }
  },
);

const toDecibels = kernel(
  { name: 'toDecibels', args: { levels: output(f32) }, workgroup: [256] },
  ({ levels }, { globalId: { x: i } }) => {
    levels[i] = 10 * Math.log10(levels[i]! + 1e-10);
  },
);

function bandPass(angle: number): number[] {
  const width = Math.sin(angle) / 8;
  return [width, 0, -width, -2 * Math.cos(angle), 1 - width].map((value) => value / (1 + width));
}

export const filterBank = program({
  name: 'filter-bank',
  kernels: [bandPowers, toDecibels],
  launching: 'direct',
  data(size) {
    const [tracks, frames] = size === 'small' ? [3, 3] : [16, 150];
    const coefficients = new Float32Array(
      Array.from({ length: 2 * BANDS }, (_, i) => bandPass(0.1 * 1.05 ** i)).flat(),
    );
    const samples = new Int16Array(wholeNumbers(1, tracks * frames * FRAME, -20_000, 20_000));
    return { tracks, frames, coefficients, samples, levels: new Float32Array(tracks * frames * BANDS) };
  },
  answer({ tracks, frames, coefficients, samples }) {
    const length = frames * FRAME;
    const powers = new Float64Array(tracks * frames * BANDS);
    for (let track = 0; track < tracks; track++) {
      for (let band = 0; band < BANDS; band++) {
        // Two silent samples come first.
        let x = new Float64Array(length + 2);
        x.set(samples.subarray(track * length, (track + 1) * length), 2);
        for (const first of [10 * band, 10 * band + 5]) {
          const [b0, b1, b2, a1, a2] = coefficients.subarray(first);
          const y = new Float64Array(length + 2);
          for (let i = 2; i < y.length; i++)
            y[i] = b0! * x[i]! + b1! * x[i - 1]! + b2! * x[i - 2]! - a1! * y[i - 1]! - a2! * y[i - 2]!;
          x = y;
        }
        for (let i = 0; i < length; i++)
          powers[Math.floor((track * length + i) / FRAME) * BANDS + band]! +=
            (x[i + 2]! / 32768) ** 2 / FRAME;
      }
    }
    return {
      levels: closeTo(
        powers.map((power) => 10 * Math.log10(power + 1e-10)),
        1e-4,
      ),
    };
  },
  prepare({ tracks, frames, coefficients, samples, levels }) {
    return (queue) => {
      queue.launch(
        bandPowers,
        { tracks, frames, coefficients, samples, powers: levels },
        { groups: [Math.ceil((tracks * BANDS) / 64)] },
      );
      queue.launch(toDecibels, { levels }, { threads: [levels.length] });
    };
  },
});
