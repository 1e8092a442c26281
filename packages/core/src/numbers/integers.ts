/** Arithmetic on integers of either sign, from the IR's signless operations. */
import type { OperationBuilder } from '../ir/builder.js';
import type { Value } from '../ir/nodes.js';
import { binaryExponent, constant, FALSE, int } from '../ir/values.js';
import type { Rounding } from './homes.js';
import type { Reading } from './proofs.js';

export interface Integer {
  readonly bits: Value;
  /** A natural number reads the same either way. */
  readonly reading: Reading | 'natural';
}

export function isNegative(b: OperationBuilder, { bits, reading }: Integer): Value {
  return reading === 'signed' ? b.op('lt', bits, int(0)) : FALSE;
}

export function isAboveZero(b: OperationBuilder, { bits, reading }: Integer): Value {
  return reading === 'signed' ? b.op('lt', int(0), bits) : b.op('ne', bits, int(0));
}

/** To be read as unsigned. */
export function sizeOf(b: OperationBuilder, { bits, reading }: Integer): Value {
  return reading === 'signed' ? b.op('abs', bits) : bits;
}

function suits(reading: Reading, ...integers: Integer[]): boolean {
  return integers.every((integer) => integer.reading === reading || integer.reading === 'natural');
}

function oneIf(b: OperationBuilder, condition: Value): Value {
  return b.select(condition, int(1), int(0));
}

export function compareIntegers(b: OperationBuilder, op: 'lt' | 'le' | 'eq', x: Integer, y: Integer): Value {
  if (suits('signed', x, y)) return b.op(op, x.bits, y.bits);
  const asUnsigned = b.op(op === 'eq' ? op : `${op}U`, x.bits, y.bits);
  if (op === 'eq') return b.and(b.not(b.or(isNegative(b, x), isNegative(b, y))), asUnsigned);
  return b.or(isNegative(b, x), b.and(b.not(isNegative(b, y)), asUnsigned));
}

export function integerExtreme(b: OperationBuilder, op: 'min' | 'max', x: Integer, y: Integer): Value {
  if (suits('signed', x, y)) return b.op(op, x.bits, y.bits);
  if (suits('unsigned', x, y)) return b.op(`${op}U`, x.bits, y.bits);
  const [first, second] = op === 'min' ? [x, y] : [y, x];
  return b.select(compareIntegers(b, 'lt', x, y), first.bits, second.bits);
}

export function integerSign(b: OperationBuilder, x: Integer): Value {
  return x.reading === 'signed'
    ? b.op('max', b.op('min', x.bits, int(1)), int(-1))
    : b.op('minU', x.bits, int(1));
}

/** Vector units divide by a constant best as unsigned, and by anything else as signed. */
function dividesSigned(x: Integer, y: Integer): boolean {
  return suits('signed', x, y) && !(suits('unsigned', x, y) && y.bits.kind === 'constant');
}

/** Has the dividend's sign. A zero divisor gives 0. */
export function remainder(b: OperationBuilder, x: Integer, y: Integer): Value {
  if (dividesSigned(x, y)) return b.op('rem', x.bits, y.bits);
  const size = b.op('remU', sizeOf(b, x), sizeOf(b, y));
  return x.reading === 'signed' ? b.select(isNegative(b, x), b.op('neg', size), size) : size;
}

/** The low bits of the rounded quotient. A zero divisor gives 0. */
export function quotient(b: OperationBuilder, x: Integer, y: Integer, rounding: Rounding): Value {
  const exponent = y.reading === 'natural' ? binaryExponent(y.bits) : undefined;
  const roundsDown = rounding === 'floor' || (rounding === 'trunc' && x.reading !== 'signed');
  if (exponent !== undefined && roundsDown)
    return b.op(x.reading === 'unsigned' ? 'shrU' : 'shr', x.bits, int(exponent));
  if (dividesSigned(x, y) && (rounding === 'trunc' || (y.reading === 'natural' && rounding !== 'round'))) {
    const whole = b.op('div', x.bits, y.bits);
    if (rounding === 'trunc' || (roundsDown && x.reading === 'natural')) return whole;
    const rest = b.op('rem', x.bits, y.bits);
    return b.op('add', whole, roundsDown ? b.op('shr', rest, int(31)) : oneIf(b, b.op('lt', int(0), rest)));
  }

  const dividend = sizeOf(b, x);
  const divisor = sizeOf(b, y);
  const first = isNegative(b, x);
  const second = isNegative(b, y);
  const negative = b.select(first, b.not(second), second);
  let size = b.op('divU', dividend, divisor);
  const mayGrow = rounding === 'floor' ? negative : rounding === 'ceil' ? b.not(negative) : undefined;
  if (rounding !== 'trunc' && mayGrow !== FALSE) {
    const rest = b.op('remU', dividend, divisor);
    const lack = b.op('sub', divisor, rest);
    // A half rounds towards +Infinity.
    const grows = mayGrow ?? b.select(negative, b.op('ltU', lack, rest), b.op('leU', lack, rest));
    size = b.op('add', size, oneIf(b, b.and(grows, b.op('ne', rest, int(0)))));
  }
  return negative.kind === 'constant' && !negative.value ? size : b.select(negative, b.op('neg', size), size);
}

/** The rounded square root, or 0 for a negative number. Even a GPU's f32 root is within 1 of it. */
export function squareRoot(b: OperationBuilder, x: Integer, rounding: Rounding): Value {
  const square = x.reading === 'signed' ? b.op('max', x.bits, int(0)) : x.bits;
  const estimate = b.op('sqrt', b.convert(x.reading === 'signed' ? 'toFloat' : 'toFloatU', 'f32', square));
  // The nearest whole number is the root or one more, and what it leaves is small enough to have a sign.
  const near = b.op('toInt', b.op('add', estimate, constant('f32', 0.5)));
  const left = b.op('sub', square, b.op('mul', near, near));
  if (rounding === 'ceil') return b.op('add', near, oneIf(b, b.op('lt', int(0), left)));
  if (rounding !== 'round') return b.op('add', near, b.op('shr', left, int(31)));
  const isLow = b.op('lt', near, left);
  const isHigh = b.and(b.op('lt', left, int(0)), b.op('le', left, b.op('neg', near)));
  return b.op('sub', b.op('add', near, oneIf(b, isLow)), oneIf(b, isHigh));
}

/** Rounded up for `ceil`, and otherwise down. It is 0 where it is not finite. */
export function logarithm(b: OperationBuilder, op: 'log2' | 'log10', x: Integer, rounding: Rounding): Value {
  const positive = b.op(x.reading === 'signed' ? 'max' : 'maxU', x.bits, int(1));
  // Rounding up counts the digits of the number before.
  const [counted, first] = rounding === 'ceil' ? [b.op('sub', positive, int(1)), 0] : [positive, 1];
  if (op === 'log2') return b.op('sub', int(32 - first), b.op('clz', counted));
  let digits: Value = int(0);
  for (let power = 10 ** first; power < 2 ** 32; power *= 10)
    digits = b.op('add', digits, oneIf(b, b.op('leU', int(power), counted)));
  return digits;
}
