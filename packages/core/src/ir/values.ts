import type { Constant, ScalarType, Value } from './nodes.js';

/** Makes a constant, wrapped or rounded to its type. */
export function constant(type: ScalarType, value: number): Constant {
  return { kind: 'constant', type, value: normalize(type, value) };
}

export function int(value: number): Constant {
  return constant('i32', value);
}

export const TRUE: Constant = { kind: 'constant', type: 'bool', value: 1 };
export const FALSE: Constant = { kind: 'constant', type: 'bool', value: 0 };

export function normalize(type: ScalarType, value: number): number {
  switch (type) {
    case 'bool':
      return value ? 1 : 0;
    case 'i32':
      return value | 0;
    case 'f32':
      return Math.fround(value);
    case 'f64':
      return value;
  }
}

/** Tells -0 from 0, and finds NaN. */
export function isConstant(value: Value, expected: number): boolean {
  return value.kind === 'constant' && Object.is(value.value, expected);
}

/** As `console.log` prints it. */
export function numberText(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

/** Equal exactly when two values of one kernel are the same. */
export function valueKey(value: Value): string {
  if (value.kind === 'variable') return `%${value.id}`;
  return `${numberText(value.value)}:${value.type}`;
}

export function sameValue(a: Value, b: Value): boolean {
  return a === b || (b.kind === 'constant' && a.type === b.type && isConstant(a, b.value));
}

/** The `n` of a constant that is `2 ** n` or its negative. */
export function binaryExponent(value: Value): number | undefined {
  const size = value.kind === 'constant' ? Math.abs(value.value) : NaN;
  const exponent = Math.round(Math.log2(size));
  return Number.isFinite(exponent) && size === 2 ** exponent ? exponent : undefined;
}
