/** The top-hat of grey bytes: what an erosion and then a dilation by a 5 × 5 square take away. */
import { i32, input, kernel, output, u8 } from 'lanewise';
import { exactly } from '../answers.js';
import { clamp, photo } from '../images.js';
import { program } from '../program.js';

const [erode, dilate] = [true, false].map((ERODES) =>
  kernel(
    {
      name: ERODES ? 'erode' : 'dilate',
      args: { w: i32, h: i32, src: input(u8), dst: output(u8) },
      workgroup: [16, 16],
      uses: { ERODES, clamp },
    },
    ({ w, h, src, dst }, { localId, groupId, shared, barrier, i32, ERODES, clamp }) => {
      const side = 20;
      const tile = shared(i32, 20 * 20);
      const [left, top] = [groupId.x * 16, groupId.y * 16];
      for (let i = localId.y * 16 + localId.x; i < side * side; i += 256) {
        const column = clamp(left + (i % side) - 2, 0, w - 1);
        const row = clamp(top + Math.floor(i / side) - 2, 0, h - 1);
        tile[i] = src[row * w + column]!;
      }
      barrier();
      const [x, y] = [left + localId.x, top + localId.y];
      if (x >= w || y >= h) return;
      let best = ERODES ? 255 : 0;
      for (let dy = 0; dy < 5; dy++) {
        for (let dx = 0; dx < 5; dx++) {
          const value = tile[(localId.y + dy) * side + localId.x + dx]!;
          best = ERODES ? Math.min(best, value) : Math.max(best, value);
        }
      }
      dst[y * w + x] = best;
    },
  ),
);

const subtract = kernel(
  { name: 'subtract', args: { a: input(u8), b: input(u8), difference: output(u8) }, workgroup: [256] },
  ({ a, b, difference }, { globalId: { x: i } }) => {
    if (i < difference.length) difference[i] = Math.max(a[i]! - b[i]!, 0);
  },
);

export const morphology = program({
  name: 'morphology',
  kernels: [erode!, dilate!, subtract],
  launching: 'direct',
  data(size) {
    const [w, h] = size === 'small' ? [75, 37] : [2560, 1440];
    return { w, h, image: photo(1, w, h, 1), peaks: new Uint8Array(w * h) };
  },
  answer({ w, h, image }) {
    const sweep = (src: Uint8Array, pick: typeof Math.min, dx: number, dy: number): Uint8Array => {
      const dst = src.slice();
      for (let k = -2; k <= 2; k++) {
        for (let y = Math.max(0, -k * dy); y < Math.min(h, h - k * dy); y++) {
          for (let x = Math.max(0, -k * dx); x < Math.min(w, w - k * dx); x++)
            dst[y * w + x] = pick(dst[y * w + x]!, src[(y + k * dy) * w + x + k * dx]!);
        }
      }
      return dst;
    };
    const square = (src: Uint8Array, pick: typeof Math.min): Uint8Array =>
      sweep(sweep(src, pick, 1, 0), pick, 0, 1);
    const opened = square(square(image, Math.min), Math.max);
    return { peaks: exactly(image.map((value, i) => value - opened[i]!)) };
  },
  prepare({ w, h, image, peaks }, alloc) {
    const [eroded, opened] = [alloc(u8, w * h), alloc(u8, w * h)];
    const groups = [Math.ceil(w / 16), Math.ceil(h / 16)] as const;
    return (queue) => {
      queue.launch(erode!, { w, h, src: image, dst: eroded }, { groups });
      queue.launch(dilate!, { w, h, src: eroded, dst: opened }, { groups });
      queue.launch(
        subtract,
        { a: image, b: opened, difference: peaks },
        { groups: [Math.ceil((w * h) / 256)] },
      );
    };
  },
});
