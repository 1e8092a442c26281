/** The range of each operation's result, from those of its operands. */
import type { Operation } from '../../ir/nodes.js';
import type { OpName } from '../../ir/ops.js';
import { DOUBLE_TRANSFERS, EXACT_FLOAT_TRANSFERS } from './float-transfers.js';
import {
  ANY,
  ANY_FLOAT,
  between,
  corners,
  INT_MAX,
  INT_MIN,
  magnitude,
  NEGATIVE_ZERO,
  range,
  UINT_MAX,
  union,
  ZERO,
  type Range,
} from './range.js';

type Transfers = Partial<Record<OpName, (a: Range, b: Range, c: Range) => Range>>;

function wrapping(a: Range, b: Range, combine: (x: number, y: number) => number): Range {
  const { low, high } = corners(a, b, combine);
  return between(low, high);
}

function isShiftCount({ low, high }: Range): boolean {
  return low >= 0 && high < 32;
}

function mergedBits(a: Range, b: Range): Range {
  return a.low < 0 || b.low < 0 ? ANY : between(0, 2 ** (32 - Math.clz32(a.high | b.high)) - 1);
}

/** For results that are no greater than either operand, read as unsigned. */
function belowBoth(a: Range, b: Range): Range {
  if (a.low < 0 && b.low < 0) return ANY;
  return between(0, Math.min(a.low < 0 ? INT_MAX : a.high, b.low < 0 ? INT_MAX : b.high));
}

function quotient(a: Range, b: Range): Range {
  if (b.low > 0) return wrapping(a, b, (x, y) => Math.trunc(x / y));
  return b.low === 0 ? union(a, between(0, 0)) : between(-magnitude(a), magnitude(a));
}

/** The range of an i32 that is read as unsigned. */
export function unsignedRange(a: Range): Range {
  if (a.low >= 0) return a;
  return a.high < 0 ? range(a.low >>> 0, a.high >>> 0) : range(0, UINT_MAX);
}

const INTEGER_TRANSFERS: Transfers = {
  add: (a, b) => between(a.low + b.low, a.high + b.high),
  sub: (a, b) => between(a.low - b.high, a.high - b.low),
  mul: (a, b) => wrapping(a, b, (x, y) => x * y),
  div: quotient,
  divU: (a, b) => {
    if (b.low > 0) return quotient(unsignedRange(a), b);
    return a.low >= 0 ? between(0, a.high) : ANY;
  },
  rem: (a, b) => {
    const largest = Math.max(magnitude(b) - 1, 0);
    return between(Math.max(Math.min(a.low, 0), -largest), Math.min(Math.max(a.high, 0), largest));
  },
  remU: (a, b) => belowBoth(a, b.low >= 0 ? between(0, Math.max(b.high - 1, 0)) : ANY),
  neg: (a) => between(-a.high, -a.low),
  abs: (a) => between(0, magnitude(a)),
  min: (a, b) => wrapping(a, b, Math.min),
  max: (a, b) => wrapping(a, b, Math.max),
  minU: belowBoth,
  maxU: union,
  and: belowBoth,
  or: mergedBits,
  xor: mergedBits,
  not: (a) => between(~a.high, ~a.low),
  shl: (a, b) => (isShiftCount(b) ? wrapping(a, b, (x, count) => x * 2 ** count) : ANY),
  shr: (a, b) => wrapping(a, isShiftCount(b) ? b : between(0, 31), (x, count) => x >> count),
  shrU: (a, b) => {
    const [fewest, most] = isShiftCount(b) ? [b.low, b.high] : [0, 31];
    return a.low >= 0 ? between(a.low >> most, a.high >> fewest) : between(0, -1 >>> fewest);
  },
  clz: () => between(0, 32),
  ctz: () => between(0, 32),
  popcount: () => between(0, 32),
  mulHighU: belowBoth,
  select: (_, a, b) => union(a, b),
};

/** NaN gives 0. */
function truncated(a: Range, least: number, most: number): Range {
  const clamp = (bound: number): number => Math.min(Math.max(Math.trunc(bound), least), most);
  return between(clamp(Math.min(a.low, 0)), clamp(Math.max(a.high, 0)));
}

const CONVERSIONS: Transfers = {
  toInt: (a) => truncated(a, INT_MIN, INT_MAX),
  toIntU: (a) => (a.high <= INT_MAX ? truncated(a, 0, INT_MAX) : ANY),
  wrapToInt: (a) => truncated(a, -Infinity, Infinity),
};

/** `operands` has a range for each of `args`. That of a bool is not read. */
export function operationRange(
  { op, args }: Pick<Operation, 'op' | 'args'>,
  type: Operation['result']['type'],
  { 0: a = ANY, 1: b = ANY, 2: c = ANY }: readonly Range[],
): Range {
  if (type === 'i32') return (INTEGER_TRANSFERS[op] ?? CONVERSIONS[op])?.(a, b, c) ?? ANY;
  if (op === 'toFloat' || op === 'toFloatU') {
    const exact = op === 'toFloat' ? a : unsignedRange(a);
    if (type === 'f64') return exact;
    // A small fraction may become zero.
    const may = args[0]!.type === 'f64' ? exact.may | ZERO | NEGATIVE_ZERO : exact.may;
    return range(Math.fround(exact.low), Math.fround(exact.high), may);
  }
  // Sums and products of f32 are left open: targets round them in different ways.
  const transfer = EXACT_FLOAT_TRANSFERS[op] ?? (type === 'f64' ? DOUBLE_TRANSFERS[op] : undefined);
  return transfer?.(a, b, c, args[0] === args[1]) ?? ANY_FLOAT;
}
