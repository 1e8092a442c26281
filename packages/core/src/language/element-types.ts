import { byElement, ELEMENTS, isBigIntType, type BigIntType, type ElementType } from '../ir/elements.js';
import { normalize } from '../ir/values.js';
import { brand, hasBrand, type Branded } from './brand.js';

/**
 * Names an element type, and converts to it when called. Outside a kernel a number has no type, so a call
 * there treats it as a float.
 */
export interface NumberType<Name extends ElementType = ElementType> extends Branded<'type'> {
  (value: number | boolean): number;
  readonly name: Name;
}

/** Says what a type's elements are in a kernel, where they are not numbers. Only the type checker knows of it. */
export interface HoldsItems<Item> {
  readonly '~item'?: Item;
}

/** A call keeps the low 64 bits of a whole number, and truncates a fraction. */
export type WideType<Name extends BigIntType = BigIntType> = ((value: bigint | number | boolean) => bigint) &
  NumberType<Name> &
  HoldsItems<bigint>;

export type NumberTypes = {
  readonly [Name in ElementType]: Name extends BigIntType ? WideType<Name> : NumberType<Name>;
};

function conversionTo(name: ElementType): (value: bigint | number | boolean) => bigint | number {
  const { integer, coding, loadsAs } = ELEMENTS[name];
  if (coding) return (value) => coding.fromBits(coding.toBits(Number(value)));
  if (!integer) return (value) => normalize(loadsAs, Number(value));
  if (!isBigIntType(name))
    return (value) => Math.min(Math.max(Math.trunc(Number(value)), integer.least), integer.limit - 1) || 0;
  return (value) => {
    const whole = BigInt(typeof value === 'number' ? Math.trunc(value) : value);
    return integer.isSigned ? BigInt.asIntN(64, whole) : BigInt.asUintN(64, whole);
  };
}

export const NUMBER_TYPES: NumberTypes = byElement((name) =>
  brand('type', Object.defineProperty(conversionTo(name), 'name', { value: name })),
) as unknown as NumberTypes;

export const f32: NumberType<'f32'> = NUMBER_TYPES.f32;
export const f64: NumberType<'f64'> = NUMBER_TYPES.f64;
export const f16: NumberType<'f16'> = NUMBER_TYPES.f16;
export const bf16: NumberType<'bf16'> = NUMBER_TYPES.bf16;
export const i64: WideType<'i64'> = NUMBER_TYPES.i64;
export const u64: WideType<'u64'> = NUMBER_TYPES.u64;
export const i32: NumberType<'i32'> = NUMBER_TYPES.i32;
export const u32: NumberType<'u32'> = NUMBER_TYPES.u32;
export const i16: NumberType<'i16'> = NUMBER_TYPES.i16;
export const u16: NumberType<'u16'> = NUMBER_TYPES.u16;
export const i8: NumberType<'i8'> = NUMBER_TYPES.i8;
export const u8: NumberType<'u8'> = NUMBER_TYPES.u8;

export function isNumberType(value: unknown): value is NumberType {
  return hasBrand(value, 'type');
}

export function bitcastAdvice(found: ElementType): string {
  return `bitcast works between f32, i32 and u32, not with ${found}. Convert first, as in bitcast(u32, f32(x)).`;
}
