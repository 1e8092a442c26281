/** Comparisons, and the tests for `undefined` and `null`. */
import type { Value } from '../../ir/nodes.js';
import { FALSE, TRUE } from '../../ir/values.js';
import { compareBigs } from '../bigints/arithmetic.js';
import { exact } from '../bigints/widths.js';
import { tested } from '../draft/tested-loads.js';
import type { Compilation } from '../paths/compilation.js';
import { distribute } from '../paths/flow.js';
import { shapeOf } from '../paths/narrowing.js';
import { areIntegers, constantOf, doubleOf } from '../scalars/numbers.js';
import {
  bool,
  isNullish,
  isNumeric,
  isSameTerm,
  mayBeBig,
  optionsOf,
  type Big,
  type Bool,
  type Numeric,
  type Single,
  type Term,
  type Text,
} from '../terms/terms.js';
import { exactNumber, nearestDouble, plainBig } from './bigint-conversions.js';
import { toNumber } from './operands.js';

export type Relation = 'lt' | 'le' | 'eq';

export function compareNumbers(c: Compilation, relation: Relation, a: Numeric, b: Numeric): Value {
  const x = constantOf(c, a);
  const y = constantOf(c, b);
  // A literal with a fraction is first rounded to the type of a float that it meets.
  const mayRound =
    a.kind !== b.kind && [x, y].some((value) => value! % 1 !== 0 && Math.fround(value!) !== value);
  if (x !== undefined && y !== undefined && !mayRound)
    return { lt: x < y, le: x <= y, eq: x === y }[relation] ? TRUE : FALSE;
  const result = c.unfolded(relation, 'bool', doubleOf(c, a), doubleOf(c, b));
  if (areIntegers(a, b)) c.integerTests.add(result);
  return result;
}

/** Rounding keeps order, so the two compare as doubles do, unless the bigint rounds to that very number. */
function compareMixed(
  c: Compilation,
  relation: Relation,
  big: Big,
  number: Numeric,
  isBigFirst: boolean,
): Value {
  const ordered = <T>(a: T, b: T): [T, T] => (isBigFirst ? [a, b] : [b, a]);
  const plain = plainBig(c, number);
  if (plain) return compareBigs(c, relation, ...ordered(big, plain));
  const whole = exact(c, big);
  const nearest = nearestDouble(c, whole);
  const rounded = exactNumber(c, nearest);
  const roughly = compareNumbers(c, relation, ...ordered(rounded, number));
  if (nearest === whole) return roughly;
  const isTie = compareNumbers(c, 'eq', rounded, number);
  return c.select(isTie, compareBigs(c, relation, ...ordered(whole, nearest)), roughly);
}

/** Numbers, bigints and booleans, in any mix. */
export function compareValues(c: Compilation, relation: Relation, a: Term, b: Term): Value {
  if (a.kind === 'choice' && mayBeBig(a))
    return (distribute(c, a, (option) => bool(compareValues(c, relation, option, b))) as Bool).ir;
  if (b.kind === 'choice' && mayBeBig(b))
    return (distribute(c, b, (option) => bool(compareValues(c, relation, a, option))) as Bool).ir;
  if (a.kind === 'bigint')
    return b.kind === 'bigint'
      ? compareBigs(c, relation, a, b)
      : compareMixed(c, relation, a, toNumber(c, b), true);
  if (b.kind === 'bigint') return compareMixed(c, relation, b, toNumber(c, a), false);
  return compareNumbers(c, relation, toNumber(c, a), toNumber(c, b));
}

export function compareTexts(c: Compilation, relation: Relation, a: Text, b: Text): Value {
  const holds = (x: string, y: string): Value => bool({ lt: x < y, le: x <= y, eq: x === y }[relation]).ir;
  const plain = holds(a.value, b.value);
  const [loaded, other] = a.isUndefined ? [a, b] : [b, a];
  const absent = loaded === a ? holds('undefined', b.value) : holds(a.value, 'undefined');
  if (!loaded.isUndefined || absent === plain) return plain;
  if (!'undefined'.startsWith(other.value) && !c.doubtLoads()) return plain;
  return c.select(tested(c, loaded.isUndefined), absent, plain);
}

/** The condition that a term is `undefined`, or either that or `null`. A load out of bounds is `undefined`. */
export function isAbsent(c: Compilation, term: Term, kinds: 'undefined' | 'nullish'): Value {
  return optionsOf(term).reduce<Value>((found, { when, term: option }) => {
    if (option.kind === 'unusable') throw c.invalid(option.why);
    if (option.kind === 'number' || option.kind === 'bigint')
      return c.or(found, c.and(when, tested(c, option.isUndefined)));
    if (option.kind === 'outOfBounds') c.testsItems = true;
    const matches =
      option.kind === 'outOfBounds' ||
      (kinds === 'nullish' ? isNullish(option) : option.kind === 'undefined');
    return matches ? c.or(found, when) : found;
  }, FALSE);
}

function isNumberLike(term: Term): boolean {
  return optionsOf(term).every((option) => isNumeric(option.term) || option.term.kind === 'outOfBounds');
}

function singlesEqual(c: Compilation, a: Single, b: Single, strict: boolean): Value {
  for (const term of [a, b]) if (term.kind === 'unusable') throw c.invalid(term.why);
  if (a.kind === 'bool' && b.kind === 'bool') return c.select(a.ir, b.ir, c.not(b.ir));
  if (a.kind === 'string' && b.kind === 'string') return compareTexts(c, 'eq', a, b);
  if (isNullish(a) || isNullish(b)) {
    const [absent, other] = isNullish(a) ? [a, b] : [b, a];
    const found = isAbsent(c, other, strict ? 'undefined' : 'nullish');
    return strict && absent.kind === 'null' ? bool(other.kind === 'null').ir : found;
  }
  c.pinned.add(shapeOf(a));
  if (a.kind !== b.kind) return strict ? FALSE : compareValues(c, 'eq', a, b);
  if (a.kind === 'bigint') return compareValues(c, 'eq', a, b);
  return isSameTerm(a, b) ? TRUE : FALSE;
}

/** `===`, or `==` unless `strict`. */
export function areEqual(c: Compilation, a: Term, b: Term, strict: boolean): Value {
  if (isNumberLike(a) && isNumberLike(b)) return compareNumbers(c, 'eq', toNumber(c, a), toNumber(c, b));
  if (a.kind === 'choice')
    return (distribute(c, a, (option) => bool(areEqual(c, option, b, strict))) as Bool).ir;
  if (b.kind === 'choice')
    return (distribute(c, b, (option) => bool(areEqual(c, a, option, strict))) as Bool).ir;
  return singlesEqual(c, a, b, strict);
}
