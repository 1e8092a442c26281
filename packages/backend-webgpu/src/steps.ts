/** Commands in the terms that WebGPU has: every offset and size is a multiple of four, and every grid fits. */
import type { Triple } from '@lanewise/core/compiler';
import type { Block } from './block.js';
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
}

export interface IndirectDispatch {
  readonly kind: 'dispatch-indirect';
  readonly bound: BoundProgram;
  readonly scalars: readonly number[];
  /** The byte of the device's `grids` at which an earlier step left the sizes. */
  readonly grid: number;
  /** Gets that place's bytes once the work is done. */
  readonly deliver: (data: Uint8Array) => void;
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
