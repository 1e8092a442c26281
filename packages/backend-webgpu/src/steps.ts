/** Commands in the terms that WebGPU has: every offset and size is a multiple of four, and every grid fits. */
import type { LanewiseError } from '@lanewise/core';
import type { Triple } from '@lanewise/core/compiler';
import type { Block } from './block.js';
import { SLOT_WORDS } from './own-kernels.js';
import type { BoundProgram } from './program.js';

/** Launches from a buffer take the places in the device's `grids` in turn. Each is aligned as a uniform must be. */
export const GRID_PLACES = 256;
export const GRID_STRIDE = 256;
/** The words of a place that are in use. */
export const GRID_WORDS = 16;

export interface Dispatch {
  readonly kind: 'dispatch';
  readonly bound: BoundProgram;
  readonly scalars: readonly number[];
  /** Of the whole launch. One that is too large becomes several dispatches as it is encoded. */
  readonly threads: Triple;
  /** Where its groups are counted, if it may be skipped. Each further dispatch has the next slot. */
  readonly slot?: Slot;
  /** Its groups always start, and look in the slot themselves. */
  readonly checksSlot?: boolean;
}

/** A place in a graph's table. */
export interface Slot {
  readonly gate: { readonly first: number; readonly table?: Block };
  readonly index: number;
}

export function slotOffset({ gate, index }: Slot): number {
  return 4 * SLOT_WORDS * (gate.first + index);
}

export function groupsOf({ bound: { ir }, threads }: Dispatch): Triple {
  const [width, height, depth] = ir.workgroup;
  return [Math.ceil(threads[0] / width), Math.ceil(threads[1] / height), Math.ceil(threads[2] / depth)];
}

/** Visits the dispatches that a launch takes, with the first group and the size of each. */
export function forEachPiece(
  step: Dispatch,
  most: number,
  visit: (first: Triple, size: Triple) => void,
): void {
  const [x, y, z] = groupsOf(step);
  for (let k = 0; k < z; k += most) {
    for (let j = 0; j < y; j += most) {
      for (let i = 0; i < x; i += most)
        visit([i, j, k], [Math.min(x - i, most), Math.min(y - j, most), Math.min(z - k, most)]);
    }
  }
}

export interface IndirectDispatch {
  readonly kind: 'dispatch-indirect';
  readonly bound: BoundProgram;
  readonly scalars: readonly number[];
  /** The byte of the device's `grids` at which an earlier step left the sizes. */
  readonly grid: number;
  /** Gets that place's bytes once the work is done, and says if the counts were too large. */
  readonly judge: (data: Uint8Array) => LanewiseError | undefined;
}

/** Between two different blocks. */
export interface Copy {
  readonly kind: 'copy';
  readonly source: Block;
  readonly from: number;
  readonly target: Block;
  readonly to: number;
  readonly bytes: number;
}

export interface Clear {
  readonly kind: 'clear';
  readonly target: Block;
  readonly to: number;
  readonly bytes: number;
}

export interface Write {
  readonly kind: 'write';
  readonly data: Uint8Array;
  readonly target: Block;
  readonly to: number;
}

export interface Read {
  readonly kind: 'read';
  readonly source: Block;
  readonly from: number;
  readonly bytes: number;
  /** Its argument is valid only during the call. */
  readonly deliver: (data: Uint8Array) => void;
}

export type Step = Dispatch | IndirectDispatch | Copy | Clear | Write | Read;
