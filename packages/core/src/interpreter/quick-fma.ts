/** The same as `fmaF64`, and far quicker on numbers of ordinary size. */
import { addToOdd, fmaF64, sumError } from '../ir/fma.js';

/** Between these sizes, no step of the method overflows or underflows. */
const SAFE_LOW = 2 ** -400;
const SAFE_HIGH = 2 ** 400;
/** Multiplying by this splits a double into halves whose products are exact. */
const SPLITTER = 2 ** 27 + 1;

export function quickFma(a: number, b: number, c: number): number {
  if (!isSafe(a) || !isSafe(b) || !isSafe(c)) return fmaF64(a, b, c);
  const product = a * b;
  const sum = product + c;
  return sum + addToOdd(sumError(product, c, sum), productError(a, b, product));
}

function isSafe(value: number): boolean {
  const size = Math.abs(value);
  return size > SAFE_LOW && size < SAFE_HIGH;
}

function highHalf(value: number): number {
  const scaled = value * SPLITTER;
  return scaled - (scaled - value);
}

/** What rounding took from `product`, exactly. */
function productError(a: number, b: number, product: number): number {
  const aHigh = highHalf(a);
  const bHigh = highHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}
