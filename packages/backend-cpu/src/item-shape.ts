import type { Axis, Triple } from '@lanewise/core/compiler';
import type { Atomics } from './machine/orders.js';

/** How a kernel's grid is cut into items, as `c/kernel-abi.ts` describes it. */
export interface ItemShape {
  readonly span: Triple;
  readonly axes: readonly [Axis, Axis, Axis];
  /** A rough time for one item. `Infinity` when a loop's length is not known. */
  readonly itemCycles: number;
  /** Whether an item may write back elements outside its footprint. */
  readonly strays: boolean;
}

/** All that whoever calls a kernel's code must know of it. */
export interface KernelLayout extends ItemShape {
  readonly scratchBytes: number;
  readonly atomics: Atomics;
}
