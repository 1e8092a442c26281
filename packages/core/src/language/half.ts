export const LARGEST_HALF = 65504;

/** Rounds to the nearest f16, ties to even. */
export function roundToHalf(value: number): number {
  const size = Math.abs(value);
  if (!(size > 0 && size < Infinity)) return value;
  let binade = 2 ** -14;
  while (binade * 2 <= size && binade <= LARGEST_HALF) binade *= 2;
  // A double of this size has the spacing of an f16 in that binade, so adding it does the rounding.
  const shifter = binade * 2 ** 42;
  const rounded = size + shifter - shifter;
  return Math.sign(value) * (rounded > LARGEST_HALF ? Infinity : rounded);
}
