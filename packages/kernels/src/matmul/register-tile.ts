/** The inner step of a product on vector units: rows of A are broadcast, and columns of B lie in the lanes. */
import {
  helper,
  type Helper,
  type KernelArray,
  type NumberType,
  type ReadonlyKernelArray,
} from '@lanewise/core';
import { memoized } from '../memoized.js';
import { upTo } from '../shapes.js';
import { vectorUnitOf } from './vector-unit.js';

/** `rows × vectors` sums, which stay in registers. Equal tiles are one object. */
export interface RegisterTile {
  readonly lanes: number;
  readonly rows: number;
  readonly vectors: number;
  /** In columns. */
  readonly width: number;
}

export const registerTile = memoized((lanes: number, rows: number, vectors: number): RegisterTile => ({
  lanes,
  rows,
  vectors,
  width: lanes * vectors,
}));

export function standardTile(lanes: number): RegisterTile {
  return registerTile(lanes, ...vectorUnitOf(lanes).tiles[0]!);
}

interface TileSteps {
  /** Adds the products of `a[starts[row] + aStep]` with the vectors of `b` from `bIndex` on. */
  readonly addProducts: Helper<
    (
      sums: KernelArray,
      a: ReadonlyKernelArray,
      starts: KernelArray,
      aStep: number,
      b: ReadonlyKernelArray,
      bIndex: number,
    ) => void
  >;
  /** Puts the sums in the group's array, as the tile at `level` in a stack of them. */
  readonly share: Helper<(sums: KernelArray, stack: KernelArray, level: number) => void>;
}

export function tileSteps({ lanes, rows, vectors }: RegisterTile, TYPE: NumberType): TileSteps {
  const uses = { TYPE, LANES: lanes, ROWS: upTo(rows), VECTORS: upTo(vectors) };
  return {
    addProducts: helper(
      { uses },
      (
        { TYPE, LANES, ROWS, VECTORS },
        sums: KernelArray,
        a: ReadonlyKernelArray,
        starts: KernelArray,
        aStep: number,
        b: ReadonlyKernelArray,
        bIndex: number,
      ) => {
        for (const row of ROWS) {
          for (const vector of VECTORS) {
            const at = row * VECTORS.length + vector;
            sums[at] = TYPE(sums[at]! + a[starts[row]! + aStep]! * b[bIndex + vector * LANES]!);
          }
        }
      },
    ),
    share: helper(
      { uses },
      ({ localId, LANES, ROWS, VECTORS }, sums: KernelArray, stack: KernelArray, level: number) => {
        for (const row of ROWS) {
          for (const vector of VECTORS) {
            const at = row * VECTORS.length + vector;
            stack[(level * sums.length + at) * LANES + localId.x] = sums[at]!;
          }
        }
      },
    ),
  };
}
