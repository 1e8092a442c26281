/** Arithmetic on integers of either sign, from the IR's signless operations. */
import type { Constant, Value } from '../ir/nodes.js';
import { constant, FALSE, TRUE } from '../ir/values.js';
import type { Emitter } from './emitter.js';
import { constantOf, contains, I32, integer, isUnsigned, NATURAL, U32 } from './number-types.js';
import type { Integer, Quotient, Range, Term } from './terms.js';

export type Rounding = 'trunc' | 'floor' | 'ceil';

const MIRRORED = { trunc: 'trunc', floor: 'ceil', ceil: 'floor' } as const;

export function int(value: number): Constant {
  return constant('i32', value);
}

/** The check engine reads a constant as signed, so one above i32 has to say that it is not. */
export function bitsOf(e: Emitter, number: Integer): Value {
  return number.ir.kind === 'constant' && isUnsigned(number)
    ? e.unfolded('asUnsigned', 'i32', number.ir)
    : number.ir;
}

/** A result wraps to i32 unless it is sure to fit. */
function wrapped(...bounds: number[]): Range {
  const range = { min: Math.min(...bounds) + 0, max: Math.max(...bounds) + 0 };
  return contains(I32, range) ? range : I32;
}

export function integerArithmetic(e: Emitter, op: 'add' | 'sub' | 'mul', a: Integer, b: Integer): Integer {
  // Either may be an overflow that is not yet reported, and only the full range keeps that in mind.
  const unbounded = [a, b].some((operand) => contains(operand, I32));
  const bounds = {
    add: [a.min + b.min, a.max + b.max],
    sub: [a.min - b.max, a.max - b.min],
    mul: [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max],
  }[op];
  return integer(e.op(op, bitsOf(e, a), bitsOf(e, b)), unbounded ? I32 : wrapped(...bounds));
}

export function negateInteger(e: Emitter, a: Integer): Integer {
  return integer(e.op('neg', bitsOf(e, a)), wrapped(-a.min, -a.max));
}

/** Goes by value: that of -2147483648 is a u32. */
export function magnitude(e: Emitter, a: Integer): Integer {
  return a.min >= 0 ? a : integer(e.op('abs', a.ir), { min: 0, max: Math.max(-a.min, a.max) });
}

function isNegative(e: Emitter, a: Integer): Value {
  return a.min >= 0 ? FALSE : a.max < 0 ? TRUE : e.op('lt', a.ir, int(0));
}

/** One may be negative and the other above i32, so no single reading suits both. */
function isMixed(a: Range, b: Range): boolean {
  return (a.min < 0 && isUnsigned(b)) || (b.min < 0 && isUnsigned(a));
}

function unsignedOp(
  e: Emitter,
  op: 'ltU' | 'leU' | 'divU' | 'remU' | 'minU' | 'maxU',
  a: Integer,
  b: Integer,
): Value {
  const read = (number: Integer): Value =>
    number.min < 0 ? e.unfolded('asUnsigned', 'i32', number.ir) : bitsOf(e, number);
  return a.ir.kind === 'constant' && b.ir.kind === 'constant'
    ? e.op(op, a.ir, b.ir)
    : e.op(op, read(a), read(b));
}

export function compareIntegers(e: Emitter, op: 'lt' | 'le' | 'eq', a: Integer, b: Integer): Value {
  if (!isUnsigned(a) && !isUnsigned(b)) return e.op(op, a.ir, b.ir);
  if (op === 'eq') {
    const [x, y] = [a, b].map((number) =>
      number.min < 0 || number.ir.kind === 'constant' ? e.op('asUnsigned', number.ir) : number.ir,
    );
    return e.and(e.not(e.or(isNegative(e, a), isNegative(e, b))), e.op('eq', x!, y!));
  }
  const asUnsigned = unsignedOp(e, op === 'lt' ? 'ltU' : 'leU', a, b);
  return e.or(isNegative(e, a), e.and(e.not(isNegative(e, b)), asUnsigned));
}

export function integerExtreme(e: Emitter, op: 'min' | 'max', a: Integer, b: Integer): Integer {
  const range = { min: Math[op](a.min, b.min), max: Math[op](a.max, b.max) };
  if (isMixed(a, b)) {
    const [first, second] = op === 'min' ? [a, b] : [b, a];
    return integer(e.select(compareIntegers(e, 'lt', a, b), bitsOf(e, first), bitsOf(e, second)), range);
  }
  return integer(
    isUnsigned(a) || isUnsigned(b) ? unsignedOp(e, `${op}U`, a, b) : e.op(op, a.ir, b.ir),
    range,
  );
}

function exponentOf(divisor: Integer): number | undefined {
  const value = constantOf(divisor) ?? 0;
  return value > 0 && (value & (value - 1)) === 0 ? 31 - Math.clz32(value) : undefined;
}

/** Has the dividend's sign. A zero divisor gives 0. */
export function remainder(e: Emitter, a: Integer, b: Integer): Integer {
  const largest = Math.max(Math.max(-b.min, b.max) - 1, 0);
  const range = {
    min: Math.max(Math.min(a.min, 0), -largest) + 0,
    max: Math.min(Math.max(a.max, 0), largest),
  };
  if (a.min >= 0 && exponentOf(b) !== undefined) return integer(e.op('and', a.ir, int(b.min - 1)), range);
  if (!isUnsigned(a) && !isUnsigned(b)) return integer(e.op('rem', a.ir, b.ir), range);
  const size = unsignedOp(e, 'remU', magnitude(e, a), magnitude(e, b));
  return integer(a.min >= 0 ? size : e.select(isNegative(e, a), e.op('neg', size), size), range);
}

function divideNaturals(e: Emitter, a: Integer, b: Integer, roundsUp: Value): Integer {
  const range = { min: 0, max: Math.ceil(a.max / Math.max(b.min, 1)) };
  const exponent = exponentOf(b);
  const unsigned = isUnsigned(a) || isUnsigned(b);
  const whole = integer(
    exponent !== undefined
      ? e.op(unsigned ? 'shrU' : 'shr', a.ir, int(exponent))
      : unsigned
        ? unsignedOp(e, 'divU', a, b)
        : e.op('div', a.ir, b.ir),
    range,
  );
  if (roundsUp.kind === 'constant' && !roundsUp.value) return whole;
  const inexact = e.op('ne', remainder(e, a, b).ir, int(0));
  const sum = e.op('add', bitsOf(e, whole), e.select(e.and(roundsUp, inexact), int(1), int(0)));
  return integer(isUnsigned(range) ? e.op('asUnsigned', sum) : sum, range);
}

function divideSigned(e: Emitter, a: Integer, b: Integer, rounding: Rounding): Integer {
  const size = Math.max(-a.min, a.max);
  const range =
    b.min > 0
      ? { min: Math.min(Math.floor(a.min / b.min), 0), max: Math.max(Math.ceil(a.max / b.min), 0) }
      : wrapped(-size, size);
  const exponent = exponentOf(b);
  if (rounding === 'floor' && exponent) {
    // A shift would hide an overflow from the check engine. Dividing by 1 shows it, and optimises away.
    return integer(e.op('shr', contains(a, I32) ? e.op('div', a.ir, int(1)) : a.ir, int(exponent)), range);
  }
  const whole = e.op('div', a.ir, b.ir);
  if (rounding === 'trunc') return integer(whole, range);
  const rest = e.op('rem', a.ir, b.ir);
  // The sign of this is the sign of the fraction that the division dropped.
  const dropped = b.min >= 0 ? rest : e.select(isNegative(e, b), e.op('neg', rest), rest);
  if (rounding === 'floor') return integer(e.op('add', whole, e.op('shr', dropped, int(31))), range);
  return integer(e.op('add', whole, e.select(e.op('lt', int(0), dropped), int(1), int(0))), range);
}

function divideMixed(
  e: Emitter,
  a: Integer,
  b: Integer,
  rounding: Rounding,
): { negative: Value; size: Integer } {
  const negative = e.or(isNegative(e, a), isNegative(e, b));
  const roundsUp = rounding === 'trunc' ? FALSE : rounding === 'floor' ? negative : e.not(negative);
  return { negative, size: divideNaturals(e, magnitude(e, a), magnitude(e, b), roundsUp) };
}

/** A zero divisor gives 0. A result that may be negative wraps to i32. */
export function divideIntegers(e: Emitter, { negated, ...quotient }: Quotient, rounding: Rounding): Integer {
  if (negated) {
    const opposite = negateInteger(e, divideIntegers(e, quotient, MIRRORED[rounding]));
    return integer(e.select(negated, opposite.ir, divideIntegers(e, quotient, rounding).ir), I32);
  }
  const { dividend: a, divisor: b } = quotient;
  if (a.min >= 0 && b.min >= 0) return divideNaturals(e, a, b, rounding === 'ceil' ? TRUE : FALSE);
  if (!isMixed(a, b)) return divideSigned(e, a, b, rounding);
  const { negative, size } = divideMixed(e, a, b, rounding);
  return integer(e.select(negative, negateInteger(e, size).ir, bitsOf(e, size)), I32);
}

/** As `divideIntegers`, but a u32 over a divisor of unknown sign keeps its value whichever sign that has. */
export function roundQuotient(e: Emitter, quotient: Quotient, rounding: Rounding): Term {
  const { dividend, divisor } = quotient;
  if (quotient.negated || !isUnsigned(dividend) || divisor.min >= 0 || divisor.max < 0)
    return divideIntegers(e, quotient, rounding);
  const { negative, size } = divideMixed(e, dividend, divisor, rounding);
  const options = [
    { when: negative, term: negateInteger(e, size) },
    { when: e.not(negative), term: size },
  ];
  return { kind: 'choice', options, byValue: true };
}

export type BitwiseOp = 'and' | 'or' | 'xor' | 'shl' | 'shr' | 'shrU';

export function bitwiseRange(op: BitwiseOp, a: Integer, b: Integer): Range {
  const naturals = [a, b].filter((operand) => contains(NATURAL, operand)).map(({ max }) => max);
  const count = b.ir.kind === 'constant' ? b.ir.value & 31 : undefined;
  switch (op) {
    case 'and':
      return naturals.length > 0 ? { min: 0, max: Math.min(...naturals) } : I32;
    case 'or':
    case 'xor':
      return naturals.length === 2 ? { min: 0, max: 2 ** (32 - Math.clz32(Math.max(...naturals))) - 1 } : I32;
    case 'shl':
      return count === undefined ? I32 : wrapped(a.min * 2 ** count, a.max * 2 ** count);
    case 'shr': {
      const { min, max } = isUnsigned(a) ? I32 : a;
      return count === undefined
        ? { min: Math.min(min, 0), max: Math.max(max, 0) }
        : { min: min >> count, max: max >> count };
    }
    case 'shrU':
      return { min: 0, max: (a.min < 0 ? U32.max : a.max) >>> (count ?? 0) };
  }
}
