/** The same detector as loops over typed arrays, written for one fast thread. */
import {
  ACROSS,
  DOWN,
  DOWN_LEFT,
  DOWN_RIGHT,
  LEAST_HIGH_LEVEL,
  LEVEL_SHIFT,
  LEVELS,
  lowLevel,
  QUIET_SHARE,
  RADIUS,
  STRONG,
  TAN,
  TAPS,
  WEAK,
} from './parameters.js';
import type { Picture } from './picture.js';

interface Gradients {
  readonly strengths: Int32Array;
  readonly directions: Uint8Array;
}

function blurredGrey({ width, height, rgba }: Picture): Int32Array {
  const [t0 = 0, t1 = 0, t2 = 0, t3 = 0, t4 = 0] = TAPS;
  const weigh = (a: number, b: number, c: number, d: number, middle: number): number =>
    (t0 * a + t1 * b + t2 * c + t3 * d + t4 * middle) >> 8;

  const rows = new Int32Array(width * height);
  const line = new Int32Array(width + 2 * RADIUS);
  for (let start = 0; start < rows.length; start += width) {
    for (let x = 0; x < width; x++) {
      const pixel = rgba[start + x]!;
      line[x + RADIUS] = 77 * (pixel & 255) + 150 * ((pixel >> 8) & 255) + 29 * ((pixel >> 16) & 255);
    }
    line.fill(line[RADIUS]!, 0, RADIUS).fill(line[width + RADIUS - 1]!, width + RADIUS);
    for (let x = 0; x < width; x++) {
      const outer = line[x]! + line[x + 8]!;
      const inner = line[x + 3]! + line[x + 5]!;
      rows[start + x] = weigh(
        outer,
        line[x + 1]! + line[x + 7]!,
        line[x + 2]! + line[x + 6]!,
        inner,
        line[x + 4]!,
      );
    }
  }

  const blurred = new Int32Array(rows.length);
  for (let y = 0; y < height; y++) {
    const starts = TAPS.map((_, k) => Math.min(Math.max(y + k - RADIUS, 0), height - 1) * width);
    const [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, i = 0] = starts;
    for (let x = 0; x < width; x++) {
      const outer = rows[a + x]! + rows[i + x]!;
      const inner = rows[d + x]! + rows[f + x]!;
      blurred[e + x] = weigh(
        outer,
        rows[b + x]! + rows[h + x]!,
        rows[c + x]! + rows[g + x]!,
        inner,
        rows[e + x]!,
      );
    }
  }
  return blurred;
}

function findGradients(width: number, height: number, image: Int32Array): Gradients {
  const strengths = new Int32Array(image.length);
  const directions = new Uint8Array(image.length);
  for (let y = 0; y < height; y++) {
    const above = Math.max(y - 1, 0) * width;
    const row = y * width;
    const below = Math.min(y + 1, height - 1) * width;
    for (let x = 0; x < width; x++) {
      const left = Math.max(x - 1, 0);
      const right = Math.min(x + 1, width - 1);
      const falling = image[below + right]! - image[above + left]!;
      const rising = image[above + right]! - image[below + left]!;
      const gx = falling + rising + 2 * (image[row + right]! - image[row + left]!);
      const gy = falling - rising + 2 * (image[below + x]! - image[above + x]!);
      const across = Math.abs(gx) >> 3;
      const down = Math.abs(gy) >> 3;
      strengths[row + x] = across * across + down * down;
      if (256 * down <= TAN * across) directions[row + x] = ACROSS;
      else if (256 * across <= TAN * down) directions[row + x] = DOWN;
      else directions[row + x] = gx < 0 === gy < 0 ? DOWN_RIGHT : DOWN_LEFT;
    }
  }
  return { strengths, directions };
}

function highLevel(strengths: Int32Array): number {
  const histogram = new Int32Array(LEVELS);
  for (let i = 0; i < strengths.length; i++) {
    histogram[Math.min(Math.sqrt(strengths[i]! >> LEVEL_SHIFT) | 0, LEVELS - 1)]!++;
  }
  let level = 0;
  for (let rest = Math.ceil(QUIET_SHARE * strengths.length); rest > histogram[level]!; level++)
    rest -= histogram[level]!;
  return Math.max(level, LEAST_HIGH_LEVEL);
}

function thin(
  width: number,
  height: number,
  { strengths, directions }: Gradients,
  level: number,
): Uint8Array {
  const low = (lowLevel(level) ** 2) << LEVEL_SHIFT;
  const high = (level ** 2) << LEVEL_SHIFT;
  const at = (x: number, y: number): number =>
    x >= 0 && x < width && y >= 0 && y < height ? strengths[y * width + x]! : 0;
  const kinds = new Uint8Array(strengths.length);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const strength = strengths[i]!;
      if (strength < low) continue;
      const dx = directions[i] === DOWN ? 0 : directions[i] === DOWN_LEFT ? -1 : 1;
      const dy = directions[i] === ACROSS ? 0 : 1;
      if (strength > at(x - dx, y - dy) && strength >= at(x + dx, y + dy))
        kinds[i] = strength >= high ? STRONG : WEAK;
    }
  }
  return kinds;
}

/** A flood from each strong pixel, which suits one thread better than a union-find forest does. */
export function plainHysteresis(width: number, height: number, kinds: Uint8Array): Uint8Array {
  const edges = new Uint8Array(kinds.length);
  const pending: number[] = [];
  for (let i = kinds.indexOf(STRONG); i >= 0; i = kinds.indexOf(STRONG, i + 1)) {
    edges[i] = 255;
    for (let pixel: number | undefined = i; pixel !== undefined; pixel = pending.pop()) {
      const x = pixel % width;
      const y = (pixel / width) | 0;
      for (let v = Math.max(y - 1, 0); v <= Math.min(y + 1, height - 1); v++) {
        for (let u = Math.max(x - 1, 0); u <= Math.min(x + 1, width - 1); u++) {
          const other = v * width + u;
          if (kinds[other] !== WEAK || edges[other]) continue;
          edges[other] = 255;
          pending.push(other);
        }
      }
    }
  }
  return edges;
}

export function plainCanny(picture: Picture): Uint8Array {
  const { width, height } = picture;
  const gradients = findGradients(width, height, blurredGrey(picture));
  return plainHysteresis(width, height, thin(width, height, gradients, highLevel(gradients.strengths)));
}
