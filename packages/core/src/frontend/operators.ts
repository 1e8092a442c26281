/** What each operator of JavaScript means for terms. */
import type { BinaryOperator } from 'acorn';
import { constant, FALSE } from '../ir/values.js';
import { areEqual, compareNumbers, type Relation } from './comparisons.js';
import type { Compilation } from './compilation.js';
import { inFloats, reinterpret, wrapToInteger } from './conversions.js';
import type { Emitter } from './emitter.js';
import { distribute } from './flow.js';
import { bitwiseRange, integerArithmetic, negateInteger, remainder, type BitwiseOp } from './integers.js';
import { exactInteger, keepExact, mayRoundInteger } from './merged-integers.js';
import { asInteger, I32, integer } from './number-types.js';
import { toNumber, withEachNumber } from './operands.js';
import {
  bool,
  isNumeric,
  literal,
  type Bool,
  type Integer,
  type Numeric,
  type Single,
  type Term,
} from './terms.js';

type Binary = (c: Compilation, a: Term, b: Term) => Term;
type Fold = (a: number, b: number) => number;

function numeric(fold: Fold, compute: (e: Emitter, a: Numeric, b: Numeric) => Numeric): Binary {
  return (c, left, right) => {
    const [a, b] = [toNumber(c, left), toNumber(c, right)];
    return a.kind === 'literal' && b.kind === 'literal' ? literal(fold(a.value, b.value)) : compute(c, a, b);
  };
}

function arithmetic(
  op: 'add' | 'sub' | 'mul' | 'div' | 'mod',
  fold: Fold,
  onIntegers: (e: Emitter, a: Integer, b: Integer) => Numeric,
): Binary {
  return numeric(fold, (e, a, b) => {
    const [first, second] = [asInteger(a), asInteger(b)];
    return first && second ? onIntegers(e, first, second) : inFloats(e, [a, b], (x, y) => e.op(op, x, y));
  });
}

function wrapping(op: 'add' | 'sub' | 'mul', fold: Fold): Binary {
  return arithmetic(op, fold, (e, a, b) => integerArithmetic(e, op, a, b));
}

/** These exponents need no logarithm, and give JavaScript's answers for zeros, infinities and NaN. */
function power(e: Emitter, base: Numeric, exponent: Numeric): Numeric {
  const count = exponent.kind === 'literal' ? exponent.value : undefined;
  return inFloats(e, [base, exponent], (x, y) => {
    if (count === 0 || count === 1) return count ? x : constant(x.type, 1);
    if (count === -1) return e.op('div', constant(x.type, 1), x);
    if (count !== 2 && count !== 3 && count !== 4) return e.op('pow', x, y);
    const square = e.op('mul', x, x);
    return count === 2 ? square : e.op('mul', square, count === 3 ? x : square);
  });
}

/** A literal stays one, so that expressions of literals go on folding in double precision. */
export function toBits(c: Compilation, term: Term): Numeric {
  if (term.kind === 'choice')
    return toNumber(
      c,
      withEachNumber(c, term, (number) => reinterpret(c, wrapToInteger(c, number), 'i32')),
    );
  const number = toNumber(c, term);
  return number.kind === 'literal' ? number : wrapToInteger(c, number);
}

function bitwise(op: BitwiseOp, fold: Fold): Binary {
  const apply = numeric(fold, (e, left, right) => {
    const [a, b] = [wrapToInteger(e, left), wrapToInteger(e, right)];
    const isZero = ({ min, max }: Integer): boolean => min === 0 && max === 0;
    if (op !== 'and' && isZero(b)) return reinterpret(e, a, op === 'shrU' ? 'u32' : 'i32');
    if (op === 'or' && isZero(a)) return reinterpret(e, b, 'i32');
    return integer(e.op(op, a.ir, b.ir), bitwiseRange(op, a, b));
  });
  return (c, a, b) => apply(c, toBits(c, a), toBits(c, b));
}

function ordering(relation: Relation, swapped: boolean): Binary {
  return (c, left, right) => {
    // Minifiers write `typeof x === 'undefined'` as `typeof x > 'u'`.
    if (left.kind === 'choice' && right.kind === 'string')
      return distribute(c, left, (option) => ordering(relation, swapped)(c, option, right));
    if (left.kind === 'string' && right.kind === 'choice')
      return ordering(relation, !swapped)(c, right, left);
    if (left.kind === 'string' && right.kind === 'string') {
      const [a, b] = swapped ? [right.value, left.value] : [left.value, right.value];
      return bool(relation === 'lt' ? a < b : a <= b);
    }
    const [a, b] = [toNumber(c, left), toNumber(c, right)];
    return bool(swapped ? compareNumbers(c, relation, b, a) : compareNumbers(c, relation, a, b));
  };
}

function refused(message: string): Binary {
  return (c) => {
    throw c.invalid(message);
  };
}

const BINARY: Readonly<Record<BinaryOperator, Binary>> = {
  '+': wrapping('add', (a, b) => a + b),
  '-': wrapping('sub', (a, b) => a - b),
  '*': wrapping('mul', (a, b) => a * b),
  '/': arithmetic(
    'div',
    (a, b) => a / b,
    (_, dividend, divisor) => ({ kind: 'quotient', dividend, divisor }),
  ),
  '%': arithmetic('mod', (a, b) => a % b, remainder),
  '**': numeric((a, b) => a ** b, power),
  '&': bitwise('and', (a, b) => a & b),
  '|': bitwise('or', (a, b) => a | b),
  '^': bitwise('xor', (a, b) => a ^ b),
  '<<': bitwise('shl', (a, b) => a << b),
  '>>': bitwise('shr', (a, b) => a >> b),
  '>>>': bitwise('shrU', (a, b) => a >>> b),
  '<': ordering('lt', false),
  '<=': ordering('le', false),
  '>': ordering('lt', true),
  '>=': ordering('le', true),
  '==': (c, a, b) => bool(areEqual(c, a, b, false)),
  '===': (c, a, b) => bool(areEqual(c, a, b, true)),
  '!=': (c, a, b) => bool(c.not(areEqual(c, a, b, false))),
  '!==': (c, a, b) => bool(c.not(areEqual(c, a, b, true))),
  in: refused('A kernel cannot use `in`. Compare an index with `length`, or a field with undefined.'),
  instanceof: refused(
    'A kernel cannot use `instanceof`. Pass a type or a flag through `uses`, and compare that.',
  ),
};

export function applyBinary(c: Compilation, operator: BinaryOperator, a: Term, b: Term): Term {
  // A minifier makes `-a / b` of `-(a / b)`, where `-a` alone might wrap or lose the sign of zero.
  const negated = '*/%'.includes(operator) && c.negations.get(a);
  if (negated) return negate(c, applyBinary(c, operator, negated, b));
  const byValue = (term: Term): Term => (term.kind === 'choice' ? { ...term, byValue: true } : term);
  if (a.kind === 'choice' && a.byValue)
    return byValue(distribute(c, a, (option) => applyBinary(c, operator, option, b)));
  if (b.kind === 'choice' && b.byValue)
    return byValue(distribute(c, b, (option) => applyBinary(c, operator, a, option)));
  const result = BINARY[operator](c, a, b);
  if (!mayRoundInteger(a) && !mayRoundInteger(b)) return result;
  if (result.kind !== 'bool') return keepExact(c, operator, a, b, result);
  const [first, second] = [exactInteger(c, a), exactInteger(c, b)];
  if (!first || !second) return result;
  const exact = BINARY[operator](c, first.number, second.number) as Bool;
  return bool(c.select(c.and(first.when, second.when), exact.ir, result.ir));
}

export function negate(c: Compilation, term: Term): Term {
  const number = toNumber(c, term);
  if (number.kind === 'literal') return literal(-number.value);
  if (number.kind === 'integer') {
    const result = negateInteger(c, number);
    c.negations.set(result, number);
    return result;
  }
  if (number.kind === 'quotient') return { ...number, negated: c.not(number.negated ?? FALSE) };
  const result = inFloats(c, [number], (x) => c.op('neg', x));
  return mayRoundInteger(term) ? keepExact(c, '-', literal(0), term, result) : result;
}

export function complement(c: Compilation, term: Term): Numeric {
  const bits = toBits(c, term);
  if (bits.kind === 'literal') return literal(~bits.value);
  const { ir, min, max } = wrapToInteger(c, bits);
  return integer(c.op('not', ir), max > I32.max ? I32 : { min: ~max, max: ~min });
}

export function typeOf(e: Emitter, term: Single): string {
  if (term.kind === 'unusable') throw e.invalid(term.why);
  if (isNumeric(term) || term.kind === 'outOfBounds') return 'number';
  if (
    term.kind === 'closure' ||
    term.kind === 'primitive' ||
    (term.kind === 'namespace' && term.name === '`Number`')
  )
    return 'function';
  return term.kind === 'bool'
    ? 'boolean'
    : term.kind === 'string' || term.kind === 'undefined'
      ? term.kind
      : 'object';
}
