import type { Triple } from '@lanewise/core/compiler';
import type { ItemShape } from '../item-shape.js';
import type { Atomics } from '../machine/orders.js';

/**
 * What a kernel's module exports as `run`.
 *
 * The grid is cut into items of `span` threads. A call runs `count` of them, going along `axes[0]` from the one
 * whose place on the three `axes` is `first`, `row` and `layer`, and on into later rows.
 *
 * - `args` points to the launch's buffers and scalars, as `BatchEncoder` writes them.
 * - `scratch` is `scratchBytes` of memory, aligned to 64, that no other running call uses. It may hold anything, but
 *   for the orders of `machine/orders.ts`.
 * - `tables` points to a copy of the kernel's `tables`.
 *
 * A `count` of 0 touches no memory. It makes `first` passes of a loop that only optimised code runs quickly.
 *
 * A call that reaches a `fail` gives its site, and leaves the rest of its items undone. Others give 0.
 */
export type Entry = (
  args: number,
  scratch: number,
  tables: number,
  threadsX: number,
  threadsY: number,
  threadsZ: number,
  first: number,
  row: number,
  layer: number,
  count: number,
) => number;

/** Those of an `Entry`, by the names of the machine program's inputs. */
export const PARAMETERS = [
  'arguments',
  'scratch',
  'table',
  'threads',
  'y',
  'z',
  'start',
  'row',
  'layer',
  'count',
] as const;

/** The 32-bit lanes of a v128. */
export const WIDTH = 4;

export interface KernelShape extends ItemShape {
  readonly workgroup: Triple;
  readonly atomics: Atomics;
}

export interface KernelCode {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly shape: KernelShape;
  readonly scratchBytes: number;
  readonly tables: Uint8Array;
}

/** What the host can run. */
export interface Host {
  /** Whether it has relaxed SIMD, and fuses its multiply and add. */
  readonly isRelaxed: boolean;
  /** Whether its compiler puts instructions in an order of its own. */
  readonly reorders: boolean;
  readonly memory: 'shared' | 'private';
}

export const PAGE_BYTES = 2 ** 16;
export const MAX_PAGES = 2 ** 16;
