import { createHash } from 'node:crypto';
import { charge, inPieces, isDue, type Steps } from '@lanewise/core/stepwise';

/** Under a millisecond of hashing. */
const PIECE = 2 ** 17;
const BYTES_PER_UNIT = 256;

/** Stands in a cache's key for parts that may come to many megabytes. */
export function* digestOf(parts: Iterable<string | Uint8Array>): Steps<string> {
  const hash = createHash('sha256');
  for (const part of parts) {
    if (typeof part === 'string' && part.length <= PIECE) hash.update(`${part.length} ${part}`);
    else {
      hash.update(`${part.length} `);
      yield* inPieces(part.length, PIECE, (start, end) => hash.update(part.slice(start, end)));
    }
    charge(Math.floor(part.length / BYTES_PER_UNIT));
    if (isDue()) yield;
  }
  return hash.digest('hex');
}
