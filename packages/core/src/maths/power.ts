import { powerOfTwo } from '../ir/power-of-two.js';
import { helper, type Helper } from '../language/helper.js';
import { ATANH, CBRT } from './constants.js';
import { exponentialParts } from './exponential.js';
import { polynomial, type Binary, type Format, type Unary } from './format.js';
import { decomposition } from './logarithm.js';

/** `log(2ᵉ m)` as a head and a tail, together some ten bits more precise than one float. */
function preciseLog(format: Format): Helper<(e: number, m: number) => { high: number; low: number }> {
  const uses = { ...exponentialParts(format), series: polynomial(ATANH[format.type]) };
  return helper({ uses }, ({ head, series, LN2_HEAD, LN2_TAIL }, e: number, m: number) => {
    // log(m) = 2 atanh(s / 2) + rest, where s is short enough for exact products.
    const f = m - 1;
    const half = 0.5 * f;
    const mean = 1 + half;
    const s = head(f / mean);
    const halfHead = head(half);
    const rest = (f - s - s * halfHead - s * (half - halfHead)) / (mean - 0.5 * s * half);
    const z = s * s;
    const twelfth = head(z * (1 / 12));
    const small = s * (z * z * series(z) + (z - 12 * twelfth) * (1 / 12)) + rest;
    const high = head(s * twelfth + (e * LN2_HEAD + s));
    return { high, low: e * LN2_HEAD - high + s + s * twelfth + (e * LN2_TAIL + small) };
  });
}

/** Before its last rounding the error is below half a unit, so an answer that a float can hold is exact. */
export function pow(format: Format): Binary {
  const uses = { ...exponentialParts(format), decompose: decomposition(format), log: preciseLog(format) };
  return helper({ uses }, (parts, x: number, y: number) => {
    const { ROUNDER, LN2_HEAD, LN2_TAIL, NORMAL_LIMIT, WIDE_LIMIT } = parts;
    const { e, m } = parts.decompose(Math.abs(x));
    const { high, low } = parts.log(e, m);
    const yHead = parts.head(y);
    const productTail = y * low + (y - yHead) * high;
    const product = yHead * high + productTail;
    const rounded = product * Math.LOG2E + ROUNDER;
    const n = rounded - ROUNDER;
    const rHead = yHead * high - n * LN2_HEAD;
    const rTail = productTail - n * LN2_TAIL;
    const r = rHead + rTail;
    const linear = 1 + r;
    const power = linear + (r * r * parts.expSeries(r) + (1 - linear + rHead + rTail));
    let result = parts.scaleNormal(power, rounded);
    const ordinary = Math.abs(product) < NORMAL_LIMIT;
    if (!(x > 0 && ordinary)) {
      // This has the sign of the product, and is NaN just where the answer is.
      const direction = y * (e + (m - 1));
      const extreme = direction > 0 ? Infinity : direction < 0 ? 0 : direction;
      const scaled = parts.scaleWide(power, rounded);
      const size = Math.abs(product) < WIDE_LIMIT ? scaled : extreme;
      const signed = parts.flipSign(size, parts.topWord(x));
      const whole = Math.floor(y) === y;
      const even = Math.floor(0.5 * y) === 0.5 * y;
      const negative = x < 0;
      const finite = x > -Infinity;
      result = whole ? (even ? size : signed) : negative && finite ? NaN : size;
      result = y === 0 ? 1 : result;
    }
    return result;
  });
}

/** Short forms for the exponents that programs write as literals. */
export function powOfConstant(exponent: number): Unary | undefined {
  switch (exponent) {
    case -1:
      return helper({}, (_, x: number) => 1 / x);
    case 1:
      return helper({}, (_, x: number) => x);
    case 2:
      return helper({}, (_, x: number) => x * x);
    case 3:
      return helper({}, (_, x: number) => x * x * x);
    case 4:
      return helper({}, (_, x: number) => x * x * (x * x));
    case 0.5:
      return helper({}, (_, x: number) => (x === -Infinity ? Infinity : Math.abs(Math.sqrt(x))));
    case -0.5:
      // A GPU's compiler drops the `abs` of a square root, which would leave -Infinity for -0.
      return helper({}, (_, x: number) => (x === -Infinity ? 0 : x === 0 ? Infinity : 1 / Math.sqrt(x)));
    case 1.5:
      return helper({}, (_, x: number) => (x === -Infinity ? Infinity : x * Math.sqrt(x)));
    default:
      return undefined;
  }
}

export function cbrt(format: Format): Unary {
  const uses = { ...format, decompose: decomposition(format), guess: polynomial(CBRT[format.type]) };
  return helper({ uses }, (parts, x: number) => {
    const { e, m } = parts.decompose(Math.abs(x));
    const rounded = e * (1 / 3) + parts.ROUNDER;
    const spare = e - 3 * (rounded - parts.ROUNDER);
    const a = m * parts.twoTo(parts.integerIn(spare + parts.ROUNDER));
    // Two steps of Halley's method. The second starts from a head, whose square is exact.
    const rough = parts.guess(a);
    const cube = rough * rough * rough;
    const close = parts.head((rough * (cube + 2 * a)) / (2 * cube + a));
    const quotient = a / (close * close);
    const root = close + (close * (quotient - close)) / (2 * close + quotient);
    const y = parts.flipSign(root * parts.twoTo(parts.integerIn(rounded)), parts.topWord(x));
    return Math.abs(e) < Infinity ? y : x;
  });
}

export function hypot(format: Format): Binary {
  const uses = {
    float: format.float,
    SMALLEST_SUM: format.MIN_NORMAL * powerOfTwo(format.PRECISION),
    BOOST: powerOfTwo(format.type === 'f32' ? 90 : 600),
  };
  return helper({ uses }, ({ float, SMALLEST_SUM, BOOST }, x: number, y: number) => {
    const sum = x * x + y * y;
    let result = Math.sqrt(sum);
    const large = sum > SMALLEST_SUM;
    const finite = sum < Infinity;
    if (!(large && finite)) {
      const scale = large ? float(1 / BOOST) : float(BOOST);
      const a = x * scale;
      const b = y * scale;
      const scaled = Math.sqrt(a * a + b * b) / scale;
      const xInfinite = Math.abs(x) === Infinity;
      const yInfinite = Math.abs(y) === Infinity;
      result = xInfinite || yInfinite ? Infinity : scaled;
    }
    return result;
  });
}
