import type { OpName } from '@lanewise/core/compiler';

/** The least and greatest that an integer can be, in any lane, active or not. */
export type Range = readonly [low: number, high: number];

export const INT_MIN: number = -(2 ** 31);
export const INT_MAX: number = 2 ** 31 - 1;
export const ANY_INT: Range = [INT_MIN, INT_MAX];
export const NATURAL: Range = [0, INT_MAX];

/** A result that may have wrapped can be anything. */
export function wrapped(range: Range): Range {
  return range[0] >= INT_MIN && range[1] <= INT_MAX ? range : ANY_INT;
}

function span(...values: number[]): Range {
  return [Math.min(...values), Math.max(...values)];
}

const isNatural = ([low]: Range): boolean => low >= 0;
const isPositive = ([low]: Range): boolean => low > 0;
const isShiftCount = ([low, high]: Range): boolean => low === high && low >= 0 && low < 32;

type Rule = (a: Range, b: Range, c: Range) => Range | false;

const bitwise: Rule = (a, b) => isNatural(a) && isNatural(b) && [0, 2 ** (32 - Math.clz32(a[1] | b[1])) - 1];
const leastNatural: Rule = (a, b) =>
  (isNatural(a) || isNatural(b)) && [0, Math.min(...[a, b].filter(isNatural).map(([, high]) => high))];
const quotient: Rule = (a, b) =>
  isNatural(a) && isPositive(b) && [Math.floor(a[0] / b[1]), Math.floor(a[1] / b[0])];

const RULES: Partial<Record<OpName, Rule>> = {
  add: (a, b) => [a[0] + b[0], a[1] + b[1]],
  sub: (a, b) => [a[0] - b[1], a[1] - b[0]],
  mul: (a, b) => span(a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]),
  neg: (a) => [-a[1], -a[0]],
  abs: (a) => [0, Math.max(-a[0], a[1])],
  min: (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1])],
  max: (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1])],
  minU: leastNatural,
  and: leastNatural,
  or: bitwise,
  xor: bitwise,
  shl: (a, b) => isShiftCount(b) && [a[0] * 2 ** b[0], a[1] * 2 ** b[0]],
  shr: (a, b) => (isShiftCount(b) ? [a[0] >> b[0], a[1] >> b[0]] : span(...a, 0)),
  shrU: (a, b) => isShiftCount(b) && [0, (isNatural(a) ? a[1] : -1) >>> b[0]],
  div: quotient,
  divU: quotient,
  rem: (a, b) => (isNatural(a) ? [0, isPositive(b) ? Math.min(a[1], b[1] - 1) : a[1]] : false),
  remU: (_, b) => isPositive(b) && [0, b[1] - 1],
  clz: () => [0, 32],
  select: (_, a, b) => span(...a, ...b),
};

/** The range of an operation on integers. */
export function resultRange(op: OpName, [a = ANY_INT, b = ANY_INT, c = ANY_INT]: readonly Range[]): Range {
  return wrapped(RULES[op]?.(a, b, c) || ANY_INT);
}

/** The answer of a comparison of integers, where their ranges settle it. */
export function settledComparison(op: OpName, a: Range, b: Range): boolean | undefined {
  if ((op === 'ltU' || op === 'leU') && !(isNatural(a) && isNatural(b))) return undefined;
  if (op === 'lt' || op === 'ltU') return a[1] < b[0] ? true : a[0] >= b[1] ? false : undefined;
  if (op === 'le' || op === 'leU') return a[1] <= b[0] ? true : a[0] > b[1] ? false : undefined;
  return a[1] < b[0] || b[1] < a[0] ? op === 'ne' : undefined;
}
