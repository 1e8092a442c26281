/** A table may have a million elements, so it is walked by plain loops, a piece at a time. */
import { inPieces, type Steps } from '../steps.js';
import { toHalfBits } from './half.js';
import type { TableArray } from './nodes.js';
import { STORAGE_CLASSES } from './storage.js';

/** Under a millisecond of arithmetic. */
export const TABLE_PIECE: number = 2 ** 14;

export function* convertAll(values: ArrayLike<number>, convert: (value: number) => number): Steps<number[]> {
  const converted = Array<number>(values.length);
  yield* inPieces(values.length, TABLE_PIECE, (start, end) => {
    for (let index = start; index < end; index++) converted[index] = convert(values[index]!);
  });
  return converted;
}

/** As the elements lie in memory. */
export function tableBytes({ element, values }: TableArray): Uint8Array<ArrayBuffer> {
  return new Uint8Array(
    new STORAGE_CLASSES[element](element === 'f16' ? values.map(toHalfBits) : values).buffer,
  );
}
