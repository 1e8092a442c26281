/** Ranges of floats. Rounding keeps order, so a bound that is computed in doubles holds for doubles. */
import type { OpName } from '../../ir/ops.js';
import {
  ANY_FLOAT,
  corners,
  EXACT_MAX,
  FRACTION,
  magnitude,
  NAN,
  NEGATIVE_ZERO,
  range,
  union,
  ZERO,
  type Range,
} from './range.js';

/** `isTwice` says that the first two operands are one value. */
type Transfer = (a: Range, b: Range, c: Range, isTwice: boolean) => Range;
type Transfers = Partial<Record<OpName, Transfer>>;

/** More than the error of a product that is fused, or of a function of the library. */
const SLACK = 2 ** -48;

function flag(bit: number, holds: boolean | number): number {
  return holds ? bit : 0;
}

function mayBeNegative({ low, may }: Range): boolean {
  return low < 0 || (may & NEGATIVE_ZERO) !== 0;
}

function mayBeInfinite(a: Range): boolean {
  return magnitude(a) === Infinity;
}

function loosened({ low, high, may }: Range): Range {
  return range(low * (1 - Math.sign(low) * SLACK), high * (1 + Math.sign(high) * SLACK), may);
}

function negated(a: Range): Range {
  return range(-a.high, -a.low, a.may | flag(NEGATIVE_ZERO, a.may & ZERO));
}

function absolute(a: Range): Range {
  return range(Math.max(a.low, -a.high, 0), magnitude(a), a.may & ~NEGATIVE_ZERO);
}

function sum(a: Range, b: Range, zeroSign: number): Range {
  const cancels =
    (a.high === Infinity && b.low === -Infinity) || (a.low === -Infinity && b.high === Infinity);
  const low = a.low + b.low;
  const high = a.high + b.high;
  return range(
    Number.isNaN(low) ? -Infinity : low,
    Number.isNaN(high) ? Infinity : high,
    ZERO | zeroSign | ((a.may | b.may) & (FRACTION | NAN)) | flag(NAN, cancels),
  );
}

function product(a: Range, b: Range, _: Range, isTwice: boolean): Range {
  if (isTwice && mayBeNegative(a)) return product(absolute(a), absolute(a), a, true);
  const either = a.may | b.may;
  const underflows = a.may & b.may & FRACTION;
  const signed = (x: Range, y: Range): number =>
    flag(NEGATIVE_ZERO, (x.may & ZERO || underflows) && mayBeNegative(y)) |
    flag(NAN, x.may & ZERO && mayBeInfinite(y));
  return corners(a, b, (x, y) => x * y, either | flag(ZERO, underflows) | signed(a, b) | signed(b, a));
}

function quotient(a: Range, b: Range): Range {
  const isUndefined = a.may & b.may & ZERO || (mayBeInfinite(a) && mayBeInfinite(b));
  const vanishes = a.may & FRACTION || mayBeInfinite(b);
  const isSigned = mayBeNegative(b) || (vanishes ? mayBeNegative(a) : a.may & NEGATIVE_ZERO);
  const may =
    FRACTION |
    (a.may & (ZERO | NAN)) |
    (b.may & NAN) |
    flag(NAN, isUndefined) |
    flag(ZERO, vanishes) |
    flag(NEGATIVE_ZERO, isSigned);
  if (b.low > 0 || b.high < 0) return corners(a, b, (x, y) => x / y, may);
  const size = b.may & (ZERO | FRACTION) ? Infinity : magnitude(a);
  return range(mayBeNegative(a) || mayBeNegative(b) ? -size : 0, size, may);
}

function remainder(a: Range, b: Range): Range {
  const traits = (a.may | b.may) & (FRACTION | NAN);
  const largest = Math.max(magnitude(b) - (traits & FRACTION ? 0 : 1), 0);
  return range(
    Math.max(Math.min(a.low, 0), -largest),
    Math.min(Math.max(a.high, 0), largest),
    ZERO | traits | flag(NEGATIVE_ZERO, mayBeNegative(a)) | flag(NAN, b.may & ZERO || mayBeInfinite(a)),
  );
}

/** Of whole numbers. */
function power(a: Range, b: Range): Range {
  if ((a.may | b.may) & (FRACTION | NAN) || mayBeInfinite(b)) return ANY_FLOAT;
  const highest = Math.max(magnitude(a), 1) ** Math.max(b.high, 0);
  const size = b.low < 0 && a.may & ZERO ? Infinity : highest * (highest < EXACT_MAX ? 1 + SLACK : 2);
  const may = flag(ZERO | FRACTION, b.low < 0) | (a.may & ZERO) | flag(NEGATIVE_ZERO, mayBeNegative(a));
  return range(mayBeNegative(a) ? -size : 0, size, may);
}

function rounding(round: (value: number) => number): Transfer {
  return (a) => {
    if (!(a.may & FRACTION)) return a;
    const isSigned = a.low < 0 && round(-Number.MIN_VALUE) === 0;
    return range(round(a.low), round(a.high), ZERO | (a.may & ~FRACTION) | flag(NEGATIVE_ZERO, isSigned));
  };
}

/** For a function that rises, and that has no value below 0. */
function rising(apply: (value: number) => number): Transfer {
  return (a) => {
    const may = a.may | ZERO | FRACTION | flag(NAN, a.low < 0);
    return loosened(range(apply(Math.max(a.low, 0)), apply(Math.max(a.high, 0)), may));
  };
}

/** These round nothing, so they hold for f32 too. */
export const EXACT_FLOAT_TRANSFERS: Transfers = {
  neg: negated,
  abs: absolute,
  min: (a, b) => range(Math.min(a.low, b.low), Math.min(a.high, b.high), a.may | b.may),
  max: (a, b) => range(Math.max(a.low, b.low), Math.max(a.high, b.high), a.may | b.may),
  select: (_, a, b) => union(a, b),
  rounded: (a) => a,
  floor: rounding(Math.floor),
  ceil: rounding(Math.ceil),
  trunc: rounding(Math.trunc),
  round: rounding(Math.round),
  sign: (a) => range(Math.sign(a.low), Math.sign(a.high), a.may & ~FRACTION),
};

export const DOUBLE_TRANSFERS: Transfers = {
  add: (a, b) => sum(a, b, a.may & b.may & NEGATIVE_ZERO),
  sub: (a, b) => sum(a, negated(b), flag(NEGATIVE_ZERO, a.may & NEGATIVE_ZERO && b.may & ZERO)),
  product,
  mul: (a, b, c, isTwice) => {
    const { low, high, may } = product(a, b, c, isTwice);
    return loosened({ low, high, may: may | FRACTION });
  },
  div: quotient,
  mod: remainder,
  power,
  sqrt: rising(Math.sqrt),
  log2: rising(Math.log2),
  log10: rising(Math.log10),
};
