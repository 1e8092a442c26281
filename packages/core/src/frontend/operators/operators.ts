/** What each operator of JavaScript means for terms. */
import type { BinaryOperator } from 'acorn';
import { OPS } from '../../ir/ops.js';
import { isConstant } from '../../ir/values.js';
import { applyToBigs, isBigOperator } from '../bigints/arithmetic.js';
import { bigLiteral } from '../bigints/widths.js';
import type { Emitter } from '../draft/emitter.js';
import type { Compilation } from '../paths/compilation.js';
import { distribute } from '../paths/flow.js';
import { areIntegers, bitsOf, compute, doubleOf, float, fromBits, integer } from '../scalars/numbers.js';
import {
  bool,
  isNumeric,
  literal,
  mayBeBig,
  type Literal,
  type Numeric,
  type Single,
  type Term,
} from '../terms/terms.js';
import { areEqual, compareTexts, compareValues, type Relation } from './comparisons.js';
import { toBig, toNumber } from './operands.js';

type Binary = (c: Compilation, a: Term, b: Term) => Term;
type Fold = (a: number, b: number) => number;

type Compute = (e: Emitter, a: Numeric, b: Numeric) => Numeric;

function numeric(fold: Fold, otherwise: Compute): Binary {
  return (c, left, right) => {
    const a = toNumber(c, left);
    const b = toNumber(c, right);
    return a.kind === 'literal' && b.kind === 'literal'
      ? literal(fold(a.value, b.value))
      : otherwise(c, a, b);
  };
}

function arithmetic(op: 'add' | 'sub' | 'product' | 'div' | 'mod'): Binary {
  const isExact = ({ value, isQuotient }: Literal): boolean => isQuotient === true || Number.isInteger(value);
  return (c, left, right) => {
    const a = toNumber(c, left);
    const b = toNumber(c, right);
    if (a.kind !== 'literal' || b.kind !== 'literal')
      return integer(compute(c, op, a, b), op === 'div' ? 'quotient' : 'signed', bool(areIntegers(a, b)).ir);
    const value = OPS[op].evaluate('f64', a.value, b.value, 0);
    return { kind: 'literal', value, isQuotient: isExact(a) && isExact(b) && Math.abs(value % 1) > 0 };
  };
}

/** These exponents need no logarithm, and give JavaScript's answers for zeros, infinities and NaN. */
const power: Compute = (e, base, exponent) => {
  const count = exponent.kind === 'literal' ? exponent.value : undefined;
  if (count === 0 || count === 1) return float(doubleOf(e, count ? base : literal(1)));
  if (count === -1) return float(compute(e, 'div', literal(1), base));
  if (count !== 2 && count !== 3 && count !== 4) return float(compute(e, 'pow', base, exponent));
  const square = float(compute(e, 'product', base, base));
  return count === 2 ? square : float(compute(e, 'product', square, count === 3 ? base : square));
};

function bitwise(op: 'and' | 'or' | 'xor' | 'shl' | 'shr' | 'shrU', fold: Fold): Binary {
  return numeric(fold, (e, left, right) => {
    const a = bitsOf(e, left);
    const b = bitsOf(e, right);
    const bits = op !== 'and' && isConstant(b, 0) ? a : op === 'or' && isConstant(a, 0) ? b : e.op(op, a, b);
    return fromBits(e, bits, op === 'shrU' ? 'unsigned' : 'signed');
  });
}

function ordering(relation: Relation, swapped: boolean): Binary {
  return (c, left, right) => {
    // Minifiers write `typeof x === 'undefined'` as `typeof x > 'u'`.
    if (left.kind === 'choice' && right.kind === 'string')
      return distribute(c, left, (option) => ordering(relation, swapped)(c, option, right));
    if (left.kind === 'string' && right.kind === 'choice')
      return ordering(relation, !swapped)(c, right, left);
    if (left.kind === 'string' && right.kind === 'string')
      return bool(swapped ? compareTexts(c, relation, right, left) : compareTexts(c, relation, left, right));
    return bool(swapped ? compareValues(c, relation, right, left) : compareValues(c, relation, left, right));
  };
}

function refused(message: string): Binary {
  return (c) => {
    throw c.invalid(message);
  };
}

const BINARY: Readonly<Record<BinaryOperator, Binary>> = {
  '+': arithmetic('add'),
  '-': arithmetic('sub'),
  '*': arithmetic('product'),
  '/': arithmetic('div'),
  '%': arithmetic('mod'),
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
  if (mayBeBig(a) || mayBeBig(b)) {
    if (isBigOperator(operator)) return applyToBigs(c, operator, toBig(c, a), toBig(c, b));
    if (operator === '>>>') throw c.invalid('A bigint has no `>>>`. Write BigInt.asUintN(64, x) >> count.');
  }
  return BINARY[operator](c, a, b);
}

export function negate(c: Compilation, term: Term): Term {
  if (mayBeBig(term)) return applyBinary(c, '-', bigLiteral(0n), term);
  const number = toNumber(c, term);
  if (number.kind === 'literal') return { ...number, value: -number.value };
  const negated = compute(c, 'neg', number);
  return number.integerLiterals
    ? float(negated)
    : integer(negated, number.reading === 'quotient' ? 'quotient' : 'signed', number.isInteger);
}

export function complement(c: Compilation, term: Term): Term {
  if (mayBeBig(term)) return applyBinary(c, '^', term, bigLiteral(-1n));
  const number = toNumber(c, term);
  return number.kind === 'literal' ? literal(~number.value) : fromBits(c, c.op('not', bitsOf(c, number)));
}

function typeName(e: Emitter, term: Single): string {
  if (term.kind === 'unusable') throw e.invalid(term.why);
  if (isNumeric(term) || term.kind === 'outOfBounds') return 'number';
  if (term.kind === 'closure' || term.kind === 'primitive' || (term.kind === 'namespace' && term.call))
    return 'function';
  return term.kind === 'bool'
    ? 'boolean'
    : term.kind === 'string' || term.kind === 'undefined' || term.kind === 'bigint'
      ? term.kind
      : 'object';
}

export function typeOf(c: Compilation, term: Single): Term {
  const value = typeName(c, term);
  const isUndefined =
    term.kind === 'number' || term.kind === 'bigint'
      ? term.isUndefined
      : bool(term.kind === 'outOfBounds').ir;
  return { kind: 'string', value, ...(!isConstant(isUndefined, 0) && { isUndefined }) };
}
