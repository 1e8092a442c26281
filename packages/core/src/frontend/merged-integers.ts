/**
 * `(c ? k : x) + 1` is a float, but a minifier also makes it of `next(c ? k : x)`, where the integer `k` is
 * never rounded. So such a float keeps the exact integer beside it, for as long as that fits an i32.
 */
import type { BinaryOperator } from 'acorn';
import type { Value } from '../ir/nodes.js';
import { constant, FALSE } from '../ir/values.js';
import { toFloat } from './conversions.js';
import type { Emitter } from './emitter.js';
import { int, integerArithmetic, remainder } from './integers.js';
import { choose } from './layouts.js';
import { asInteger, contains, I32, integer, isUnsigned } from './number-types.js';
import { isNumeric, optionsOf, type Exact, type Integer, type Term } from './terms.js';

/** A float estimate below this in size is of an integer that fits. */
const SURE_TO_FIT = 2 ** 31 - 1024;
const WRAPPING = { '+': 'add', '-': 'sub', '*': 'mul' } as const;

/** Whether a term is an integer on some paths, and an operator reads it as a float. Literals are meant to adapt. */
export function mayRoundInteger(term: Term): boolean {
  if (term.kind !== 'choice') return term.kind === 'float' && term.exact !== undefined;
  return (
    term.options.some((option) => option.term.kind === 'integer') &&
    term.options.some((option) => isNumeric(option.term) && !asInteger(option.term))
  );
}

/** The i32 that a term is on some paths. */
export function exactInteger(e: Emitter, term: Term): Exact<Integer> | undefined {
  if (term.kind === 'float')
    return term.exact?.number.kind === 'integer' ? (term.exact as Exact<Integer>) : undefined;
  const cases = optionsOf(term).flatMap(({ when, term: option }) => {
    const whole = isNumeric(option) ? asInteger(option) : undefined;
    return whole && !isUnsigned(whole) ? [{ when, term: whole }] : [];
  });
  if (cases.length === 0) return undefined;
  const when = cases.reduce<Value>((any, option) => e.or(any, option.when), FALSE);
  const chosen = choose(e, cases, true) as Integer;
  // The check engine is not to report an overflow in an integer that is not in use.
  const isSafe = !contains(chosen, I32);
  return { when, number: isSafe ? chosen : integer(e.select(when, chosen.ir, int(0)), I32) };
}

/** Gives `result`, which is `a operator b`, the exact value that it has where both are integers. */
export function keepExact(e: Emitter, operator: BinaryOperator, a: Term, b: Term, result: Term): Term {
  if (result.kind !== 'float' || result.ir.type !== 'f32' || operator === '**') return result;
  const first = exactInteger(e, a);
  const second = first && exactInteger(e, b);
  if (!second) return result;
  const { ir } = result;
  const when = e.and(
    e.and(first.when, second.when),
    e.op('lt', e.op('abs', ir), constant('f32', SURE_TO_FIT)),
  );
  const [x, y] = [first.number, second.number];
  if (operator === '/')
    return { ...result, exact: { when, number: { kind: 'quotient', dividend: x, divisor: y } } };
  const whole = operator === '%' ? remainder(e, x, y) : integerArithmetic(e, WRAPPING[operator as '+'], x, y);
  const number = integer(e.op('asSigned', whole.ir), I32);
  const rounded = toFloat(e, number, 'f32');
  // The estimate stays where it is right, since it knows the sign of a zero.
  return {
    ...result,
    ir: e.select(e.and(when, e.op('ne', rounded, ir)), rounded, ir),
    exact: { when, number },
  };
}
