import { fromHalfBits, toHalfBits } from '../ir/half.js';

export const LARGEST_HALF = 65504;

/** Rounds to the nearest f16, ties to even. */
export function roundToHalf(value: number): number {
  return fromHalfBits(toHalfBits(value));
}
