import { powerOfTwo } from '../ir/power-of-two.js';
import { helper, type Helper } from '../language/helper.js';
import { ATANH, LN2, LOG, LOG10_2, LOG10_E, LOG2_E } from './constants.js';
import { polynomial, type Binary, type Format, type Unary } from './format.js';

type Decomposition = Helper<(x: number) => { e: number; m: number }>;

/** Writes a positive, normal `x` as `2ᵉ m`, with `m` between √½ and √2. */
export function normalDecomposition(format: Format): Decomposition {
  const uses = { ...format, SQRT_HALF_WORD: format.type === 'f32' ? 0x3f3504f3 : 0x3fe6a09e };
  return helper({ uses }, (parts, x: number) => {
    const { SQRT_HALF_WORD, EXPONENT_SHIFT } = parts;
    const offset = (parts.topWord(x) - SQRT_HALF_WORD) | 0;
    const m = parts.withTopWord(x, (offset & ((1 << EXPONENT_SHIFT) - 1)) + SQRT_HALF_WORD);
    return { e: parts.float(offset >> EXPONENT_SHIFT), m };
  });
}

/**
 * The same for any `x`. Where its logarithm is infinite or NaN, so is `e`, and `m` is still in range: callers need
 * no cases of their own.
 */
export function decomposition(format: Format): Decomposition {
  const { EXPONENT_SHIFT, BIAS, PRECISION } = format;
  const uses = {
    ...format,
    ofNormal: normalDecomposition(format),
    UNIT: 1 << EXPONENT_SHIFT,
    NORMAL_WORDS: (2 * BIAS) << EXPONENT_SHIFT,
    BOOST: powerOfTwo(PRECISION),
  };
  return helper({ uses }, (parts, x: number) => {
    let { e, m } = parts.ofNormal(x);
    if ((parts.topWord(x) - parts.UNIT) >>> 0 >= parts.NORMAL_WORDS) {
      const boosted = parts.ofNormal(x * parts.BOOST);
      const subnormal = boosted.e - parts.PRECISION;
      e = x < 0 ? NaN : x === 0 ? -Infinity : x < 1 ? subnormal : x;
      m = boosted.m;
    }
    return { e, m };
  });
}

/** `log(1 + f) - f`. In f64 a division is cheaper than the twenty terms that would replace it. */
function logRemainder({ type }: Format): Unary {
  if (type === 'f32') {
    return helper({ uses: { series: polynomial(LOG.f32) } }, ({ series }, f: number) => f * f * series(f));
  }
  return helper({ uses: { series: polynomial([1 / 12, ...ATANH.f64]) } }, ({ series }, f: number) => {
    const half = 0.5 * f;
    const s = f / (1 + half);
    const z = s * s;
    return s * (z * series(z) - half);
  });
}

export function log(format: Format): Unary {
  const [LN2_HEAD, LN2_TAIL] = LN2[format.type];
  const uses = { decompose: decomposition(format), remainder: logRemainder(format), LN2_HEAD, LN2_TAIL };
  // The nearest f32 to ln 2 happens to be close enough to serve alone.
  if (format.type === 'f32') {
    return helper({ uses }, ({ decompose, remainder }, x: number) => {
      const { e, m } = decompose(x);
      return e * Math.LN2 + (remainder(m - 1) + (m - 1));
    });
  }
  return helper({ uses }, ({ decompose, remainder, LN2_HEAD, LN2_TAIL }, x: number) => {
    const { e, m } = decompose(x);
    return e * LN2_HEAD + (e * LN2_TAIL + remainder(m - 1) + (m - 1));
  });
}

/** `log(m)` in another base, given that base's logarithm of Euler's number in two pieces. */
function rebased(format: Format, [HEAD, TAIL]: readonly [number, number]): Unary {
  const uses = { head: format.head, remainder: logRemainder(format), HEAD, TAIL };
  return helper({ uses }, ({ head, remainder, HEAD, TAIL }, m: number) => {
    const f = m - 1;
    const fHead = head(f);
    return fHead * HEAD + (fHead * TAIL + (remainder(f) + (f - fHead)) * (HEAD + TAIL));
  });
}

export function log2(format: Format): Unary {
  const uses = { decompose: decomposition(format), near: rebased(format, LOG2_E[format.type]) };
  return helper({ uses }, ({ decompose, near }, x: number) => {
    const { e, m } = decompose(x);
    return e + near(m);
  });
}

export function log10(format: Format): Unary {
  const [HEAD, TAIL] = LOG10_2[format.type];
  const uses = { decompose: decomposition(format), near: rebased(format, LOG10_E[format.type]), HEAD, TAIL };
  return helper({ uses }, ({ decompose, near, HEAD, TAIL }, x: number) => {
    const { e, m } = decompose(x);
    return e * HEAD + (e * TAIL + near(m));
  });
}

/** `log(2ᵏ (1 + x))`. */
function scaledLog1p(format: Format): Binary {
  const [HEAD, TAIL] = LN2[format.type];
  const uses = { decompose: decomposition(format), remainder: logRemainder(format), HEAD, TAIL };
  return helper({ uses }, ({ decompose, remainder, HEAD, TAIL }, x: number, k: number) => {
    const sum = 1 + x;
    const { e, m } = decompose(sum);
    const lost = (x - (sum - 1)) / sum;
    // `lost` is NaN where the sum is 0 or infinite.
    const small = (e + k) * TAIL + (Math.abs(lost) < 1 ? lost : 0);
    return (e + k) * HEAD + (remainder(m - 1) + small + (m - 1));
  });
}

export function log1p(format: Format): Unary {
  return helper({ uses: { scaled: scaledLog1p(format) } }, ({ scaled }, x: number) => {
    const y = scaled(x, 0);
    return x === 0 ? x : y;
  });
}

/** Past `HUGE`, adding 1 changes nothing, and squaring might overflow. */
function inverseHyperbolicParts(format: Format): Format & { scaled: Binary; HUGE: number } {
  return { ...format, scaled: scaledLog1p(format), HUGE: powerOfTwo(format.PRECISION + 2) };
}

export function asinh(format: Format): Unary {
  const uses = inverseHyperbolicParts(format);
  return helper({ uses }, ({ scaled, float, flipSign, topWord, HUGE }, x: number) => {
    const a = Math.abs(x);
    const modest = a + (a * a) / (1 + Math.sqrt(a * a + 1));
    return flipSign(scaled(a > HUGE ? a : modest, float(a > HUGE ? 1 : 0)), topWord(x));
  });
}

export function acosh(format: Format): Unary {
  return helper({ uses: inverseHyperbolicParts(format) }, ({ scaled, float, HUGE }, x: number) => {
    const t = x - 1;
    const modest = t + Math.sqrt(t * t + (t + t));
    const y = scaled(x > HUGE ? x : modest, float(x > HUGE ? 1 : 0));
    return x < 1 ? NaN : y;
  });
}

export function atanh(format: Format): Unary {
  return helper({ uses: inverseHyperbolicParts(format) }, ({ scaled, flipSign, topWord }, x: number) => {
    const a = Math.abs(x);
    const ratio = (a + a) / (1 - a);
    // The second form hides the rounding of `1 - a`, which is exact from one half up.
    const refined = a * ratio + (a + a);
    return flipSign(0.5 * scaled(a < 0.5 ? refined : ratio, 0), topWord(x));
  });
}
