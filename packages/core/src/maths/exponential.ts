import { helper } from '../language/helper.js';
import { EXP, LN2 } from './constants.js';
import { polynomial, type Binary, type Format, type Unary } from './format.js';

/** The parts of `exp(x) = 2ⁿ exp(r)`. `rounded` is `n + ROUNDER`. */
interface ExponentialParts extends Format {
  readonly LN2_HEAD: number;
  readonly LN2_TAIL: number;
  readonly expSeries: Unary;
  /** Below this size of `x`, `exp(x)` is a normal number and `scaleNormal` serves. */
  readonly NORMAL_LIMIT: number;
  readonly scaleNormal: Binary;
  /** Below this size `scaleWide` serves, and past it every answer is 0 or infinite. */
  readonly WIDE_LIMIT: number;
  readonly scaleWide: Binary;
}

export function exponentialParts(format: Format): ExponentialParts {
  const [LN2_HEAD, LN2_TAIL] = LN2[format.type];
  return {
    ...format,
    LN2_HEAD,
    LN2_TAIL,
    expSeries: polynomial(EXP[format.type]),
    NORMAL_LIMIT: (format.BIAS - 1.5) * Math.LN2,
    scaleNormal: helper(
      { uses: format },
      ({ topWord, withTopWord, bottomWord, EXPONENT_SHIFT }, y: number, rounded: number) =>
        withTopWord(y, (topWord(y) + (bottomWord(rounded) << EXPONENT_SHIFT)) | 0),
    ),
    WIDE_LIMIT: format.BIAS,
    scaleWide: helper({ uses: format }, ({ integerIn, twoTo }, y: number, rounded: number) => {
      const n = integerIn(rounded);
      return y * twoTo(n >> 1) * twoTo((n - (n >> 1)) | 0);
    }),
  };
}

export function exp(format: Format): Unary {
  return helper({ uses: exponentialParts(format) }, (parts, x: number) => {
    const { ROUNDER, LN2_HEAD, LN2_TAIL, NORMAL_LIMIT, WIDE_LIMIT } = parts;
    const rounded = x * Math.LOG2E + ROUNDER;
    const n = rounded - ROUNDER;
    const r = x - n * LN2_HEAD - n * LN2_TAIL;
    const y = (parts.expSeries(r) * r + 1) * r + 1;
    let result = parts.scaleNormal(y, rounded);
    if (!(Math.abs(x) < NORMAL_LIMIT)) {
      const scaled = parts.scaleWide(y, rounded);
      result = x > WIDE_LIMIT ? Infinity : x < -WIDE_LIMIT ? 0 : scaled;
    }
    return result;
  });
}

/** `expm1(x) / 4`, which stays finite as far as `sinh` and `cosh` do. It is not for subnormal answers. */
function quarterExpm1(format: Format): Unary {
  const uses = { ...exponentialParts(format), HIGHEST: (format.BIAS + 2.25) * Math.LN2 };
  return helper({ uses }, (parts, wide: number) => {
    const { ROUNDER, LN2_HEAD, LN2_TAIL, HIGHEST } = parts;
    const x = Math.max(Math.min(wide, HIGHEST), -50);
    const rounded = x * Math.LOG2E + ROUNDER;
    const n = rounded - ROUNDER;
    const rHead = x - n * LN2_HEAD;
    const r = rHead - n * LN2_TAIL;
    const scale = parts.twoTo((parts.integerIn(rounded) - 2) | 0);
    return scale * (r * r * parts.expSeries(r) - n * LN2_TAIL) + (scale * rHead + (scale - 0.25));
  });
}

export function expm1(format: Format): Unary {
  return helper({ uses: { quarter: quarterExpm1(format) } }, ({ quarter }, x: number) => {
    const y = 4 * quarter(x);
    return Math.abs(x) < 1e-20 ? x : y;
  });
}

export function sinh(format: Format): Unary {
  const uses = { ...format, quarter: quarterExpm1(format) };
  return helper({ uses }, ({ quarter, flipSign, topWord }, x: number) => {
    const q = quarter(Math.abs(x));
    const y = flipSign(2 * q + 0.5 * (q / (q + 0.25)), topWord(x));
    return Math.abs(x) < 1e-20 ? x : y;
  });
}

export function cosh(format: Format): Unary {
  return helper({ uses: { quarter: quarterExpm1(format) } }, ({ quarter }, x: number) => {
    const q = quarter(Math.abs(x));
    return 2 * q * (q / (q + 0.25)) + 1;
  });
}

export function tanh(format: Format): Unary {
  return helper({ uses: exponentialParts(format) }, (parts, x: number) => {
    const { ROUNDER, LN2_HEAD, LN2_TAIL } = parts;
    // At 20 the answer has reached 1 in both types.
    const doubled = 2 * Math.min(Math.abs(x), 20);
    const rounded = doubled * Math.LOG2E + ROUNDER;
    const n = rounded - ROUNDER;
    const r = doubled - n * LN2_HEAD - n * LN2_TAIL;
    const scale = parts.scaleNormal(parts.float(1), rounded);
    const q = scale * (r * r * parts.expSeries(r) + r) + (scale - 1);
    return parts.flipSign(q / (q + 2), parts.topWord(x));
  });
}
