/** The same detector as loops over typed arrays, written for one fast thread. */
import {
  ACROSS,
  DOWN,
  DOWN_LEFT,
  DOWN_RIGHT,
  isShallow,
  LEAST_HIGH_LEVEL,
  LEVEL_SHIFT,
  LEVELS,
  lowLevel,
  QUIET_SHARE,
  RADIUS,
  sampleGap,
  STRONG,
  TAPS,
  WEAK,
} from './parameters.js';
import type { Picture } from './picture.js';

interface Gradients {
  readonly strengths: Int32Array;
  readonly directions: Uint8Array;
}

/** The least strengths of a weak pixel and of a strong one. */
interface Thresholds {
  readonly low: number;
  readonly high: number;
}

function blurredGrey({ width, height, rgba }: Picture): Uint8Array {
  const [t0 = 0, t1 = 0, t2 = 0, t3 = 0, t4 = 0] = TAPS;
  const weigh = (a: number, b: number, c: number, d: number, middle: number): number =>
    t0 * a + t1 * b + t2 * c + t3 * d + t4 * middle;

  const rows = new Uint16Array(width * height);
  const line = new Int32Array(width + 2 * RADIUS);
  for (let start = 0; start < rows.length; start += width) {
    for (let x = 0; x < width; x++) {
      const pixel = rgba[start + x]!;
      line[x + RADIUS] =
        (77 * (pixel & 255) + 150 * ((pixel >> 8) & 255) + 29 * ((pixel >> 16) & 255) + 128) >> 8;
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

  const blurred = new Uint8Array(rows.length);
  for (let y = 0; y < height; y++) {
    const starts = TAPS.map((_, k) => Math.min(Math.max(y + k - RADIUS, 0), height - 1) * width);
    const [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, i = 0] = starts;
    for (let x = 0; x < width; x++) {
      const outer = rows[a + x]! + rows[i + x]!;
      const inner = rows[d + x]! + rows[f + x]!;
      const sum = weigh(outer, rows[b + x]! + rows[h + x]!, rows[c + x]! + rows[g + x]!, inner, rows[e + x]!);
      blurred[e + x] = (sum + 0x8000) >> 16;
    }
  }
  return blurred;
}

function findGradients(width: number, height: number, image: Uint8Array): Gradients {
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
      const across = Math.abs(gx);
      const down = Math.abs(gy);
      strengths[row + x] = across * across + down * down;
      if (isShallow(down, across)) directions[row + x] = ACROSS;
      else if (isShallow(across, down)) directions[row + x] = DOWN;
      else directions[row + x] = gx < 0 === gy < 0 ? DOWN_RIGHT : DOWN_LEFT;
    }
  }
  return { strengths, directions };
}

function chooseThresholds(width: number, height: number, { strengths }: Gradients): Thresholds {
  const histogram = new Int32Array(LEVELS);
  let counted = 0;
  for (let y = 0; y < height; y += sampleGap(height), counted += width) {
    for (let i = y * width; i < (y + 1) * width; i++)
      histogram[Math.min(Math.sqrt(strengths[i]! >> LEVEL_SHIFT) | 0, LEVELS - 1)]!++;
  }
  let level = 0;
  for (let rest = Math.ceil(QUIET_SHARE * counted); rest > histogram[level]!; level++)
    rest -= histogram[level]!;
  level = Math.max(level, LEAST_HIGH_LEVEL);
  return { low: (lowLevel(level) ** 2) << LEVEL_SHIFT, high: (level ** 2) << LEVEL_SHIFT };
}

function thin(
  width: number,
  height: number,
  { strengths, directions }: Gradients,
  { low, high }: Thresholds,
): Uint8Array {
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

export function plainCanny(picture: Picture): { edges: Uint8Array; thresholds: Thresholds } {
  const { width, height } = picture;
  const gradients = findGradients(width, height, blurredGrey(picture));
  const thresholds = chooseThresholds(width, height, gradients);
  return { edges: plainHysteresis(width, height, thin(width, height, gradients, thresholds)), thresholds };
}
