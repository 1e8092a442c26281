/** Between numbers and the elements of arrays, and the casts. */
import type { ElementType, Value } from '../ir/nodes.js';
import { constant, int, isConstant } from '../ir/values.js';
import { NUMBER_TYPES } from '../language/element-types.js';
import { LARGEST_HALF, roundToHalf } from '../language/half.js';
import type { Emitter } from './emitter.js';
import {
  bitsOf,
  compute,
  constantOf,
  doubleOf,
  float,
  fromBits,
  fromFloat,
  wrapsInCasts,
} from './numbers.js';
import { literal, type Computed, type Numeric } from './terms.js';

type IntegerElement = Exclude<ElementType, 'f32' | 'f64' | 'f16'>;

function isIntegerElement(element: ElementType): element is IntegerElement {
  return element !== 'f32' && element !== 'f64' && element !== 'f16';
}

/** The number that an element loads as. */
export function loadedAs(e: Emitter, element: ElementType, ir: Value): Computed {
  e.noteType(element);
  return isIntegerElement(element)
    ? fromBits(e, ir, element === 'u32' ? 'unsigned' : 'signed')
    : fromFloat(e, ir);
}

export function singleOf(e: Emitter, number: Numeric): Value {
  const known = constantOf(e, number);
  return known === undefined ? e.convert('toFloat', 'f32', doubleOf(e, number)) : constant('f32', known);
}

function wrapped(e: Emitter, number: Numeric, element: IntegerElement): Value {
  const bits = bitsOf(e, number);
  if (element === 'u8') return e.op('and', bits, int(255));
  return element === 'i8' ? e.op('shr', e.op('shl', bits, int(24)), int(24)) : bits;
}

function saturated(e: Emitter, number: Numeric, element: IntegerElement): Value {
  const [known, convert] = [constantOf(e, number), NUMBER_TYPES[element]];
  if (known !== undefined) return int(convert(known));
  const whole = e.op(element === 'u32' ? 'toIntU' : 'toInt', doubleOf(e, number));
  if (element === 'i32' || element === 'u32') return whole;
  return e.op('min', e.op('max', whole, int(convert(-Infinity))), int(convert(Infinity)));
}

function castToInteger(e: Emitter, number: Numeric, element: IntegerElement): Value {
  const wraps = wrapsInCasts(number);
  const fits =
    number.kind === 'number' &&
    number.integerLiterals?.every((value) => NUMBER_TYPES[element](value) === value);
  if (fits || isConstant(wraps, 0)) return saturated(e, number, element);
  if (isConstant(wraps, 1)) return wrapped(e, number, element);
  return e.select(wraps, wrapped(e, number, element), saturated(e, number, element));
}

/** Rounds to f16 in one step, and gives the f32 of that value. */
function toHalf(e: Emitter, number: Numeric): Value {
  const known = constantOf(e, number);
  if (known !== undefined) return constant('f32', roundToHalf(known));
  const apply = (op: 'div' | 'nearest' | 'product' | 'abs', ...args: Numeric[]): Computed =>
    float(compute(e, op, ...args));
  const exponent = e.op('and', e.op('bitcast', e.op('rounded', singleOf(e, number))), int(0x7f800000));
  const clamped = e.op('min', e.op('max', exponent, int((127 - 14) << 23)), int((127 + 15) << 23));
  const spacing = fromFloat(e, e.op('bitcast', e.op('sub', clamped, int(10 << 23))));
  const nearest = apply('product', apply('nearest', apply('div', number, spacing)), spacing);
  const overflows = e.op('lt', constant('f64', LARGEST_HALF), apply('abs', nearest).ir);
  return singleOf(e, float(e.select(overflows, apply('product', nearest, literal(Infinity)).ir, nearest.ir)));
}

/** What `f32(x)`, `i32(x)` and the like mean. */
export function cast(e: Emitter, number: Numeric, element: ElementType): Computed {
  if (isIntegerElement(element)) return loadedAs(e, element, castToInteger(e, number, element));
  if (element === 'f64') return loadedAs(e, element, doubleOf(e, number));
  return fromFloat(e, element === 'f16' ? toHalf(e, number) : e.op('rounded', singleOf(e, number)));
}

/** The operand that stores a number into an array. */
export function toStored(e: Emitter, number: Numeric, element: ElementType): Value {
  if (isIntegerElement(element)) return bitsOf(e, number);
  if (element === 'f64') return doubleOf(e, number);
  // Going through f32 would round a double twice.
  return element === 'f16' && (number.kind === 'literal' || e.usesDoubles)
    ? toHalf(e, number)
    : singleOf(e, number);
}
