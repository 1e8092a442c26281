/** The types of numbers, and what they become where paths merge. */
import type { Value } from '../ir/nodes.js';
import { constant } from '../ir/values.js';
import type { Float, FloatTraits, Integer, Numeric, Precision, Range } from './terms.js';

export const I32: Range = { min: -(2 ** 31), max: 2 ** 31 - 1 };
export const U32: Range = { min: 0, max: 2 ** 32 - 1 };
/** Reads the same as i32 and as u32. */
export const NATURAL: Range = { min: 0, max: I32.max };
const EXACT_IN_F32: Range = { min: -(2 ** 24), max: 2 ** 24 };
const ONE: Range = { min: 1, max: 1 };

export type NumberType =
  | ({ readonly kind: 'integer' } & Range)
  | {
      readonly kind: 'quotient';
      readonly dividend: Range;
      readonly divisor: Range;
      readonly mayBeNegated: boolean;
    }
  | ({ readonly kind: 'float' } & FloatTraits);

export function contains(outer: Range, inner: Range): boolean {
  return outer.min <= inner.min && inner.max <= outer.max;
}

export function isUnsigned({ max }: Range): boolean {
  return max > I32.max;
}

export function isIntegerLiteral(value: number): boolean {
  return Number.isInteger(value) && value >= I32.min && value <= U32.max;
}

export function integer(ir: Value, range: Range): Integer {
  if (ir.kind !== 'constant') return { kind: 'integer', ir, min: range.min, max: range.max };
  return integerConstant(isUnsigned(range) ? ir.value >>> 0 : ir.value);
}

export function integerConstant(value: number): Integer {
  return { kind: 'integer', ir: constant('i32', value), min: value + 0, max: value + 0 };
}

export function float(ir: Value, precision = ir.type as Precision): Float {
  return { kind: 'float', ir, precision, computed: true, roundsInteger: false };
}

/** The integer that a number is, if its type says so. */
export function asInteger(number: Numeric): Integer | undefined {
  if (number.kind === 'literal')
    return isIntegerLiteral(number.value) ? integerConstant(number.value) : undefined;
  return number.kind === 'integer' ? number : undefined;
}

/** The value of a number that is known while compiling. */
export function constantOf(number: Numeric): number | undefined {
  if (number.kind === 'literal') return number.value;
  if (number.kind === 'quotient') {
    const [dividend, divisor] = [constantOf(number.dividend), constantOf(number.divisor)];
    return dividend === undefined || divisor === undefined || number.negated ? undefined : dividend / divisor;
  }
  if (number.ir.kind !== 'constant') return undefined;
  return number.kind === 'integer' ? number.min : number.ir.value;
}

/** i32 and u32 give i32. */
function joinRanges(ranges: readonly Range[]): Range {
  const min = ranges.reduce((least, range) => Math.min(least, range.min), Infinity);
  const max = ranges.reduce((most, range) => Math.max(most, range.max), -Infinity);
  return min < 0 && max > I32.max ? I32 : { min, max };
}

/** The widest precision among the floats, if there are any. */
export function precisionAmong(numbers: readonly (NumberType | Numeric)[]): Precision | undefined {
  return (['f64', 'f32', 'open'] as const).find((precision) =>
    numbers.some((number) => number.kind === 'float' && number.precision === precision),
  );
}

export function losesIntegerInF32(number: NumberType | Numeric): boolean {
  switch (number.kind) {
    case 'literal':
      return isIntegerLiteral(number.value) && Math.fround(number.value) !== number.value;
    case 'integer':
      return !contains(EXACT_IN_F32, number);
    case 'quotient':
      return !contains(EXACT_IN_F32, number.dividend);
    case 'float':
      return number.roundsInteger;
  }
}

function mayBeNegated(number: Numeric | NumberType): boolean {
  return 'negated' in number || ('mayBeNegated' in number && number.mayBeNegated);
}

/** A literal adapts, an integer and a quotient give a quotient, and anything with a float gives a float. */
export function joinTypes(numbers: readonly (NumberType | Numeric)[], otherwise: Precision): NumberType {
  const dividends: Range[] = [];
  const divisors: Range[] = [];
  for (const number of numbers) {
    if (number.kind === 'float' || (number.kind === 'literal' && !isIntegerLiteral(number.value))) {
      const precision = precisionAmong(numbers) ?? otherwise;
      return {
        kind: 'float',
        precision,
        computed: numbers.some((other) => other.kind === 'float' && other.computed),
        roundsInteger: numbers.some(
          (other) => (precision === 'f32' || other.kind === 'float') && losesIntegerInF32(other),
        ),
      };
    }
    dividends.push(
      number.kind === 'quotient'
        ? number.dividend
        : number.kind === 'literal'
          ? integerConstant(number.value)
          : number,
    );
    divisors.push(number.kind === 'quotient' ? number.divisor : ONE);
  }
  return numbers.some(({ kind }) => kind === 'quotient')
    ? {
        kind: 'quotient',
        dividend: joinRanges(dividends),
        divisor: joinRanges(divisors),
        mayBeNegated: numbers.some(mayBeNegated),
      }
    : { kind: 'integer', ...joinRanges(dividends) };
}
