/** A 5 × 5 bilateral filter on 12-bit greys that arrive as pairs of bytes, low byte first. */
import { i32, input, kernel, output, u8 } from 'lanewise';
import { wholeNumbers } from '../../inputs.js';
import { roundsTo } from '../answers.js';
import { clamp } from '../images.js';
import { program } from '../program.js';

const blendAlike = kernel(
  {
    name: 'blendAlike',
    args: { w: i32, h: i32, image: input(u8), smooth: output(u8) },
    workgroup: [32, 8],
    uses: { clamp },
  },
  ({ w, h, image, smooth }, { globalId: { x, y }, i32, clamp }) => {
    const greyAt = (column: number, row: number): number =>
      image[2 * (row * w + column)]! | (image[2 * (row * w + column) + 1]! << 8);
    const centre = greyAt(x, y);
    let [sum, weights] = [0, 0];
    for (let dy = -2; dy <= 2; dy++) {
      for (let dx = -2; dx <= 2; dx++) {
        const grey = greyAt(clamp(x + dx, 0, w - 1), clamp(y + dy, 0, h - 1));
        const weight = Math.exp(-(dx * dx + dy * dy) * 0.125 - (grey - centre) * (grey - centre) * 1e-6);
        sum += weight * grey;
        weights += weight;
      }
    }
    const blend = i32(sum / weights + 0.5);
    smooth[2 * (y * w + x)] = blend;
    smooth[2 * (y * w + x) + 1] = blend >> 8;
  },
);

export const bilateralFilter = program({
  name: 'bilateral-filter',
  kernels: [blendAlike],
  launching: 'direct',
  data(size) {
    const [w, h] = size === 'small' ? [45, 19] : [1280, 720];
    const image = new Uint8Array(new Uint16Array(wholeNumbers(1, w * h, 0, 4095)).buffer);
    return { w, h, image, smooth: new Uint8Array(2 * w * h) };
  },
  answer({ w, h, image }) {
    const greys = new Uint16Array(image.buffer);
    const likeness = new Float64Array(4096).map((_, gap) => Math.exp(-((gap / 1000) ** 2)));
    const [sums, weights] = [new Float64Array(w * h), new Float64Array(w * h)];
    for (let tap = 0; tap < 25; tap++) {
      const [dx, dy] = [(tap % 5) - 2, Math.floor(tap / 5) - 2];
      const closeness = Math.exp(-(dx ** 2 + dy ** 2) / 8);
      for (let y = 0, i = 0; y < h; y++) {
        for (let x = 0; x < w; x++, i++) {
          const grey = greys[w * clamp(y + dy, 0, h - 1) + clamp(x + dx, 0, w - 1)]!;
          const weight = closeness * likeness[Math.abs(grey - greys[i]!)]!;
          sums[i]! += weight * grey;
          weights[i]! += weight;
        }
      }
    }
    const check = roundsTo(
      sums.map((sum, i) => sum / weights[i]!),
      0.02,
    );
    return { smooth: (bytes) => check(new Uint16Array(bytes.slice().buffer)) };
  },
  prepare(args) {
    return (queue) => queue.launch(blendAlike, args, { threads: [args.w, args.h] });
  },
});
