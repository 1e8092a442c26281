/** Reads terms as the numbers and conditions that operators need. */
import type { Value } from '../ir/nodes.js';
import { constant, FALSE, TRUE } from '../ir/values.js';
import type { Compilation } from './compilation.js';
import type { Emitter } from './emitter.js';
import { distribute } from './flow.js';
import { compareIntegers, int } from './integers.js';
import { choose } from './layouts.js';
import { integer, integerConstant } from './number-types.js';
import {
  bool,
  isNumeric,
  literal,
  mismatch,
  optionsOf,
  type Bool,
  type Numeric,
  type Single,
  type Term,
} from './terms.js';

/** A boolean counts as 0 or 1. The options of a choice are blended into one type. */
export function toNumber(e: Emitter, term: Term): Numeric {
  if (isNumeric(term)) return term;
  if (term.kind === 'outOfBounds') return literal(0);
  if (term.kind === 'bool') {
    return term.ir.kind === 'constant'
      ? literal(term.ir.value)
      : integer(e.select(term.ir, int(1), int(0)), { min: 0, max: 1 });
  }
  if (term.kind === 'choice') {
    return choose(
      e,
      term.options.map(({ when, term: option }) => ({ when, term: toNumber(e, option) })),
      true,
    ) as Numeric;
  }
  const isArray =
    term.kind === 'memory' || term.kind === 'table' || (term.kind === 'aggregate' && term.isArray);
  const advice = isArray
    ? 'Index it, as in a[i].'
    : term.kind === 'string'
      ? 'Strings serve only console.log and comparisons.'
      : term.kind === 'closure' || term.kind === 'primitive'
        ? 'Call it.'
        : 'Read one of its fields, as in globalId.x.';
  throw e.invalid(mismatch('a number', term, advice));
}

/** Uses each option of a choice as the number that it is, so that none is rounded to another's type first. */
export function withEachNumber(c: Compilation, term: Term, use: (number: Numeric) => Term): Term {
  return distribute(c, term, (option) => use(toNumber(c, option)));
}

/** Whether an integer, a quotient or a float would be changed by blending. Literals are meant to adapt. */
export function mixesTypes(term: Term): boolean {
  const numbers = optionsOf(term)
    .map((option) => option.term)
    .filter(isNumeric);
  const typed = numbers.filter(({ kind }) => kind !== 'literal');
  return typed.length > 1 || (numbers.length > 1 && typed.length === 1 && typed[0]!.kind !== 'float');
}

/** The truth of a term, where it is known without an instruction. */
export function knownTruth(term: Single): boolean | undefined {
  if (term.kind === 'literal' || term.kind === 'string') return Boolean(term.value);
  if (term.kind === 'bool') return term.ir.kind === 'constant' ? term.ir.value === 1 : undefined;
  if (isNumeric(term) || term.kind === 'unusable') return undefined;
  return term.kind !== 'undefined' && term.kind !== 'null' && term.kind !== 'outOfBounds';
}

export function truthOf(c: Compilation, term: Term): Value {
  if (term.kind === 'choice') return (distribute(c, term, (option) => bool(truthOf(c, option))) as Bool).ir;
  if (term.kind === 'bool') return term.ir;
  if (term.kind === 'unusable') throw c.invalid(term.why);
  if (term.kind === 'float') return c.op('lt', constant(term.ir.type, 0), c.op('abs', term.ir));
  if (term.kind !== 'integer' && term.kind !== 'quotient') return knownTruth(term) ? TRUE : FALSE;
  return c.not(compareIntegers(c, 'eq', term.kind === 'quotient' ? term.dividend : term, integerConstant(0)));
}

/** The condition that a term is one of the things that `matches` accepts. */
export function isOneOf(e: Emitter, term: Term, matches: (option: Single) => boolean): Value {
  return optionsOf(term).reduce<Value>((found, option) => {
    if (option.term.kind === 'unusable') throw e.invalid(option.term.why);
    return matches(option.term) ? e.or(found, option.when) : found;
  }, FALSE);
}
