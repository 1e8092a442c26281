import { i32, type NumberType } from '@lanewise/core';

/** Declares a scalar i32 argument of each name. */
export function integerArgs<const Name extends string>(...names: Name[]): Record<Name, NumberType<'i32'>> {
  return Object.fromEntries(names.map((name) => [name, i32])) as Record<Name, NumberType<'i32'>>;
}
