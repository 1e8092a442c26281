/** The functions of the language that take or give a bigint. */
import { ELEMENTS, type BigIntType } from '../../ir/elements.js';
import type { Value } from '../../ir/nodes.js';
import { lowBits } from '../bigints/arithmetic.js';
import { bigLiteral, MAX_CONSTANT_BITS, wordsOf } from '../bigints/widths.js';
import { countZeros } from '../bigints/words.js';
import { bigOfNumber, numberOfBig } from '../operators/bigint-conversions.js';
import { toBig, toNumber } from '../operators/operands.js';
import type { Compilation } from '../paths/compilation.js';
import { distribute } from '../paths/flow.js';
import { areIntegers, compute, constantOf, float } from '../scalars/numbers.js';
import { isNumeric, literal, mayBeBig, type Numeric, type Term } from '../terms/terms.js';
import { argument, type Call } from './primitives.js';

function parsed(c: Compilation, text: string): Term {
  c.spendOnText(text);
  try {
    return bigLiteral(BigInt(text));
  } catch {
    throw c.invalid('This string does not spell a whole number. Write a literal, as in 123n.');
  }
}

export const callBigInt: Call = (c, args) =>
  distribute(c, argument(args, 0), (term) => {
    if (term.kind === 'string') return parsed(c, term.value);
    return term.kind === 'bigint' ? toBig(c, term) : bigOfNumber(c, toNumber(c, term));
  });

export const callNumber: Call = (c, args) => {
  const term = argument(args, 0);
  if (!mayBeBig(term)) return toNumber(c, term);
  return distribute(c, term, (one) => (one.kind === 'bigint' ? numberOfBig(c, one) : toNumber(c, one)));
};

export function keepingBits(isSigned: boolean): Call {
  return (c, args) => {
    const width = argument(args, 0);
    const bits = (isNumeric(width) ? constantOf(c, width) : undefined) ?? NaN;
    if (!Number.isInteger(bits) || bits < 0 || bits > MAX_CONSTANT_BITS) {
      throw c.invalid(
        `The number of bits must be a constant from 0 to ${MAX_CONSTANT_BITS}. For one that varies, write x & ((1n << bits) - 1n).`,
      );
    }
    return lowBits(c, toBig(c, argument(args, 1)), bits, isSigned);
  };
}

/** What `i64(x)` and `u64(x)` mean. */
export function castToBig(type: BigIntType): Call {
  return (c, args) =>
    distribute(c, argument(args, 0), (term) => {
      const whole =
        term.kind === 'number' && areIntegers(term) ? term : isNumeric(term) ? truncated(c, term) : term;
      return lowBits(c, toBig(c, callBigInt(c, [whole])), 64, ELEMENTS[type].integer!.isSigned);
    });
}

function truncated(c: Compilation, number: Numeric): Term {
  return number.kind === 'literal' ? literal(Math.trunc(number.value)) : float(compute(c, 'trunc', number));
}

/** Counts among the low 64 bits. */
export function countBits(c: Compilation, op: 'popcount' | 'ctz', term: Term): Value {
  const words = wordsOf(c, toBig(c, term), 2);
  return op === 'ctz' ? countZeros(c, op, words) : c.op('add', ...words.map((word) => c.op(op, word)));
}
