/** IEEE 754 binary16, as an f16 element holds it. */
const SIGN = 0x8000;
const INFINITY = 0x7c00;
const QUIET_NAN = 0x7e00;
const SMALLEST_NORMAL = 2 ** -14;
/** Halfway from the largest f16 to the next power of two. */
const OVERFLOW = 65520;
/** The distance between neighbours, for each value of the exponent field. */
const STEPS = Float64Array.from({ length: 31 }, (_, exponent) => 2 ** (Math.max(exponent, 1) - 25));
/** Adding this to a small non-negative number leaves no bits for a fraction. */
const NO_FRACTION = 2 ** 52;

/** Rounds once to the nearest f16, with ties to even. */
export function toHalfBits(value: number): number {
  if (Number.isNaN(value)) return QUIET_NAN;
  const sign = value < 0 || Object.is(value, -0) ? SIGN : 0;
  const size = Math.abs(value);
  if (size >= OVERFLOW) return sign | INFINITY;
  const exponent = Math.max(1, 32 - Math.clz32(size / SMALLEST_NORMAL));
  const steps = size / STEPS[exponent]! + NO_FRACTION - NO_FRACTION;
  // `steps` includes the leading bit, which adds one to the exponent field, and so does a carry.
  return sign | (((exponent - 1) << 10) + steps);
}

export function fromHalfBits(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31 && fraction !== 0) return NaN;
  const size = exponent === 31 ? Infinity : (exponent === 0 ? fraction : fraction + 1024) * STEPS[exponent]!;
  return bits & SIGN ? -size : size;
}
