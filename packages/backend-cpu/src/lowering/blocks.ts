/**
 * Lanes that are far apart in memory, but each want several neighbouring cells, move those as one block. Blocks become
 * fields, and fields blocks, by a transposition of squares.
 */
import { ELEMENTS, type ElementType, type Value } from '@lanewise/core/compiler';
import type { Emitter } from './emitter.js';

/** Of 32 or 64-bit elements, this many fill 16 bytes. Narrower ones come a word at a time. */
export function cellsPerBlock(element: ElementType): number {
  const { bytes } = ELEMENTS[element];
  return (bytes < 4 ? 4 : 16) / bytes;
}

/** Transposes each square of the two or four vectors. */
export function transposeSquares(emitter: Emitter, vectors: readonly Value[], lanes: number): Value[] {
  const side = vectors.length;
  /** In each square, takes runs of `run` lanes from one half of two vectors in turn. */
  const zip = (a: Value, b: Value, run: number): Value[] =>
    [0, side / 2].map((half) =>
      emitter.permute([a, b], lanes, (lane) => {
        const square = lane - (lane % side);
        const turn = Math.floor((lane % side) / run);
        return (turn % 2) * lanes + square + half + (turn >> 1) * run + (lane % run);
      }),
    );
  const [a, b, c, d] = vectors as [Value, Value, Value, Value];
  if (side === 2) return zip(a, b, 1);
  const upper = zip(a, b, 1);
  const lower = zip(c, d, 1);
  return [0, 1].flatMap((half) => zip(upper[half]!, lower[half]!, 2));
}
