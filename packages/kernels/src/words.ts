import type { NumberType } from '@lanewise/core';
import { ELEMENTS } from '@lanewise/core/compiler';

/** The 32-bit words that an element takes in a register. Tiles and thresholds are given for one, and shrink with two. */
export function wordsOf({ name }: NumberType): number {
  return Math.ceil(ELEMENTS[name].bytes / 4);
}
