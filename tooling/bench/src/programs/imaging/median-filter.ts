/** The median of 3 × 3 pixels for each channel of RGB bytes, by a network of nineteen exchanges. */
import { i32, input, kernel, output, u8, type KernelArray } from 'lanewise';
import { exactly } from '../answers.js';
import { clamp, photo } from '../images.js';
import { program } from '../program.js';

function middleOfNine(values: KernelArray): number {
  const order = (low: number, high: number): void => {
    const least = Math.min(values[low]!, values[high]!);
    values[high] = Math.max(values[low]!, values[high]!);
    values[low] = least;
  };
  const orderThree = (a: number, b: number, c: number): void => {
    order(b, c);
    order(a, b);
    order(b, c);
  };
  orderThree(0, 1, 2);
  orderThree(3, 4, 5);
  orderThree(6, 7, 8);
  // The greatest of the lows, the middle of the middles and the least of the highs have the median in their middle.
  order(0, 3);
  order(3, 6);
  orderThree(1, 4, 7);
  order(5, 8);
  order(2, 5);
  orderThree(6, 4, 2);
  return values[4]!;
}

const takeMedians = kernel(
  {
    name: 'takeMedians',
    args: { w: i32, h: i32, image: input(u8), smooth: output(u8) },
    workgroup: [32, 8],
    uses: { clamp, middleOfNine },
  },
  ({ w, h, image, smooth }, { globalId: { x, y }, local, i32, clamp, middleOfNine }) => {
    const around = local(i32, 9);
    for (let c = 0; c < 3; c++) {
      let filled = 0;
      for (let dy = -1; dy <= 1; dy++) {
        for (let dx = -1; dx <= 1; dx++)
          around[filled++] = image[3 * (clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)) + c]!;
      }
      smooth[3 * (y * w + x) + c] = middleOfNine(around);
    }
  },
);

export const medianFilter = program({
  name: 'median-filter',
  kernels: [takeMedians],
  launching: 'direct',
  data(size) {
    const [w, h] = size === 'small' ? [75, 21] : [1280, 720];
    return { w, h, image: photo(1, w, h, 3), smooth: new Uint8Array(3 * w * h) };
  },
  answer({ w, h, image }) {
    const sorted = new Uint8Array(9);
    const smooth = image.map((_, i) => {
      const [x, y] = [Math.floor(i / 3) % w, Math.floor(i / (3 * w))];
      for (let k = 0; k < 9; k++) {
        const value =
          image[
            3 * (w * clamp(y + Math.floor(k / 3) - 1, 0, h - 1) + clamp(x + (k % 3) - 1, 0, w - 1)) + (i % 3)
          ]!;
        let place = k;
        for (; place > 0 && sorted[place - 1]! > value; place--) sorted[place] = sorted[place - 1]!;
        sorted[place] = value;
      }
      return sorted[4]!;
    });
    return { smooth: exactly(smooth) };
  },
  prepare(args) {
    return (queue) => queue.launch(takeMedians, args, { threads: [args.w, args.h] });
  },
});
