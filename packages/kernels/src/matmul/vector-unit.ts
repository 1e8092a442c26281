/** All that the routines assume of a processor. A device tells only its lanes, and the rest goes with them. */

type Shape = readonly [rows: number, vectors: number];

export interface VectorUnit {
  /** Register tiles, the standard one first. */
  readonly tiles: readonly Shape[];
  /** Whether the other tiles fit in the registers too. Otherwise only tuning tries them. */
  readonly hasSpareRegisters: boolean;
  /** The dot products whose sums and operands fit in the registers together, for elements of one word and of two. */
  readonly dotTiles: readonly [Shape, Shape];
  /** A matrix of this many words stays in the caches however it lies. */
  readonly cachedWords: number;
}

/** SSE and WebAssembly may have sixteen registers, and no fused multiply and add. */
const NARROW: VectorUnit = {
  tiles: [
    [4, 2],
    [2, 4],
    [6, 4],
  ],
  hasSpareRegisters: false,
  dotTiles: [
    [2, 3],
    [1, 3],
  ],
  cachedWords: 2 ** 15,
};

/** Sixteen registers. */
const AVX2: VectorUnit = {
  tiles: [
    [6, 2],
    [4, 3],
    [6, 4],
  ],
  hasSpareRegisters: false,
  dotTiles: [
    [3, 3],
    [2, 2],
  ],
  cachedWords: 2 ** 15,
};

/** Thirty-two registers, and a second-level cache of at least 1 MiB. */
const AVX512: VectorUnit = {
  tiles: [
    [8, 2],
    [8, 3],
    [6, 4],
  ],
  hasSpareRegisters: true,
  dotTiles: [
    [3, 3],
    [3, 3],
  ],
  cachedWords: 2 ** 17,
};

export function vectorUnitOf(lanes: number): VectorUnit {
  return lanes <= 4 ? NARROW : lanes <= 8 ? AVX2 : AVX512;
}
