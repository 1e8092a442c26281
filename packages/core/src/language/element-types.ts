import type { ElementType } from '../ir/nodes.js';
import { brand, hasBrand, type Branded } from './brand.js';
import { roundToHalf } from './half.js';

/**
 * Names an element type, and converts to it when called. Outside a kernel a number has no type, so a call
 * there treats it as a float.
 */
export interface NumberType<Name extends ElementType = ElementType> extends Branded<'type'> {
  (value: number | boolean): number;
  readonly name: Name;
}

function numberType<Name extends ElementType>(
  name: Name,
  convert: (value: number) => number,
): NumberType<Name> {
  const token = (value: number | boolean): number => convert(Number(value));
  return brand('type', Object.defineProperty(token, 'name', { value: name })) as NumberType<Name>;
}

function saturating(low: number, high: number): (value: number) => number {
  return (value) => Math.min(Math.max(Math.trunc(value), low), high) || 0;
}

export const f32: NumberType<'f32'> = numberType('f32', Math.fround);
export const f64: NumberType<'f64'> = numberType('f64', (value) => value);
export const f16: NumberType<'f16'> = numberType('f16', roundToHalf);
export const i32: NumberType<'i32'> = numberType('i32', saturating(-(2 ** 31), 2 ** 31 - 1));
export const u32: NumberType<'u32'> = numberType('u32', saturating(0, 2 ** 32 - 1));
export const u8: NumberType<'u8'> = numberType('u8', saturating(0, 255));
export const i8: NumberType<'i8'> = numberType('i8', saturating(-128, 127));

export const NUMBER_TYPES: { readonly [Name in ElementType]: NumberType<Name> } = {
  f32,
  f64,
  f16,
  i32,
  u32,
  u8,
  i8,
};

export function isNumberType(value: unknown): value is NumberType {
  return hasBrand(value, 'type');
}

export function bitcastAdvice(found: ElementType): string {
  return `bitcast works between f32, i32 and u32, not with ${found}. Convert first, as in bitcast(u32, f32(x)).`;
}
