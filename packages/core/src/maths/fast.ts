/** The short forms of f32 operations that `fastMath` allows. docs/kernel-language.md states where each holds. */
import { helper } from '../language/helper.js';
import { LOG, LONG_HALF_PI } from './constants.js';
import { polynomial, type Binary, type Format, type Library, type Unary } from './format.js';
import { normalDecomposition } from './logarithm.js';

/** Taylor's series of `(sin(r) - r) / r³` in `r²`, which is good to 6e-8 for a quarter turn. */
const SINE = [-1 / 6, 1 / 120, -1 / 5040, 1 / 362_880, -1 / 39_916_800];

function log(format: Format): Unary {
  const uses = { decompose: normalDecomposition(format), series: polynomial(LOG.f32) };
  return helper({ uses }, ({ decompose, series }, x: number) => {
    const { e, m } = decompose(x);
    const f = m - 1;
    return e * Math.LN2 + (f * f * series(f) + f);
  });
}

function pow(format: Format): Binary {
  return helper({ uses: { log: log(format) } }, ({ log }, x: number, y: number) =>
    Math.exp(y * log(Math.abs(x))),
  );
}

/** The sine of an angle that is `AHEAD` half turns further on. */
function shiftedSine(format: Format, AHEAD: number): Unary {
  const [A, B, C] = LONG_HALF_PI.f32.map((piece) => 2 * piece) as [number, number, number];
  const uses = { ...format, series: polynomial(SINE), AHEAD, A, B: B + C };
  return helper({ uses }, ({ ROUNDER, bottomWord, flipSign, series, AHEAD, A, B }, x: number) => {
    const rounded = (AHEAD ? x * (1 / Math.PI) + AHEAD : x * (1 / Math.PI)) + ROUNDER;
    const n = rounded - ROUNDER - AHEAD;
    const r = x - n * A - n * B;
    const z = r * r;
    return flipSign(r * z * series(z) + r, bottomWord(rounded) << 31);
  });
}

export const FAST_FORMS: Library = {
  // Divisions by one value then share their reciprocal, and a loop computes it once.
  div: () => helper({}, (_, a: number, b: number) => a * (1 / b)),
  mod: () => helper({}, (_, a: number, b: number) => a - Math.trunc(a / b) * b),
  min: () => helper({}, (_, a: number, b: number) => (a < b ? a : b)),
  max: () => helper({}, (_, a: number, b: number) => (a > b ? a : b)),
  log,
  pow,
  sin: (format) => shiftedSine(format, 0),
  cos: (format) => shiftedSine(format, 0.5),
};
