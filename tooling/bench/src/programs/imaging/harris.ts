/** Harris corners: Sobel gradients, the structure tensor over 5 × 5, and the maxima of its response. Borders stay 0. */
import { f32, i32, input, kernel, output, u8 } from 'lanewise';
import { closeTo } from '../answers.js';
import { photo } from '../images.js';
import { program } from '../program.js';

const sobel = kernel(
  {
    name: 'sobel',
    args: { w: i32, h: i32, image: input(u8), gx: output(f32), gy: output(f32) },
    workgroup: [32, 4],
  },
  ({ w, h, image, gx, gy }, { globalId: { x, y } }) => {
    if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
    const i = y * w + x;
    const [nw, n, ne] = [image[i - w - 1]!, image[i - w]!, image[i - w + 1]!];
    const [sw, s, se] = [image[i + w - 1]!, image[i + w]!, image[i + w + 1]!];
    gx[i] = (ne + 2 * image[i + 1]! + se - nw - 2 * image[i - 1]! - sw) / 256;
    gy[i] = (sw + 2 * s + se - nw - 2 * n - ne) / 256;
  },
);

const respond = kernel(
  {
    name: 'respond',
    args: { w: i32, h: i32, gx: input(f32), gy: input(f32), response: output(f32) },
    workgroup: [32, 4],
  },
  ({ w, h, gx, gy, response }, { globalId: { x, y } }) => {
    if (x < 2 || y < 2 || x >= w - 2 || y >= h - 2) return;
    let [xx, xy, yy] = [0, 0, 0];
    for (let v = y - 2; v <= y + 2; v++) {
      for (let u = x - 2; u <= x + 2; u++) {
        const dx = gx[v * w + u]!;
        const dy = gy[v * w + u]!;
        xx += dx * dx;
        xy += dx * dy;
        yy += dy * dy;
      }
    }
    response[y * w + x] = xx * yy - xy * xy - 0.04 * (xx + yy) ** 2;
  },
);

const keepMaxima = kernel(
  {
    name: 'keepMaxima',
    args: { w: i32, h: i32, threshold: f32, response: input(f32), corners: output(f32) },
    workgroup: [32, 4],
  },
  ({ w, h, threshold, response, corners }, { globalId: { x, y } }) => {
    if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
    const own = response[y * w + x]!;
    let isCorner = own > threshold;
    for (let dy = -1; dy <= 1 && isCorner; dy++) {
      for (let dx = -1; dx <= 1; dx++) {
        if (response[(y + dy) * w + x + dx]! > own) isCorner = false;
      }
    }
    corners[y * w + x] = isCorner ? own : 0;
  },
);

export const harris = program({
  name: 'harris',
  kernels: [sobel, respond, keepMaxima],
  launching: 'direct',
  data(size) {
    const [w, h] = size === 'small' ? [75, 41] : [1280, 720];
    return { w, h, threshold: 10.5, image: photo(1, w, h, 1), corners: new Float32Array(w * h) };
  },
  answer({ w, h, threshold, image }) {
    const within = (margin: number, value: (i: number) => number): Float64Array =>
      new Float64Array(w * h).map((_, i) => {
        const [x, y] = [i % w, Math.floor(i / w)];
        return Math.min(x, y, w - 1 - x, h - 1 - y) < margin ? 0 : value(i);
      });
    const slope = (along: number, side: number): Float64Array => {
      const step = (i: number): number => image[i + along]! - image[i - along]!;
      return within(1, (i) => (step(i - side) + 2 * step(i) + step(i + side)) / 256);
    };
    const [gx, gy] = [slope(1, w), slope(w, 1)];
    const window = [-2, -1, 0, 1, 2].flatMap((v) => [-2, -1, 0, 1, 2].map((u) => v * w + u));
    const response = within(2, (i) => {
      const sum = (a: Float64Array, b: Float64Array): number =>
        window.reduce((s, k) => s + a[i + k]! * b[i + k]!, 0);
      const [xx, xy, yy] = [sum(gx, gx), sum(gx, gy), sum(gy, gy)];
      return 0.92 * xx * yy - xy * xy - 0.04 * (xx * xx + yy * yy);
    });
    const ring = [-w - 1, -w, -w + 1, -1, 1, w - 1, w, w + 1];
    const corners = within(1, (i) =>
      response[i]! > threshold && ring.every((k) => response[i + k]! <= response[i]!) ? response[i]! : 0,
    );
    // f32 may settle a near tie the other way.
    return { corners: closeTo(corners, 1e-4, 1e-5) };
  },
  prepare({ w, h, threshold, image, corners }, alloc) {
    const [gx, gy, response] = [alloc(f32, w * h), alloc(f32, w * h), alloc(f32, w * h)];
    const groups = [Math.ceil(w / 32), Math.ceil(h / 4)] as const;
    return (queue) => {
      queue.launch(sobel, { w, h, image, gx, gy }, { groups });
      queue.launch(respond, { w, h, gx, gy, response }, { groups });
      queue.launch(keepMaxima, { w, h, threshold, response, corners }, { groups });
    };
  },
});
