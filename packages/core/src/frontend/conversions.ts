/** From one type of number to another. */
import type { ElementType, Value } from '../ir/nodes.js';
import { constant, FALSE } from '../ir/values.js';
import { NUMBER_TYPES } from '../language/element-types.js';
import { LARGEST_HALF, roundToHalf } from '../language/half.js';
import type { Emitter, FloatType } from './emitter.js';
import { bitsOf, divideIntegers, int } from './integers.js';
import {
  asInteger,
  contains,
  float,
  I32,
  integer,
  integerConstant,
  isUnsigned,
  precisionAmong,
  U32,
} from './number-types.js';
import type { Float, Integer, Numeric, Precision, Range } from './terms.js';

export type IntegerElement = Exclude<ElementType, FloatType | 'f16'>;

export const INTEGER_RANGES: Readonly<Record<IntegerElement, Range>> = {
  i32: I32,
  u32: U32,
  u8: { min: 0, max: 255 },
  i8: { min: -128, max: 127 },
};

export function isIntegerElement(element: ElementType): element is IntegerElement {
  return element in INTEGER_RANGES;
}

export function floatTypeOf(e: Emitter, precision: Precision): FloatType {
  return precision === 'open' ? e.defaultFloat : precision;
}

export function toFloat(e: Emitter, number: Numeric, type: FloatType): Value {
  switch (number.kind) {
    case 'literal':
      return constant(type, number.value);
    case 'integer':
      return e.convert(isUnsigned(number) ? 'toFloatU' : 'toFloat', type, number.ir);
    case 'quotient': {
      const plain = e.op('div', toFloat(e, number.dividend, type), toFloat(e, number.divisor, type));
      return number.negated ? e.select(number.negated, e.op('neg', plain), plain) : plain;
    }
    case 'float':
      return number.ir.type === type ? number.ir : e.convert('toFloat', type, number.ir);
  }
}

/** Computes with numbers in the widest float type among them. */
export function inFloats(
  e: Emitter,
  numbers: readonly Numeric[],
  compute: (...args: Value[]) => Value,
): Float {
  const precision = precisionAmong(numbers) ?? e.defaultFloat;
  return float(compute(...numbers.map((number) => toFloat(e, number, floatTypeOf(e, precision)))), precision);
}

function refuseRoundedInteger(e: Emitter, number: Float): void {
  if (!number.roundsInteger) return;
  throw e.invalid(
    'This value is an integer on one path and an f32 on another, so a large integer would be rounded on its way back to an integer. ' +
      'Write i32(...) around the float where it is assigned, or f32(...) around the integer if rounding is fine. ' +
      'Start an integer search from 2147483647 or -2147483648, not from Infinity.',
  );
}

/** `whole` is the float's whole part, which its exact value may know better. */
function orExact(e: Emitter, { exact }: Float, whole: Value): Value {
  return exact ? e.select(exact.when, wrapToInteger(e, exact.number).ir, whole) : whole;
}

/** The low 32 bits of a number's whole part, as for a bitwise operator. Their reading is left to the caller. */
export function wrapToInteger(e: Emitter, number: Numeric): Integer {
  switch (number.kind) {
    case 'literal':
      return integerConstant(number.value | 0);
    case 'integer':
      return number;
    case 'quotient':
      return divideIntegers(e, number, 'trunc');
    case 'float':
      refuseRoundedInteger(e, number);
      return integer(orExact(e, number, e.op('wrapToInt', number.ir)), I32);
  }
}

/** Keeps as many low bits as the type has. It tells the check engine that a wrap is meant. */
export function reinterpret(e: Emitter, number: Integer, element: IntegerElement): Integer {
  const range = INTEGER_RANGES[element];
  const mayHaveOverflowed = contains(number, I32) || isUnsigned(number);
  if (contains(range, number) && !mayHaveOverflowed) return number;
  if (element === 'u8') return integer(e.op('and', number.ir, int(255)), range);
  if (element === 'i8') return integer(e.op('shr', e.op('shl', number.ir, int(24)), int(24)), range);
  return integer(e.op(element === 'u32' ? 'asUnsigned' : 'asSigned', number.ir), range);
}

function castToInteger(e: Emitter, number: Numeric, element: IntegerElement): Integer {
  if (number.kind === 'literal' && !asInteger(number))
    return integerConstant(NUMBER_TYPES[element](number.value));
  if (number.kind !== 'float') return reinterpret(e, wrapToInteger(e, number), element);
  refuseRoundedInteger(e, number);
  const range = INTEGER_RANGES[element];
  const saturated = e.op(element === 'u32' ? 'toIntU' : 'toInt', number.ir);
  const exact = orExact(e, number, saturated);
  const whole =
    element === 'u32' && number.exact
      ? e.select(e.op('lt', number.ir, constant('f32', 0)), saturated, exact)
      : exact;
  if (element === 'i32' || element === 'u32') return integer(whole, range);
  return integer(e.op('min', e.op('max', whole, int(range.min)), int(range.max)), range);
}

/** Rounds to f16 in one step, and gives the f32 of that value. */
function toHalf(e: Emitter, number: Numeric): Value {
  if (number.kind === 'literal') return constant('f32', roundToHalf(number.value));
  const type = number.kind === 'float' ? (number.ir.type as FloatType) : 'f32';
  const value = toFloat(e, number, type);
  const exponent = e.op('and', e.op('bitcast', toFloat(e, float(value), 'f32')), int(0x7f800000));
  const clamped = e.op('min', e.op('max', exponent, int((127 - 14) << 23)), int((127 + 15) << 23));
  const spacing = toFloat(e, float(e.op('bitcast', e.op('sub', clamped, int(10 << 23)))), type);
  const nearest = e.op('mul', e.op('nearest', e.op('div', value, spacing)), spacing);
  const overflows = e.op('lt', constant(type, LARGEST_HALF), e.op('abs', nearest));
  return toFloat(
    e,
    float(e.select(overflows, e.op('mul', nearest, constant(type, Infinity)), nearest)),
    'f32',
  );
}

/** What `f32(x)`, `i32(x)` and the like mean. */
export function cast(e: Emitter, number: Numeric, element: ElementType): Numeric {
  if (isIntegerElement(element)) return castToInteger(e, number, element);
  if (element === 'f16') return float(toHalf(e, number));
  e.noteType(element);
  const value = toFloat(e, number, element);
  return float(number.kind === 'float' && value === number.ir ? e.op('rounded', value) : value);
}

/** The operand that stores a number into an array. */
export function toStored(e: Emitter, number: Numeric, element: ElementType): Value {
  if (isIntegerElement(element)) return wrapToInteger(e, number).ir;
  if (element !== 'f16') return toFloat(e, number, element);
  // Going through f32 would round a double twice.
  const isDouble = number.kind === 'literal' || (number.kind === 'float' && number.ir.type === 'f64');
  return isDouble ? toHalf(e, number) : toFloat(e, number, 'f32');
}

/** The dividend, the divisor and whether it is negated. An integer is a quotient over 1. */
export function quotientParts(e: Emitter, number: Numeric): Value[] {
  if (number.kind !== 'quotient') return [bitsOf(e, asInteger(number)!), int(1), FALSE];
  return [bitsOf(e, number.dividend), bitsOf(e, number.divisor), number.negated ?? FALSE];
}
