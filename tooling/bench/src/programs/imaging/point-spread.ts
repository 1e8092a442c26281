/** Blurs an image by a lens's point spread function. Its size is an argument, and the edges are mirrored. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const mirror = (i: number, n: number): number => (i < 0 ? -i : i >= n ? 2 * n - 2 - i : i);

const convolve = kernel(
  {
    name: 'convolve',
    args: { w: i32, h: i32, side: i32, spread: input(f32), image: input(f32), blurred: output(f32) },
    workgroup: [16, 16],
    uses: { mirror },
  },
  ({ w, h, side, spread, image, blurred }, { globalId: { x, y }, mirror }) => {
    if (x >= w || y >= h) return;
    const half = (side - 1) / 2;
    let sum = 0;
    for (let j = 0; j < side; j++) {
      for (let i = 0; i < side; i++)
        sum += spread[j * side + i]! * image[mirror(y + j - half, h) * w + mirror(x + i - half, w)]!;
    }
    blurred[y * w + x] = sum;
  },
);

export const pointSpread = program({
  name: 'point-spread',
  kernels: [convolve],
  launching: 'direct',
  data(size) {
    const [w, h, side] = size === 'small' ? [75, 21, 5] : [1280, 720, 9];
    const [spread, image] = [uniform(1, side * side, 0, 2 / side ** 2), uniform(2, w * h, 0, 1)];
    return { w, h, side, spread, image, blurred: new Float32Array(w * h) };
  },
  answer({ w, h, side, spread, image }) {
    const blurred = new Float64Array(w * h);
    const sources = (n: number, tap: number): Int32Array =>
      new Int32Array(n).map((_, i) => n - 1 - Math.abs(n - 1 - Math.abs(i + tap - (side >> 1))));
    spread.forEach((weight, tap) => {
      const [columns, rows] = [sources(w, tap % side), sources(h, Math.floor(tap / side))];
      for (let y = 0; y < h; y++) {
        for (let x = 0; x < w; x++) blurred[y * w + x]! += weight * image[rows[y]! * w + columns[x]!]!;
      }
    });
    return { blurred: closeTo(blurred, 1e-5) };
  },
  prepare(args) {
    return (queue) => queue.launch(convolve, args, { threads: [args.w, args.h] });
  },
});
