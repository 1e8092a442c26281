import { powerOfTwo } from '../ir/power-of-two.js';
import { helper } from '../language/helper.js';
import type { Binary, Format, Unary } from './format.js';

export function round(): Unary {
  return helper({}, (_, x: number) => {
    const above = Math.ceil(x);
    return above - 0.5 > x ? above - 1 : above;
  });
}

export function sign(): Unary {
  return helper({}, (_, x: number) => (x > 0 ? 1 : x < 0 ? -1 : x));
}

/** Long division whose digits are half a significand wide, so that every step is exact. */
export function mod(format: Format): Binary {
  const step = helper({ uses: format }, ({ head }, a: number, b: number) => {
    const digit = Math.trunc(a / b);
    const bHead = head(b);
    const rest = a - digit * bHead - digit * (b - bHead);
    // The quotient may have been rounded up to a whole number.
    return rest < 0 ? rest + b : rest;
  });
  const uses = { ...format, step, RADIX: powerOfTwo(format.PRECISION >> 1) };
  return helper({ uses }, ({ step, flipSign, topWord, RADIX }, x: number, y: number) => {
    const a = Math.abs(x);
    const b = Math.abs(y);
    let rest = a;
    if (b * RADIX <= a) {
      let divisor = b;
      if (b > 0 && a < Infinity) while (divisor * RADIX <= a) divisor *= RADIX;
      for (; divisor > b; divisor *= 1 / RADIX) rest = step(rest, divisor);
    }
    const result = flipSign(step(rest, b), topWord(x));
    return a < b ? x : result;
  });
}
