/** Reads terms as the numbers and conditions that operators need. */
import type { Value } from '../../ir/nodes.js';
import { FALSE, int, isConstant, TRUE } from '../../ir/values.js';
import { compareBigs } from '../bigints/arithmetic.js';
import { bigLiteral } from '../bigints/widths.js';
import type { Emitter } from '../draft/emitter.js';
import type { Compilation } from '../paths/compilation.js';
import { distribute } from '../paths/flow.js';
import { choose } from '../scalars/layouts.js';
import { areIntegers, constantOf, fromBits } from '../scalars/numbers.js';
import {
  bool,
  isNumeric,
  knownValue,
  literal,
  mismatch,
  type Big,
  type Bool,
  type Numeric,
  type Single,
  type Term,
} from '../terms/terms.js';

function adviceFor(term: Single): string {
  if (term.kind === 'memory' || term.kind === 'table' || (term.kind === 'aggregate' && term.isArray))
    return 'Index it, as in a[i].';
  if (term.kind === 'bigint') return 'Convert it with Number(x).';
  if (term.kind === 'string') return 'Strings serve only console.log and comparisons.';
  if (term.kind === 'closure' || term.kind === 'primitive') return 'Call it.';
  const isId = term.kind === 'namespace' && term.keys.join() === 'x,y,z';
  return `Read one of its fields, as in ${isId ? term.name.replaceAll('`', '') : 'globalId'}.x.`;
}

/** A boolean counts as 0 or 1, and so does a load out of bounds as 0. */
export function toNumber(e: Emitter, term: Term, expected = 'a number'): Numeric {
  if (term.kind === 'literal') return term;
  if (term.kind === 'number') return isConstant(term.isUndefined, 0) ? term : { ...term, isUndefined: FALSE };
  if (term.kind === 'outOfBounds') return literal(0);
  if (term.kind === 'bool')
    return term.ir.kind === 'constant'
      ? literal(term.ir.value)
      : fromBits(e, e.select(term.ir, int(1), int(0)));
  if (term.kind !== 'choice') throw e.invalid(mismatch(expected, term, adviceFor(term)));
  const cases = term.options.map(({ when, term: option }) => ({ when, term: toNumber(e, option, expected) }));
  return choose(e, cases, false) as Numeric;
}

/** A load out of bounds counts as 0n. */
export function toBig(e: Emitter, term: Term): Big {
  if (term.kind === 'bigint') return isConstant(term.isUndefined, 0) ? term : { ...term, isUndefined: FALSE };
  if (term.kind === 'outOfBounds') return bigLiteral(0n);
  if (term.kind === 'choice') {
    const cases = term.options.map(({ when, term: option }) => ({ when, term: toBig(e, option) }));
    return choose(e, cases, false) as Big;
  }
  const advice =
    isNumeric(term) || term.kind === 'bool'
      ? 'Convert it with BigInt(x), or write a literal as in 1n.'
      : adviceFor(term);
  throw e.invalid(mismatch('a bigint', term, advice));
}

/** The truth of a term, where it is known without an instruction. */
export function knownTruth(term: Single): boolean | undefined {
  if (term.kind === 'literal' || term.kind === 'string') return Boolean(term.value);
  if (term.kind === 'bool') return term.ir.kind === 'constant' ? term.ir.value === 1 : undefined;
  if (term.kind === 'bigint') return knownValue(term) === undefined ? undefined : term.least !== 0n;
  if (isNumeric(term) || term.kind === 'unusable') return undefined;
  return term.kind !== 'undefined' && term.kind !== 'null' && term.kind !== 'outOfBounds';
}

export function truthOf(c: Compilation, term: Term): Value {
  if (term.kind === 'choice') return (distribute(c, term, (option) => bool(truthOf(c, option))) as Bool).ir;
  if (term.kind === 'bool') return term.ir;
  if (term.kind === 'unusable') throw c.invalid(term.why);
  if (term.kind === 'bigint') return c.not(compareBigs(c, 'eq', term, bigLiteral(0n)));
  if (term.kind !== 'number') return knownTruth(term) ? TRUE : FALSE;
  const known = constantOf(c, term);
  if (known !== undefined) return known ? TRUE : FALSE;
  const result = c.op('isTruthy', term.ir);
  if (areIntegers(term)) c.integerTests.add(result);
  return result;
}
