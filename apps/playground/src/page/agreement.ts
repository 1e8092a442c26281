import type { Figure } from '../protocol.js';
import { formatCount, formatNumber } from './format.js';

/** Kernels round to f32 at each step and JavaScript does not. It is a share of the figure's largest value. */
const FLOAT_TOLERANCE = 1e-3;
const LEVEL_TOLERANCE = 2;
/** On the border of a fractal, the last bit of a float decides a pixel's colour. */
const STRAY_PIXELS = 0.005;

export const AGREEMENT_RULE =
  `Integers must be equal, and floats within ${100 * FLOAT_TOLERANCE}% of the figure's largest value. ` +
  `In an image, ${100 * STRAY_PIXELS}% of the pixels may be more than ${LEVEL_TOLERANCE} levels off.`;

const VERDICTS = ['Identical', 'Agrees', 'Differs'] as const;

export interface Agreement {
  readonly verdict: (typeof VERDICTS)[number];
  readonly detail: string;
}

export type Figures = ReadonlyMap<string, Figure>;

function compareFigure(found: Figure | undefined, expected: Figure | undefined, title: string): Agreement {
  if (!found || !expected || found.kind !== expected.kind || found.values.length !== expected.values.length)
    return { verdict: 'Differs', detail: `${title}: missing, or of another size` };
  const isImage = expected.kind === 'image';
  let scale = 0;
  for (const value of expected.values) if (Number.isFinite(value)) scale = Math.max(scale, Math.abs(value));
  const areIntegers = expected.holdsIntegers && found.holdsIntegers;
  const tolerance = isImage ? LEVEL_TOLERANCE : areIntegers ? 0 : FLOAT_TOLERANCE * scale;
  const channels = isImage ? 4 : 1;
  const count = expected.values.length / channels;
  let [largest, strays] = [0, 0];
  for (let item = 0; item < count; item++) {
    let distance = 0;
    for (let at = item * channels; at < (item + 1) * channels; at++) {
      const [a, b] = [found.values[at]!, expected.values[at]!];
      if (a !== b && !Object.is(a, b)) distance = Math.max(distance, Math.abs(a - b) || Infinity);
    }
    largest = Math.max(largest, distance);
    if (distance > tolerance) strays++;
  }
  if (largest === 0) return { verdict: 'Identical', detail: '' };
  if (strays === 0) return { verdict: 'Agrees', detail: `${title}: within ${formatNumber(largest, 2)}` };
  return {
    verdict: isImage && strays <= STRAY_PIXELS * count ? 'Agrees' : 'Differs',
    detail: `${title}: ${formatCount(strays)} of ${formatCount(count)} ${isImage ? 'pixels' : 'values'} are off`,
  };
}

/** The worst among the figures, of which there is at least one. */
export function agreementOf(found: Figures, expected: Figures): Agreement {
  return [...new Set([...expected.keys(), ...found.keys()])]
    .map((title) => compareFigure(found.get(title), expected.get(title), title))
    .reduce((worst, next) =>
      VERDICTS.indexOf(next.verdict) > VERDICTS.indexOf(worst.verdict) ? next : worst,
    );
}
