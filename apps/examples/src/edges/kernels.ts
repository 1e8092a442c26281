/** From pixels to thin lines. `hysteresis.ts` then decides which of the lines stay. */
import { helper, i32, input, kernel, output, u16, u32, u8 } from 'lanewise';
import * as parameters from './parameters.js';

export const TILE = [32, 8];
export const SIZE = { width: i32, height: i32 };

export const clamp = (at: number, length: number): number => Math.min(Math.max(at, 0), length - 1);
const strengthAt = helper(
  { uses: { ...parameters } },
  ({ LEVEL_SHIFT }, level: number) => (level * level) << LEVEL_SHIFT,
);
const uses = { ...parameters, clamp, strengthAt };

export const toGrey = kernel(
  { name: 'toGrey', args: { rgba: input(u32), grey: output(u8) }, workgroup: [256] },
  ({ rgba, grey }, { globalId }) => {
    const pixel = rgba[globalId.x]!;
    grey[globalId.x] =
      (77 * (pixel & 255) + 150 * ((pixel >> 8) & 255) + 29 * ((pixel >> 16) & 255) + 128) >> 8;
  },
);

/** Weighs the values that `at` gives around 0. The taps are symmetric, so two values share each product. */
const gaussian = helper({ uses }, ({ TAPS, RADIUS }, at: (offset: number) => number) => {
  let sum = TAPS[RADIUS]! * at(0);
  for (let k = 1; k <= RADIUS; k++) sum += TAPS[RADIUS + k]! * (at(-k) + at(k));
  return sum;
});

/** Keeps eight bits of fraction, so that the blur rounds only once. */
export const blurRows = kernel(
  {
    name: 'blurRows',
    args: { ...SIZE, image: input(u8), blurred: output(u16) },
    workgroup: TILE,
    uses: { clamp, gaussian },
  },
  ({ width, image, blurred }, { globalId: { x, y }, clamp, gaussian }) => {
    blurred[y * width + x] = gaussian((dx) => image[y * width + clamp(x + dx, width)]!);
  },
);

export const blurColumns = kernel(
  {
    name: 'blurColumns',
    args: { ...SIZE, image: input(u16), blurred: output(u8) },
    workgroup: TILE,
    uses: { clamp, gaussian },
  },
  ({ width, height, image, blurred }, { globalId: { x, y }, clamp, gaussian }) => {
    blurred[y * width + x] = (gaussian((dy) => image[clamp(y + dy, height) * width + x]!) + 0x8000) >> 16;
  },
);

/** Sobel's operator. A gradient has its direction in the low two bits, and its strength above them. */
export const findGradients = kernel(
  {
    name: 'findGradients',
    args: { ...SIZE, image: input(u8), gradients: output(i32) },
    workgroup: TILE,
    uses,
  },
  (
    { width, height, image, gradients },
    { globalId: { x, y }, clamp, isShallow, ACROSS, DOWN, DOWN_RIGHT, DOWN_LEFT },
  ) => {
    const at = (dx: number, dy: number): number =>
      image[clamp(y + dy, height) * width + clamp(x + dx, width)]!;
    const falling = at(1, 1) - at(-1, -1);
    const rising = at(1, -1) - at(-1, 1);
    const gx = falling + rising + 2 * (at(1, 0) - at(-1, 0));
    const gy = falling - rising + 2 * (at(0, 1) - at(0, -1));
    const [across, down] = [Math.abs(gx), Math.abs(gy)];
    const diagonal = gx < 0 === gy < 0 ? DOWN_RIGHT : DOWN_LEFT;
    const direction = isShallow(down, across) ? ACROSS : isShallow(across, down) ? DOWN : diagonal;
    gradients[y * width + x] = ((gx * gx + gy * gy) << 2) | direction;
  },
);

/** Each group counts one row in shared memory, so that few atomics reach the buffer. */
export const countLevels = kernel(
  {
    name: 'countLevels',
    args: { width: i32, gap: i32, gradients: input(i32), histogram: output(i32) },
    workgroup: [parameters.LEVELS],
    uses,
  },
  (
    { width, gap, gradients, histogram },
    { groupId, localId, shared, barrier, atomicAdd, i32, LEVELS, LEVEL_SHIFT },
  ) => {
    const counts = shared(i32, LEVELS);
    for (let x = localId.x; x < width; x += LEVELS) {
      const strength = gradients[groupId.x * gap * width + x]! >> 2;
      atomicAdd(counts, Math.min(i32(Math.sqrt(strength >> LEVEL_SHIFT)), LEVELS - 1), 1);
    }
    barrier();
    atomicAdd(histogram, localId.x, counts[localId.x]!);
  },
);

/** One group sums the histogram. The thread whose level holds the pixel of that `rank` writes the thresholds. */
export const chooseThresholds = kernel(
  {
    name: 'chooseThresholds',
    args: { rank: i32, histogram: input(i32), thresholds: output(i32) },
    workgroup: [parameters.LEVELS],
    uses,
  },
  (
    { rank, histogram, thresholds },
    { localId: { x: level }, shared, barrier, i32, strengthAt, lowLevel, LEVELS, LEAST_HIGH_LEVEL },
  ) => {
    const sums = shared(i32, LEVELS);
    let sum = histogram[level]!;
    for (let reach = 1; reach < LEVELS; reach *= 2) {
      sums[level] = sum;
      barrier();
      if (level >= reach) sum += sums[level - reach]!;
      barrier();
    }
    if (sum - histogram[level]! < rank && rank <= sum) {
      const high = Math.max(level, LEAST_HIGH_LEVEL);
      thresholds[0] = strengthAt(lowLevel(high));
      thresholds[1] = strengthAt(high);
    }
  },
);

/** Keeps the pixels that are stronger than both their neighbours along the gradient. */
export const thin = kernel(
  {
    name: 'thin',
    args: { ...SIZE, gradients: input(i32), thresholds: input(i32), kinds: output(u8) },
    workgroup: TILE,
    uses,
  },
  (
    { width, height, gradients, thresholds, kinds },
    { globalId: { x, y }, ACROSS, DOWN, DOWN_RIGHT, NONE, WEAK, STRONG },
  ) => {
    const at = (u: number, v: number): number =>
      u >= 0 && u < width && v >= 0 && v < height ? gradients[v * width + u]! : 0;
    const gradient = gradients[y * width + x]!;
    const [strength, direction] = [gradient >> 2, gradient & 3];
    // Neighbouring threads load neighbouring pixels and then choose, which is quicker than a load at a chosen place.
    const beside = (step: number): number => {
      const [across, down] = [at(x + step, y), at(x, y + step)];
      const [right, left] = [at(x + step, y + step), at(x - step, y + step)];
      const diagonal = direction === DOWN_RIGHT ? right : left;
      return (direction === ACROSS ? across : direction === DOWN ? down : diagonal) >> 2;
    };
    let kind = NONE;
    if (strength >= thresholds[0]!) {
      const [before, after] = [beside(-1), beside(1)];
      // Of two equal pixels only the first stays, so a line is one pixel wide.
      if (strength > before && strength >= after) kind = strength >= thresholds[1]! ? STRONG : WEAK;
    }
    kinds[y * width + x] = kind;
  },
);
