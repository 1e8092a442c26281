/** A table may have a million elements, so it is walked by plain loops, a piece at a time. */
import { inPieces, type Steps } from '../steps.js';
import { ELEMENTS } from './elements.js';
import type { TableArray } from './nodes.js';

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
  const { storage, coding } = ELEMENTS[element];
  const elements = new storage(values.length);
  elements.set(coding ? values.map(coding.toBits) : values);
  return new Uint8Array(elements.buffer);
}
