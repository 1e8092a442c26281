import { ELEMENTS, type ElementType } from '../../ir/elements.js';
import type { Constant, ScalarType } from '../../ir/nodes.js';

/** What a number can be. An i32 is read as signed. */
export interface Range {
  readonly low: number;
  readonly high: number;
  /** Those of the flags below that it may be. */
  readonly may: number;
}

/** Without this, zero is ruled out even where it lies between the bounds. */
export const ZERO = 1;
export const NEGATIVE_ZERO = 2;
export const FRACTION = 4;
export const NAN = 8;

export const INT_MIN: number = -(2 ** 31);
export const INT_MAX: number = 2 ** 31 - 1;
export const UINT_MAX: number = 2 ** 32 - 1;
/** A double holds every whole number up to this size. */
export const EXACT_MAX: number = 2 ** 53;

export const ANY: Range = { low: INT_MIN, high: INT_MAX, may: ZERO };
export const NON_NEGATIVE: Range = { low: 0, high: INT_MAX, may: ZERO };
export const ANY_FLOAT: Range = {
  low: -Infinity,
  high: Infinity,
  may: ZERO | NEGATIVE_ZERO | FRACTION | NAN,
};

/** Tightens the bounds and the flags by each other. */
export function range(low: number, high: number, may: number = ZERO): Range {
  if (!(may & FRACTION)) {
    low = Math.ceil(low);
    high = Math.max(Math.floor(high), low);
    if (!(may & ZERO) && low < high) [low, high] = [low || 1, high || -1];
  }
  const hasZero = may & ZERO && low <= 0 && high >= 0;
  return { low: low + 0, high: high + 0, may: hasZero ? may : may & ~(ZERO | NEGATIVE_ZERO) };
}

/** For an i32. Bounds past it mean that the value may wrap to anything. */
export function between(low: number, high: number): Range {
  return low < INT_MIN || high > INT_MAX ? ANY : range(low, high);
}

export function anyOf(type: ScalarType): Range {
  return type === 'i32' ? ANY : ANY_FLOAT;
}

export function constantRange({ value }: Pick<Constant, 'value'>): Range {
  if (Number.isNaN(value)) return range(0, 0, ZERO | NAN);
  if (value === 0) return range(0, 0, 1 / value < 0 ? ZERO | NEGATIVE_ZERO : ZERO);
  return { low: value, high: value, may: value % 1 ? FRACTION : 0 };
}

/** For an element that loads as an i32. */
export function elementRange(element: ElementType): Range {
  const { integer } = ELEMENTS[element];
  return integer ? between(integer.least, integer.limit - 1) : ANY;
}

export function union(a: Range, b: Range): Range {
  return { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high), may: a.may | b.may };
}

/** If they share no number, the place is never reached, and the end of `b` that is nearest to `a` will do. */
export function intersection(a: Range, b: Range): Range {
  const low = Math.min(Math.max(a.low, b.low), b.high);
  return range(low, Math.max(Math.min(a.high, b.high), low), a.may & b.may);
}

/** For a function that is extreme where its operands are. A corner that is NaN stands beside corners that are 0 or infinite. */
export function corners(
  a: Range,
  b: Range,
  combine: (x: number, y: number) => number,
  may: number = ZERO,
): Range {
  const p = combine(a.low, b.low) || 0;
  const q = combine(a.low, b.high) || 0;
  const r = combine(a.high, b.low) || 0;
  const s = combine(a.high, b.high) || 0;
  return range(Math.min(p, q, r, s), Math.max(p, q, r, s), may);
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.low <= inner.low && inner.high <= outer.high && !(inner.may & ~outer.may);
}

export function magnitude({ low, high }: Range): number {
  return Math.max(-low, high);
}

/** Whether it is a whole number from `low` to `high`, and so not NaN. */
export function isWholeWithin(known: Range, low: number, high: number): boolean {
  return known.low >= low && known.high <= high && !(known.may & (FRACTION | NAN));
}
