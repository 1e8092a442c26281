/** Comparisons go by value, whatever the types. */
import type { Value } from '../ir/nodes.js';
import { constant, FALSE, TRUE } from '../ir/values.js';
import type { Compilation } from './compilation.js';
import { inFloats, toFloat } from './conversions.js';
import type { Emitter } from './emitter.js';
import { distribute } from './flow.js';
import { compareIntegers } from './integers.js';
import {
  asInteger,
  I32,
  integer,
  integerConstant,
  isIntegerLiteral,
  isUnsigned,
  losesIntegerInF32,
  U32,
} from './number-types.js';
import { toNumber } from './operands.js';
import {
  bool,
  isNullish,
  isNumeric,
  isSameTerm,
  type Bool,
  type Float,
  type Integer,
  type Numeric,
  type Single,
  type Term,
} from './terms.js';

export type Relation = 'lt' | 'le' | 'eq';

function holds(relation: Relation, a: number, b: number): Value {
  return { lt: a < b, le: a <= b, eq: a === b }[relation] ? TRUE : FALSE;
}

/** `bound` is no integer of 32 bits, so it never equals one, and `lt` and `le` agree. */
function compareWithBound(
  e: Emitter,
  relation: Relation,
  whole: Integer,
  bound: number,
  wholeFirst: boolean,
): Value {
  const below = Math.floor(bound);
  if (relation === 'eq' || !isIntegerLiteral(below))
    return wholeFirst ? holds(relation, 0, bound) : holds(relation, bound, 0);
  return wholeFirst
    ? compareIntegers(e, 'le', whole, integerConstant(below))
    : compareIntegers(e, 'lt', integerConstant(below), whole);
}

/** The integer is rounded to f32, which can only turn a difference into a tie. Integers then break the tie. */
function compareWithF32(
  e: Emitter,
  relation: Relation,
  whole: Integer,
  { ir }: Float,
  wholeFirst: boolean,
): Value {
  const range = isUnsigned(whole) ? U32 : I32;
  const rounded = toFloat(e, whole, 'f32');
  const other = integer(e.op(range === U32 ? 'toIntU' : 'toInt', ir), range);
  const saturated = e.op('le', constant('f32', range.max + 1), ir);
  const tie = e.op('eq', rounded, ir);
  if (relation === 'eq') return e.and(tie, e.and(compareIntegers(e, 'eq', whole, other), e.not(saturated)));
  if (wholeFirst)
    return e.or(
      e.op('lt', rounded, ir),
      e.and(tie, e.or(compareIntegers(e, relation, whole, other), saturated)),
    );
  return e.or(
    e.op('lt', ir, rounded),
    e.and(tie, e.and(compareIntegers(e, relation, other, whole), e.not(saturated))),
  );
}

export function compareNumbers(e: Emitter, relation: Relation, a: Numeric, b: Numeric): Value {
  if (a.kind === 'literal' && b.kind === 'literal') return holds(relation, a.value, b.value);
  const [first, second] = [asInteger(a), asInteger(b)];
  if (first && second) return compareIntegers(e, relation, first, second);
  const [whole, other] = first ? [first, b] : [second, a];
  if (whole && other.kind === 'literal') return compareWithBound(e, relation, whole, other.value, !!first);
  if (whole && other.kind === 'float' && other.ir.type === 'f32' && losesIntegerInF32(first ? a : b)) {
    return compareWithF32(e, relation, whole, other, !!first);
  }
  return inFloats(e, [a, b], (x, y) => e.op(relation, x, y)).ir;
}

function isNumberLike(term: Term): boolean {
  return (
    isNumeric(term) ||
    term.kind === 'outOfBounds' ||
    (term.kind === 'choice' && term.options.every((option) => isNumberLike(option.term)))
  );
}

function singlesEqual(e: Emitter, a: Single, b: Single, strict: boolean): Value {
  for (const term of [a, b]) if (term.kind === 'unusable') throw e.invalid(term.why);
  if (a.kind === 'bool' && b.kind === 'bool') return e.select(a.ir, b.ir, e.not(b.ir));
  if (strict || isNullish(a) || isNullish(b)) {
    if (isNullish(a) && isNullish(b)) return !strict || a.kind === b.kind ? TRUE : FALSE;
    if (a.kind !== b.kind) return FALSE;
  }
  if (a.kind !== b.kind) return compareNumbers(e, 'eq', toNumber(e, a), toNumber(e, b));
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
