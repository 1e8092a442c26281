/** Between numbers and the elements of arrays, and the casts. */
import { asLoaded, ELEMENTS, type ArrayElement } from '../../ir/elements.js';
import type { Value } from '../../ir/nodes.js';
import { constant, int, isConstant } from '../../ir/values.js';
import { NUMBER_TYPES } from '../../language/element-types.js';
import type { Emitter } from '../draft/emitter.js';
import type { Computed, Numeric } from '../terms/terms.js';
import {
  areIntegers,
  bitsOf,
  compute,
  constantOf,
  doubleOf,
  float,
  fromBits,
  fromFloat,
  wrapsInCasts,
} from './numbers.js';

/** The number that an element loads as. */
export function loadedAs(e: Emitter, element: ArrayElement, ir: Value): Computed {
  e.noteType(element);
  return ELEMENTS[element].integer
    ? fromBits(e, ir, element === 'u32' ? 'unsigned' : 'signed')
    : fromFloat(e, ir);
}

export function singleOf(e: Emitter, number: Numeric): Value {
  const known = constantOf(e, number);
  return known === undefined ? e.convert('toFloat', 'f32', doubleOf(e, number)) : constant('f32', known);
}

function wrapped(e: Emitter, number: Numeric, element: ArrayElement): Value {
  return asLoaded(e.op, element, bitsOf(e, number));
}

function saturated(e: Emitter, number: Numeric, element: ArrayElement): Value {
  const known = constantOf(e, number);
  const convert = NUMBER_TYPES[element];
  if (known !== undefined) return int(convert(known));
  const whole = e.op(element === 'u32' ? 'toIntU' : 'toInt', doubleOf(e, number));
  if (ELEMENTS[element].bytes === 4) return whole;
  return e.op('min', e.op('max', whole, int(convert(-Infinity))), int(convert(Infinity)));
}

function castToInteger(e: Emitter, number: Numeric, element: ArrayElement): Value {
  const wraps = wrapsInCasts(number);
  const fits =
    number.kind === 'number' &&
    number.integerLiterals?.every((value) => NUMBER_TYPES[element](value) === value);
  if (fits || isConstant(wraps, 0)) return saturated(e, number, element);
  if (isConstant(wraps, 1)) return wrapped(e, number, element);
  return e.select(wraps, wrapped(e, number, element), saturated(e, number, element));
}

/** An f32 that rounds to the same narrow float as the number does. */
function nearSingle(e: Emitter, number: Numeric, element: ArrayElement): Value {
  const known = constantOf(e, number);
  const convert = NUMBER_TYPES[element];
  if (known !== undefined) return constant('f32', convert(known));
  const single = singleOf(e, number);
  const mayBeLongInteger = !isConstant(wrapsInCasts(number), 0) && convert(2 ** 24) < Infinity;
  if (!e.usesDoubles && !mayBeLongInteger) return single;
  // The nearest f32 may be a tie where the number is none. The odd one of its two neighbours never is.
  const sealed = e.op('rounded', single);
  const exact = compute(e, 'abs', number);
  const near = compute(e, 'abs', fromFloat(e, sealed));
  const one = (condition: Value): Value => e.select(condition, int(1), int(0));
  const isBelow = e.op('lt', exact, near);
  const isAbove = e.op('lt', near, exact);
  const truncated = e.op('sub', e.op('bitcast', sealed), one(isBelow));
  return e.op('bitcast', e.op('or', truncated, one(e.or(isBelow, isAbove))));
}

/** What `f32(x)`, `i32(x)` and the like mean. */
export function cast(e: Emitter, number: Numeric, element: ArrayElement): Computed {
  const { integer, loadsAs } = ELEMENTS[element];
  if (integer) return loadedAs(e, element, castToInteger(e, number, element));
  const stored = toStored(e, number, element);
  return loadedAs(e, element, loadsAs === 'f64' ? stored : asLoaded(e.op, element, e.op('rounded', stored)));
}

/** The operand that stores a number into an array. */
export function toStored(e: Emitter, number: Numeric, element: ArrayElement): Value {
  const { integer, loadsAs, coding } = ELEMENTS[element];
  if (integer) return bitsOf(e, number);
  if (loadsAs === 'f64') return doubleOf(e, number);
  return coding ? nearSingle(e, number, element) : singleOf(e, number);
}

/** The operand that stores a number as a `Uint8ClampedArray` would: the nearest byte, with ties to even. */
export function toClamped(e: Emitter, number: Numeric): Value {
  const known = constantOf(e, number);
  if (known !== undefined) return int(Uint8ClampedArray.of(known)[0]!);
  if (areIntegers(number)) return saturated(e, number, 'u8');
  // These differ only at a tie. A quotient of whole numbers is exact on its way to `round`, and not to `nearest`.
  const apply = (op: 'round' | 'neg', operand: Numeric): Computed => float(compute(e, op, operand));
  const up = saturated(e, apply('round', number), 'u8');
  const down = saturated(e, apply('neg', apply('round', apply('neg', number))), 'u8');
  return e.select(e.op('eq', e.op('and', up, int(1)), int(0)), up, down);
}
