/** `a * b + c` with one rounding, which JavaScript lacks. */
import { powerOfTwo } from './power-of-two.js';

const bits = new DataView(new ArrayBuffer(8));

/** The operands must be f32 values. Their product is then exact in a double. */
export function fmaF32(a: number, b: number, c: number): number {
  return Math.fround(addToOdd(a * b, c));
}

export function fmaF64(a: number, b: number, c: number): number {
  if (a === 0 || b === 0 || !Number.isFinite(a) || !Number.isFinite(b)) return a * b + c;
  if (c === 0) return a * b;
  return Number.isFinite(c) ? fmaOfIntegers(a, b, c) : c;
}

/** What rounding took from `sum`, exactly. */
export function sumError(a: number, b: number, sum: number): number {
  const bPart = sum - a;
  return a - (sum - bPart) + (b - bPart);
}

/** An inexact sum goes to the neighbour whose last bit is set, so a second rounding sees no false tie. */
export function addToOdd(a: number, b: number): number {
  const sum = a + b;
  const error = sumError(a, b, sum);
  if (error === 0 || !Number.isFinite(sum)) return sum;
  bits.setFloat64(0, sum);
  const low = bits.getInt32(4);
  if (low & 1) return sum;
  const towardsZero = error > 0 !== sum > 0;
  bits.setInt32(4, towardsZero ? low - 1 : low + 1);
  if (towardsZero && low === 0) bits.setInt32(0, bits.getInt32(0) - 1);
  return bits.getFloat64(0);
}

/** A finite `value` is `digits * 2 ** exponent`. */
function decompose(value: number): { digits: bigint; exponent: number } {
  let exponent = 0;
  for (; value % 1 !== 0; exponent -= 32) value *= 2 ** 32;
  return { digits: BigInt(value), exponent };
}

function fmaOfIntegers(a: number, b: number, c: number): number {
  const x = decompose(a);
  const y = decompose(b);
  const z = decompose(c);
  const exponent = Math.min(x.exponent + y.exponent, z.exponent);
  const total =
    ((x.digits * y.digits) << BigInt(x.exponent + y.exponent - exponent)) +
    (z.digits << BigInt(z.exponent - exponent));
  const size = total < 0n ? -total : total;
  const dropped = Math.max(size.toString(2).length - 53, -1074 - exponent, 0);
  let kept = size >> BigInt(dropped);
  const twiceRest = (size - (kept << BigInt(dropped))) * 2n;
  const unit = 1n << BigInt(dropped);
  if (twiceRest > unit || (twiceRest === unit && kept % 2n === 1n)) kept++;
  return (total < 0n ? -1 : 1) * Number(kept) * powerOfTwo(exponent + dropped);
}
