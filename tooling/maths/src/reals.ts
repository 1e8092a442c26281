/** A real number in fixed point, with enough bits for the digits of 2/π that the largest f64 needs. */
export type Real = bigint;

export const FRACTION_BITS = 1400n;
export const ONE: Real = 1n << FRACTION_BITS;

export function times(a: Real, b: Real): Real {
  return (a * b) >> FRACTION_BITS;
}

export function over(a: Real, b: Real): Real {
  return (a << FRACTION_BITS) / b;
}

export function toReal(value: number): Real {
  return BigInt(Math.round(value * 2 ** 400)) << (FRACTION_BITS - 400n);
}

export function toNumber(value: Real): number {
  return Number(value >> (FRACTION_BITS - 400n)) / 2 ** 400;
}

/** The leading `bits` bits of a positive number. */
export function truncate(value: Real, bits: number): Real {
  const dropped = BigInt(value.toString(2).length - bits);
  return (value >> dropped) << dropped;
}

/** Sums a power series from its first coefficient and the ratio of coefficient `k + 1` to coefficient `k`. */
export function series(x: Real, first: Real, ratio: (k: number) => readonly [number, number]): Real {
  let sum = 0n;
  for (let k = 0, term = first; term > 1n || term < -1n; k++) {
    sum += term;
    const [numerator, denominator] = ratio(k);
    term = (times(term, x) * BigInt(numerator)) / BigInt(denominator);
  }
  return sum;
}

/** atan(1/n) when `sign` is -1, and atanh(1/n) when it is 1. */
function inverseTangent(n: bigint, sign: 1 | -1): Real {
  return series(ONE / (n * n), ONE / n, (k) => [sign * (2 * k + 1), 2 * k + 3]);
}

export const PI: Real = 4n * (inverseTangent(2n, -1) + inverseTangent(3n, -1));
export const LN2: Real = 2n * inverseTangent(3n, 1);
export const LN10: Real = 3n * LN2 + 2n * inverseTangent(9n, 1);
