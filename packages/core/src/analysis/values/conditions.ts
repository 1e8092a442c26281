/** What the answer to a condition says about numbers. */
import type { Operation, Value } from '../../ir/nodes.js';
import type { OpName } from '../../ir/ops.js';
import { isConstant } from '../../ir/values.js';
import type { DefinitionOf } from './definitions.js';
import {
  ANY_FLOAT,
  EXACT_MAX,
  FRACTION,
  intersection,
  isWholeWithin,
  NAN,
  NEGATIVE_ZERO,
  range,
  UINT_MAX,
  ZERO,
  type Range,
} from './range.js';

/** A comparison, and its answer. */
export interface Fact {
  readonly test: Pick<Operation, 'op' | 'args'>;
  readonly truth: boolean;
}

/** `lesser + gap <= greater` for whole numbers, unless one is NaN. */
export interface Order {
  readonly lesser: Value;
  readonly greater: Value;
  readonly gap: 0 | 1;
  readonly isUnsigned: boolean;
}

/** How many parts of a tree of `and`, `or`, `not` and `if` are followed. */
const MAX_PARTS = 48;

/** The comparisons whose answers follow from that of `condition`. */
export function factsOf(definitionOf: DefinitionOf, condition: Value, answer: boolean): Fact[] {
  const facts: Fact[] = [];
  const parts: [Value, boolean][] = [[condition, answer]];
  for (let next = 0; next < Math.min(parts.length, MAX_PARTS); next++) {
    const [value, truth] = parts[next]!;
    const test = definitionOf(value);
    if (test?.kind === 'if') {
      // This is how `&&` and `||` arrive: only one arm can have given the answer.
      const index = test.results.findIndex((result) => result === value);
      const a = test.whenTrue.yields[index]!;
      const b = test.whenFalse.yields[index]!;
      if (isConstant(b, truth ? 0 : 1)) parts.push([test.condition, true], [a, truth]);
      else if (isConstant(a, truth ? 0 : 1)) parts.push([test.condition, false], [b, truth]);
    } else if (test?.kind === 'op') {
      if (test.args[0]!.type !== 'bool') facts.push({ test, truth });
      else if (test.op === 'not') parts.push([test.args[0]!, !truth]);
      else if (test.op === 'usually' && truth) parts.push([test.args[0]!, true]);
      else if (test.op === (truth ? 'and' : 'or')) for (const arg of test.args) parts.push([arg, truth]);
    }
  }
  return facts;
}

export function orderOf({ test: { op, args }, truth }: Fact): Order | undefined {
  const isStrict = op === 'lt' || op === 'ltU';
  if (!isStrict && op !== 'le' && op !== 'leU') return undefined;
  return {
    lesser: args[truth ? 0 : 1]!,
    greater: args[truth ? 1 : 0]!,
    gap: isStrict === truth ? 1 : 0,
    isUnsigned: op === 'ltU' || op === 'leU',
  };
}

const NUMBERS = ANY_FLOAT.may & ~NAN;

/** The bound on a number in `own` that lies below one in `other`. */
function boundBelow(own: Range, { high }: Range, gap: 0 | 1): number {
  return gap && !(own.may & FRACTION) ? Math.ceil(high) - 1 : high;
}

function mirrored({ low, high, may }: Range): Range {
  return { low: -high, high: -low, may };
}

function ordered(lesser: Range, greater: Range, gap: 0 | 1, truth: boolean): [Range, Range] {
  // A test that fails may have failed on a NaN, and then says nothing of its other operand.
  const within = (own: Range, other: Range, low: number, high: number): Range => {
    if (!truth && other.may & NAN) return own;
    const excludesZero = gap && (own === lesser ? other.high <= 0 : other.low >= 0) && own !== other;
    const may = (truth ? NUMBERS : ANY_FLOAT.may) & ~(excludesZero ? ZERO : 0);
    return intersection(own, { low, high, may });
  };
  return [
    within(lesser, greater, -Infinity, boundBelow(lesser, greater, gap)),
    within(greater, lesser, -boundBelow(greater, mirrored(lesser), gap), Infinity),
  ];
}

function unlike(own: Range, other: Range): Range {
  if (other.low !== other.high || other.may & NAN || own.low === own.high) return own;
  const step = own.may & FRACTION || Math.abs(other.low) === Infinity ? 0 : 1;
  return range(
    own.low + (own.low === other.low ? step : 0),
    own.high - (own.high === other.low ? step : 0),
    other.low === 0 ? own.may & ~ZERO : own.may,
  );
}

function like(own: Range, other: Range): Range {
  // Whether it has a fraction is left as it is, since that decides how its products wrap.
  return intersection(own, { ...other, may: (other.may | NEGATIVE_ZERO | FRACTION) & ~NAN });
}

/** The ranges of a comparison's operands, given its answer. */
export function refine(fact: Fact, a: Range, b: Range): readonly [Range, Range] {
  const { test, truth } = fact;
  if (test.op === 'isTruthy')
    return [intersection(a, truth ? { ...ANY_FLOAT, may: FRACTION } : { ...ANY_FLOAT, low: 0, high: 0 }), b];
  if (test.op === 'isSmall')
    return [truth ? intersection(a, { low: -b.high, high: b.high - 1, may: NUMBERS & ~FRACTION }) : a, b];
  if (test.op === 'eq' || test.op === 'ne')
    return (test.op === 'eq') === truth ? [like(a, b), like(b, a)] : [unlike(a, b), unlike(b, a)];
  const order = orderOf(fact);
  if (!order) return [a, b];
  const [lesser, greater] = truth ? [a, b] : [b, a];
  if (order.isUnsigned && greater.low < 0) return [a, b];
  const natural = order.isUnsigned ? intersection(lesser, range(0, Infinity)) : lesser;
  const [below, above] = ordered(natural, greater, order.gap, truth);
  return truth ? [below, above] : [above, below];
}

/** The answer of a comparison of integers, where their ranges settle it. */
export function settledComparison(op: OpName, a: Range, b: Range): boolean | undefined {
  if ((op === 'ltU' || op === 'leU') && (a.low < 0 || b.low < 0)) return undefined;
  if (op === 'lt' || op === 'ltU') return a.high < b.low ? true : a.low >= b.high ? false : undefined;
  if (op === 'le' || op === 'leU') return a.high <= b.low ? true : a.low > b.high ? false : undefined;
  return a.high < b.low || b.high < a.low ? op === 'ne' : undefined;
}

/** What bounds on a float say of one of the operands that it was computed from, as `i + 4 <= n` does of `i`. */
export function operandBounds(
  { op, args, result }: Operation,
  index: number,
  known: Range,
  operands: readonly Range[],
): Range | undefined {
  const may = ANY_FLOAT.may & (known.may | ~NAN);
  if (op === 'abs') return { low: -known.high, high: known.high, may: may & (known.may | ~ZERO) };
  const other = operands[1 - index];
  if (result.type !== 'f64' || !other || operands[index]!.may & FRACTION) return undefined;
  // Nothing is rounded this far in.
  const low = Math.abs(known.low) < EXACT_MAX / 2 ? known.low : -Infinity;
  const high = Math.abs(known.high) < EXACT_MAX / 2 ? known.high : Infinity;
  if (op === 'product' && args[0] === args[1])
    return { low: -Math.sqrt(Math.max(high, 0)), high: Math.sqrt(Math.max(high, 0)), may };
  if (!isWholeWithin(other, -UINT_MAX, UINT_MAX)) return undefined;
  if (op === 'add') return { low: low - other.high, high: high - other.low, may };
  if (op === 'sub' && index === 0) return { low: low + other.low, high: high + other.high, may };
  if (op === 'sub') return { low: other.low - high, high: other.high - low, may };
  if (op !== 'product' || other.low < 1) return undefined;
  return {
    low: Math.min(low / other.low, low / other.high),
    high: Math.max(high / other.low, high / other.high),
    may,
  };
}
