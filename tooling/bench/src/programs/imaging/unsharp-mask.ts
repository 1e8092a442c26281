/** Sharpens RGBA bytes: a separable binomial blur, then the difference from it added back. */
import { i32, input, kernel, output, u16, u8 } from 'lanewise';
import { exactly } from '../answers.js';
import { clamp, photo } from '../images.js';
import { program } from '../program.js';

const TAPS = [1, 4, 6, 4, 1];

const blurRows = kernel(
  {
    name: 'blurRows',
    args: { w: i32, h: i32, src: input(u8), dst: output(u16) },
    workgroup: [16, 16],
    uses: { TAPS, clamp },
  },
  ({ w, h, src, dst }, { globalId: { x, y }, TAPS, clamp }) => {
    if (x >= w || y >= h) return;
    for (let c = 0; c < 4; c++) {
      let sum = 0;
      for (let k = -2; k <= 2; k++) sum += TAPS[k + 2]! * src[(y * w + clamp(x + k, 0, w - 1)) * 4 + c]!;
      dst[(y * w + x) * 4 + c] = sum;
    }
  },
);

const blurColumns = kernel(
  {
    name: 'blurColumns',
    args: { w: i32, h: i32, src: input(u16), dst: output(u8) },
    workgroup: [16, 16],
    uses: { TAPS, clamp },
  },
  ({ w, h, src, dst }, { globalId: { x, y }, TAPS, clamp }) => {
    if (x >= w || y >= h) return;
    for (let c = 0; c < 4; c++) {
      let sum = 0;
      for (let k = -2; k <= 2; k++) sum += TAPS[k + 2]! * src[(clamp(y + k, 0, h - 1) * w + x) * 4 + c]!;
      dst[(y * w + x) * 4 + c] = (sum + 128) >> 8;
    }
  },
);

const sharpen = kernel(
  {
    name: 'sharpen',
    args: { n: i32, image: input(u8), blurred: input(u8), sharp: output(u8) },
    workgroup: [256],
    uses: { clamp },
  },
  ({ n, image, blurred, sharp }, { globalId, clamp }) => {
    const i = globalId.x;
    if (i < n) {
      const detail = image[i]! - blurred[i]!;
      sharp[i] = Math.abs(detail) < 3 ? image[i]! : clamp(image[i]! + ((detail * 3) >> 1), 0, 255);
    }
  },
);

export const unsharpMask = program({
  name: 'unsharp-mask',
  kernels: [blurRows, blurColumns, sharpen],
  launching: 'direct',
  data(size) {
    const [w, h] = size === 'small' ? [53, 35] : [1920, 1080];
    return { w, h, image: photo(1, w, h, 4), sharp: new Uint8Array(4 * w * h) };
  },
  answer({ w, h, image }) {
    const sharp = new Uint8ClampedArray(image.length);
    const line = new Int32Array(4 * w);
    for (let y = 0; y < h; y++) {
      line.fill(0);
      for (let k = 0; k < 5; k++) {
        const from = 4 * w * clamp(y + k - 2, 0, h - 1);
        for (let i = 0; i < 4 * w; i++) line[i]! += TAPS[k]! * image[from + i]!;
      }
      for (let i = 0; i < 4 * w; i++) {
        let sum = 0;
        for (let k = 0; k < 5; k++) sum += TAPS[k]! * line[4 * clamp((i >> 2) + k - 2, 0, w - 1) + (i & 3)]!;
        const value = image[4 * w * y + i]!;
        const detail = value - Math.round(sum / 256);
        sharp[4 * w * y + i] = Math.abs(detail) < 3 ? value : Math.floor(value + 1.5 * detail);
      }
    }
    return { sharp: exactly(sharp) };
  },
  prepare({ w, h, image, sharp }, alloc) {
    const n = 4 * w * h;
    const [across, blurred] = [alloc(u16, n), alloc(u8, n)];
    const groups = [Math.ceil(w / 16), Math.ceil(h / 16)] as const;
    return (queue) => {
      queue.launch(blurRows, { w, h, src: image, dst: across }, { groups });
      queue.launch(blurColumns, { w, h, src: across, dst: blurred }, { groups });
      queue.launch(sharpen, { n, image, blurred, sharp }, { groups: [Math.ceil(n / 256)] });
    };
  },
});
