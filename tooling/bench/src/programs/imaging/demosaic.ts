/** Develops an RGGB mosaic of bytes: bilinear interpolation, then a colour matrix and a gamma table. */
import { i32, input, kernel, output, u8 } from 'lanewise';
import { exactly } from '../answers.js';
import { clamp, photo } from '../images.js';
import { program } from '../program.js';

/** In 256ths. */
const MATRIX = [
  [410, -102, -52],
  [-64, 384, -64],
  [-26, -128, 410],
];

const interpolate = kernel(
  { name: 'interpolate', args: { w: i32, h: i32, raw: input(u8), rgb: output(u8) }, workgroup: [32, 8] },
  ({ w, h, raw, rgb }, { globalId: { x, y } }) => {
    if (x >= w || y >= h) return;
    const mirror = (i: number, n: number): number => (i < 0 ? -i : i >= n ? 2 * n - 2 - i : i);
    const at = (dx: number, dy: number): number => raw[mirror(y + dy, h) * w + mirror(x + dx, w)]!;
    const own = at(0, 0);
    const across = (at(-1, 0) + at(1, 0) + 1) >> 1;
    const down = (at(0, -1) + at(0, 1) + 1) >> 1;
    const sides = (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) + 2) >> 2;
    const corners = (at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1) + 2) >> 2;
    let r: number, g: number, b: number;
    if (y % 2 === 0) {
      if (x % 2 === 0) [r, g, b] = [own, sides, corners];
      else [r, g, b] = [across, own, down];
    } else if (x % 2 === 0) [r, g, b] = [down, own, across];
    else [r, g, b] = [corners, sides, own];
    const i = (y * w + x) * 3;
    rgb[i] = r;
    rgb[i + 1] = g;
    rgb[i + 2] = b;
  },
);

const correct = kernel(
  {
    name: 'correct',
    args: { n: i32, gamma: input(u8), rgb: input(u8), picture: output(u8) },
    workgroup: [256],
    uses: { MATRIX, clamp },
  },
  ({ n, gamma, rgb, picture }, { globalId, MATRIX, clamp }) => {
    const i = globalId.x;
    if (i >= n) return;
    const [r, g, b] = [rgb[3 * i]!, rgb[3 * i + 1]!, rgb[3 * i + 2]!];
    for (let c = 0; c < 3; c++) {
      const linear = MATRIX[c]![0]! * r + MATRIX[c]![1]! * g + MATRIX[c]![2]! * b;
      picture[3 * i + c] = gamma[clamp(linear >> 6, 0, 1023)]!;
    }
  },
);

export const demosaic = program({
  name: 'demosaic',
  kernels: [interpolate, correct],
  launching: 'direct',
  data(size) {
    const [w, h] = size === 'small' ? [54, 34] : [1920, 1080];
    const gamma = new Uint8Array(1024).map((_, i) => Math.round(255 * (i / 1023) ** (1 / 2.2)));
    return { w, h, gamma, raw: photo(1, w, h, 1), picture: new Uint8Array(3 * w * h) };
  },
  answer({ w, h, gamma, raw }) {
    const picture = new Uint8Array(3 * w * h);
    const [sums, counts] = [new Int32Array(3), new Int32Array(3)];
    for (let i = 0; i < w * h; i++) {
      const [x, y] = [i % w, Math.floor(i / w)];
      sums.fill(0);
      counts.fill(0);
      for (let v = y - 1; v <= y + 1; v++) {
        for (let u = x - 1; u <= x + 1; u++) {
          const colour = (u & 1) + (v & 1);
          sums[colour]! += raw[(v === h ? h - 2 : Math.abs(v)) * w + (u === w ? w - 2 : Math.abs(u))]!;
          counts[colour]!++;
        }
      }
      for (let c = 0; c < 3; c++)
        sums[c] = c === (x & 1) + (y & 1) ? raw[i]! : Math.round(sums[c]! / counts[c]!);
      for (let c = 0; c < 3; c++) {
        const linear = MATRIX[c]!.reduce((sum, weight, k) => sum + weight * sums[k]!, 0);
        picture[3 * i + c] = gamma[clamp(Math.floor(linear / 64), 0, 1023)]!;
      }
    }
    return { picture: exactly(picture) };
  },
  prepare({ w, h, gamma, raw, picture }, alloc) {
    const n = w * h;
    const rgb = alloc(u8, 3 * n);
    return (queue) => {
      queue.launch(interpolate, { w, h, raw, rgb }, { groups: [Math.ceil(w / 32), Math.ceil(h / 8)] });
      queue.launch(correct, { n, gamma, rgb, picture }, { groups: [Math.ceil(n / 256)] });
    };
  },
});
