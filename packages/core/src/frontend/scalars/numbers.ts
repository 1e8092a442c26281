/** Numbers. Each is a double here, as in JavaScript, and `core/src/numbers` finds how few bits it needs. */
import { evaluate } from '../../ir/evaluate.js';
import type { Constant, Value } from '../../ir/nodes.js';
import type { OpName } from '../../ir/ops.js';
import { constant, FALSE, int, isConstant, TRUE } from '../../ir/values.js';
import type { Emitter } from '../draft/emitter.js';
import {
  isNumeric,
  knownValue,
  type Computed,
  type Literal,
  type Numeric,
  type Reading,
  type Term,
} from '../terms/terms.js';

/** What several numbers have in common where paths merge. */
export interface NumberSlot extends Pick<Computed, 'reading' | 'integerLiterals'> {
  readonly kind: 'number';
  readonly isInteger: boolean | 'varies';
  readonly mayBeUndefined: boolean;
}

const READINGS: readonly Reading[] = ['quotient', 'signed', 'unsigned'];

export function float(ir: Value): Computed {
  return { kind: 'number', ir, isInteger: FALSE, reading: 'signed', isUndefined: FALSE };
}

export function integer(ir: Value, reading: Reading = 'signed', isInteger: Value = TRUE): Computed {
  return { kind: 'number', ir, isInteger, reading, isUndefined: FALSE };
}

/** The number that an i32 is, read in one way or the other. */
export function fromBits(e: Emitter, bits: Value, reading: 'signed' | 'unsigned' = 'signed'): Computed {
  return integer(e.convert(reading === 'signed' ? 'toFloat' : 'toFloatU', 'f64', bits), reading);
}

/** An f32 or an f64 as such. Neither is folded, or it would pass for a literal and adapt. */
export function fromFloat(e: Emitter, value: Value): Computed {
  return float(e.unfolded(value.type === 'f32' ? 'toFloat' : 'rounded', 'f64', value));
}

export function doubleOf(e: Emitter, number: Numeric): Value {
  if (number.kind === 'number') return number.ir;
  const value = constant('f64', number.value);
  return number.isQuotient ? e.unfolded('quotient', 'f64', value) : value;
}

/** An operation on numbers. It is folded only where no type could change the result. */
export function compute(e: Emitter, op: OpName, ...numbers: Numeric[]): Value {
  const args = numbers.map((number) => doubleOf(e, number));
  const folded = evaluate(op, args, 'f64');
  const isExact =
    folded && [folded, ...(args as Constant[])].every(({ value }) => Number.isSafeInteger(value));
  return isExact ? folded : e.unfolded(op, 'f64', ...args);
}

/** The i32 that a number was made from, if it was. */
export function sourceBits(e: Emitter, number: Numeric): Value | undefined {
  const { op, args: [source] = [] } = (number.kind === 'number' && e.definitionOf(number.ir)) || {};
  return (op === 'toFloat' || op === 'toFloatU') && source!.type === 'i32' ? source : undefined;
}

/** JavaScript's `number | 0`. */
export function bitsOf(e: Emitter, number: Numeric): Value {
  const known = constantOf(e, number);
  return known === undefined ? (sourceBits(e, number) ?? e.op('wrapToInt', doubleOf(e, number))) : int(known);
}

/** The value of a number that is known while compiling. */
export function constantOf(e: Emitter, number: Numeric): number | undefined {
  if (number.kind === 'literal') return number.value;
  const { op, args } = e.definitionOf(number.ir) ?? {};
  const value = op === 'toFloat' || op === 'rounded' ? args![0]! : number.ir;
  return value.kind === 'constant' ? value.value : undefined;
}

function isIntegerLiteral({ value }: Literal): boolean {
  return Number.isInteger(value) && value >= -(2 ** 31) && value < 2 ** 32;
}

/** Where a cast keeps the number's low bits. */
export function wrapsInCasts(number: Numeric): Value {
  if (number.kind === 'number') return number.isInteger;
  return isIntegerLiteral(number) ? TRUE : FALSE;
}

/** Whether all the numbers are integers on every path, and none a quotient. */
export function areIntegers(...numbers: Numeric[]): boolean {
  return numbers.every(
    (number) =>
      isConstant(wrapsInCasts(number), 1) && (number.kind === 'literal' || number.reading !== 'quotient'),
  );
}

function slotOf(number: Numeric | NumberSlot): NumberSlot {
  if ('mayBeUndefined' in number) return number;
  if (number.kind === 'literal') {
    const isInteger = isIntegerLiteral(number);
    const integerLiterals = isInteger ? [number.value] : [];
    return {
      kind: 'number',
      isInteger,
      reading: number.value < 0 ? 'signed' : 'unsigned',
      integerLiterals,
      mayBeUndefined: false,
    };
  }
  const { isInteger, reading, integerLiterals, isUndefined } = number;
  return {
    kind: 'number',
    isInteger: isInteger.kind === 'constant' ? isInteger.value === 1 : 'varies',
    reading,
    integerLiterals: isConstant(isInteger, 0) ? [] : integerLiterals,
    mayBeUndefined: !isConstant(isUndefined, 0),
  };
}

/** With `blend`, an integer that meets a float counts as one from then on. */
export function joinNumbers(numbers: readonly (Numeric | NumberSlot)[], blend: boolean): NumberSlot {
  const slots = numbers.map(slotOf);
  const answers = new Set(slots.map(({ isInteger }) => isInteger));
  const agreed = answers.size === 1 ? slots[0]!.isInteger : 'varies';
  const isInteger = blend ? agreed === true : agreed;
  const literals = slots.map((slot) => (slot.isInteger ? slot.integerLiterals : []));
  return {
    kind: 'number',
    isInteger,
    reading: READINGS.find((reading) => slots.some((slot) => slot.reading === reading))!,
    integerLiterals:
      isInteger === 'varies' && literals.every((list) => list !== undefined)
        ? [...new Set(literals.flat())]
        : undefined,
    mayBeUndefined: slots.some((slot) => slot.mayBeUndefined),
  };
}

/** The name of a field, if it is known while compiling. */
export function knownKey(e: Emitter, key: Term): string | undefined {
  if (key.kind === 'bigint') return knownValue(key)?.toString();
  return key.kind === 'string' ? key.value : isNumeric(key) ? constantOf(e, key)?.toString() : undefined;
}
