/** A table may have a million elements, so it is walked by plain loops, a piece at a time. */
import { inPieces, type Steps } from '../steps.js';
import { toHalfBits } from './half.js';
import type { TableArray } from './nodes.js';

/** Under a millisecond of arithmetic. */
export const TABLE_PIECE: number = 2 ** 14;

const STORAGE = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
  u8: Uint8Array,
  i8: Int8Array,
  f16: Uint16Array,
};

export function* convertAll(values: ArrayLike<number>, convert: (value: number) => number): Steps<number[]> {
  const converted = Array<number>(values.length);
  yield* inPieces(values.length, TABLE_PIECE, (start, end) => {
    for (let index = start; index < end; index++) converted[index] = convert(values[index]!);
  });
  return converted;
}

/** As the elements lie in memory. */
export function tableBytes({ element, values }: TableArray): Uint8Array<ArrayBuffer> {
  return new Uint8Array(new STORAGE[element](element === 'f16' ? values.map(toHalfBits) : values).buffer);
}
