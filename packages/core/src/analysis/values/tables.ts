import { TABLE_PIECE } from '../../ir/tables.js';
import { inPieces, type Steps } from '../../steps.js';
import { FRACTION, NAN, NEGATIVE_ZERO, ZERO, type Range } from './range.js';

const KNOWN = new WeakMap<readonly number[], Range>();

/** It includes the 0 that a load out of bounds gives. */
export function* tableRange(values: readonly number[]): Steps<Range> {
  const known = KNOWN.get(values);
  if (known) return known;
  const found = { low: 0, high: 0, may: ZERO };
  yield* inPieces(values.length, TABLE_PIECE, (start, end) => {
    for (let index = start; index < end; index++) {
      const value = values[index]!;
      if (value < found.low) found.low = value;
      if (value > found.high) found.high = value;
      if (Math.trunc(value) !== value) found.may |= Number.isNaN(value) ? NAN : FRACTION;
      else if (Object.is(value, -0)) found.may |= NEGATIVE_ZERO;
    }
  });
  KNOWN.set(values, found);
  return found;
}
