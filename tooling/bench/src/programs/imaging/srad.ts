/** Speckle-reducing anisotropic diffusion. Each step measures the speckle, and diffuses less where the image has edges. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { closeTo } from '../answers.js';
import { clamp, photo } from '../images.js';
import { program } from '../program.js';

const sumMoments = kernel(
  { name: 'sumMoments', args: { n: i32, image: input(f32), moments: output(f32) }, workgroup: [256] },
  ({ n, image, moments }, { localId, groupId, shared, barrier, atomicAdd, f32 }) => {
    const sums = shared(f32, 256);
    const squares = shared(f32, 256);
    const t = localId.x;
    const i = groupId.x * 256 + t;
    const value = i < n ? image[i]! : 0;
    sums[t] = value;
    squares[t] = value * value;
    barrier();
    for (let stride = 128; stride > 0; stride >>= 1) {
      if (t < stride) {
        sums[t]! += sums[t + stride]!;
        squares[t]! += squares[t + stride]!;
      }
      barrier();
    }
    if (t === 0) {
      atomicAdd(moments, 0, sums[0]!);
      atomicAdd(moments, 1, squares[0]!);
    }
  },
);

const conductance = kernel(
  {
    name: 'conductance',
    args: { w: i32, h: i32, moments: input(f32), image: input(f32), c: output(f32) },
    workgroup: [16, 16],
    uses: { clamp },
  },
  (
    { w, h, moments, image, c },
    { globalId: { x, y }, localId: { x: tx, y: ty }, shared, barrier, f32, clamp },
  ) => {
    const tile = shared(f32, 18 * 18);
    const t = (ty + 1) * 18 + tx + 1;
    tile[t] = image[y * w + x]!;
    if (tx === 0) tile[t - 1] = image[y * w + Math.max(x - 1, 0)]!;
    if (tx === 15) tile[t + 1] = image[y * w + Math.min(x + 1, w - 1)]!;
    if (ty === 0) tile[t - 18] = image[Math.max(y - 1, 0) * w + x]!;
    if (ty === 15) tile[t + 18] = image[Math.min(y + 1, h - 1) * w + x]!;
    barrier();
    const mean = moments[0]! / (w * h);
    const speckle = (moments[1]! / (w * h) - mean * mean) / (mean * mean);
    const here = tile[t]!;
    const [north, south] = [tile[t - 18]! - here, tile[t + 18]! - here];
    const [west, east] = [tile[t - 1]! - here, tile[t + 1]! - here];
    const gradient = (north * north + south * south + west * west + east * east) / (here * here);
    const laplacian = (north + south + west + east) / here;
    const spread = 1 + 0.25 * laplacian;
    const q = (0.5 * gradient - (laplacian * laplacian) / 16) / (spread * spread);
    c[y * w + x] = clamp(1 / (1 + (q - speckle) / (speckle * (1 + speckle))), 0, 1);
  },
);

const diffuse = kernel(
  {
    name: 'diffuse',
    args: { w: i32, h: i32, c: input(f32), src: input(f32), dst: output(f32) },
    workgroup: [16, 16],
  },
  ({ w, h, c, src, dst }, { globalId: { x, y } }) => {
    const i = y * w + x;
    const north = y > 0 ? i - w : i;
    const south = y < h - 1 ? i + w : i;
    const west = x > 0 ? i - 1 : i;
    const east = x < w - 1 ? i + 1 : i;
    const here = src[i]!;
    const flow =
      c[i]! * (src[north]! - here) +
      c[south]! * (src[south]! - here) +
      c[i]! * (src[west]! - here) +
      c[east]! * (src[east]! - here);
    dst[i] = here + 0.125 * flow;
  },
);

export const srad = program({
  name: 'srad',
  kernels: [sumMoments, conductance, diffuse],
  launching: 'replayed',
  data(size) {
    const [w, h, steps] = size === 'small' ? [48, 32, 3] : [640, 480, 8];
    const start = new Float32Array(photo(1, w, h, 1)).map((grey) => Math.exp(grey / 128));
    return { w, h, steps, start, end: new Float32Array(w * h) };
  },
  answer({ w, h, steps, start }) {
    let image = new Float64Array(start);
    for (let step = 0; step < steps; step++) {
      const old = image;
      const mean = old.reduce((sum, v) => sum + v) / old.length;
      const q0 = old.reduce((sum, v) => sum + (v / mean - 1) ** 2, 0) / old.length;
      const c = old.map((v, i) => {
        const [n, s] = [(old[i - w] ?? v) / v - 1, (old[i + w] ?? v) / v - 1];
        const [l, r] = [i % w ? old[i - 1]! / v - 1 : 0, (i + 1) % w ? old[i + 1]! / v - 1 : 0];
        const sum = n + s + l + r;
        const q = (8 * (n * n + s * s + l * l + r * r) - sum * sum) / (4 + sum) ** 2;
        return clamp((q0 * (1 + q0)) / (q0 * q0 + q), 0, 1);
      });
      image = old.slice();
      const exchange = (a: number, b: number): void => {
        const flow = (c[b]! * (old[b]! - old[a]!)) / 8;
        image[a]! += flow;
        image[b]! -= flow;
      };
      for (let i = 0; i < w * h; i++) {
        if (i % w) exchange(i - 1, i);
        if (i >= w) exchange(i - w, i);
      }
    }
    return { end: closeTo(image, 1e-4) };
  },
  prepare({ w, h, steps, start, end }, alloc) {
    const n = w * h;
    const [spare, c, moments] = [alloc(f32, n), alloc(f32, n), alloc(f32, 2)];
    const groups = [w / 16, h / 16] as const;
    return (queue) => {
      for (let step = 0, image = start; step < steps; step++) {
        const dst = (steps - step) % 2 ? end : spare;
        queue.fill(moments, 0);
        queue.launch(sumMoments, { n, image, moments }, { groups: [Math.ceil(n / 256)] });
        queue.launch(conductance, { w, h, moments, image, c }, { groups });
        queue.launch(diffuse, { w, h, c, src: image, dst }, { groups });
        image = dst;
      }
    };
  },
});
