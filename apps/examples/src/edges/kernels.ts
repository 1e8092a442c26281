/** From pixels to thin lines. `hysteresis.ts` then decides which of the lines stay. */
import { helper, i32, input, kernel, output, u32, u8, type Kernel } from 'lanewise';
import * as parameters from './parameters.js';

export const TILE = [32, 8];
export const SIZE = { width: i32, height: i32 };

const clamp = (at: number, length: number): number => Math.min(Math.max(at, 0), length - 1);
const strengthAt = helper(
  { uses: { ...parameters } },
  ({ LEVEL_SHIFT }, level: number) => (level * level) << LEVEL_SHIFT,
);
const uses = { ...parameters, clamp, strengthAt };

/** Luminance with eight bits of fraction. */
export const toGrey = kernel(
  { name: 'toGrey', args: { rgba: input(u32), grey: output(i32) }, workgroup: [256] },
  ({ rgba, grey }, { globalId }) => {
    const pixel = rgba[globalId.x]!;
    grey[globalId.x] = 77 * (pixel & 255) + 150 * ((pixel >> 8) & 255) + 29 * ((pixel >> 16) & 255);
  },
);

const BLUR_ARGS = { ...SIZE, image: input(i32), blurred: output(i32) };

function blurAlong(name: string, step: { x: number; y: number }): Kernel<typeof BLUR_ARGS> {
  return kernel(
    { name, args: BLUR_ARGS, workgroup: TILE, uses: { ...uses, step } },
    ({ width, height, image, blurred }, { globalId: { x, y }, step, clamp, TAPS, RADIUS }) => {
      let sum = 0;
      for (let k = -RADIUS; k <= RADIUS; k++) {
        sum +=
          TAPS[k + RADIUS]! * image[clamp(y + k * step.y, height) * width + clamp(x + k * step.x, width)]!;
      }
      blurred[y * width + x] = sum >> 8;
    },
  );
}

export const blurRows = blurAlong('blurRows', { x: 1, y: 0 });
export const blurColumns = blurAlong('blurColumns', { x: 0, y: 1 });

/** Sobel's operator. */
export const findGradients = kernel(
  {
    name: 'findGradients',
    args: { ...SIZE, image: input(i32), strengths: output(i32), directions: output(u8) },
    workgroup: TILE,
    uses,
  },
  (
    { width, height, image, strengths, directions },
    { globalId: { x, y }, clamp, TAN, ACROSS, DOWN, DOWN_RIGHT, DOWN_LEFT },
  ) => {
    const at = (dx: number, dy: number): number =>
      image[clamp(y + dy, height) * width + clamp(x + dx, width)]!;
    const gx = at(1, -1) - at(-1, -1) + 2 * (at(1, 0) - at(-1, 0)) + at(1, 1) - at(-1, 1);
    const gy = at(-1, 1) - at(-1, -1) + 2 * (at(0, 1) - at(0, -1)) + at(1, 1) - at(1, -1);
    // Dropping three bits keeps the squares within 32.
    const across = Math.abs(gx) >> 3;
    const down = Math.abs(gy) >> 3;
    const diagonal = gx < 0 === gy < 0 ? DOWN_RIGHT : DOWN_LEFT;
    strengths[y * width + x] = across * across + down * down;
    directions[y * width + x] =
      256 * down <= TAN * across ? ACROSS : 256 * across <= TAN * down ? DOWN : diagonal;
  },
);

/** Each group counts its own stretch of `share` pixels in shared memory, so that few atomics reach the buffer. */
export const countLevels = kernel(
  {
    name: 'countLevels',
    args: { share: i32, strengths: input(i32), histogram: output(i32) },
    workgroup: [parameters.LEVELS],
    uses,
  },
  (
    { share, strengths, histogram },
    { groupId, localId, shared, barrier, atomicAdd, i32, LEVELS, LEVEL_SHIFT },
  ) => {
    const counts = shared(i32, LEVELS);
    const end = Math.min((groupId.x + 1) * share, strengths.length);
    for (let i = groupId.x * share + localId.x; i < end; i += LEVELS) {
      atomicAdd(counts, Math.min(i32(Math.sqrt(strengths[i]! >> LEVEL_SHIFT)), LEVELS - 1), 1);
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
    args: {
      ...SIZE,
      strengths: input(i32),
      directions: input(u8),
      thresholds: input(i32),
      kinds: output(u8),
    },
    workgroup: TILE,
    uses,
  },
  (
    { width, height, strengths, directions, thresholds, kinds },
    { globalId: { x, y }, ACROSS, DOWN, DOWN_LEFT, NONE, WEAK, STRONG },
  ) => {
    const at = (u: number, v: number): number =>
      u >= 0 && u < width && v >= 0 && v < height ? strengths[v * width + u]! : 0;
    const strength = strengths[y * width + x]!;
    let kind = NONE;
    if (strength >= thresholds[0]!) {
      const direction = directions[y * width + x]!;
      const dx = direction === DOWN ? 0 : direction === DOWN_LEFT ? -1 : 1;
      const dy = direction === ACROSS ? 0 : 1;
      // Of two equal pixels only the first stays, so a line is one pixel wide.
      if (strength > at(x - dx, y - dy) && strength >= at(x + dx, y + dy)) {
        kind = strength >= thresholds[1]! ? STRONG : WEAK;
      }
    }
    kinds[y * width + x] = kind;
  },
);
