/** A kernel's layout as the addon, the queues and the disk cache each take it. */
import type { KernelIR } from '@lanewise/core/compiler';
import type { Mode } from '@lanewise/runtime';
import type { LoadedKernel } from '../commands/batch-encoder.js';
import { groupOperationsOf } from '../commands/small-batch.js';
import type { KernelLayout } from '../item-shape.js';
import type { Address, KernelShape } from './addon.js';

/** About what a core sustains. */
const INSTRUCTIONS_PER_CYCLE = 2.5;

export function shapeOf({ workgroup }: KernelIR, layout: KernelLayout): KernelShape {
  const { span, scratchBytes, atomics, itemCycles } = layout;
  return { span, workgroup, scratchBytes, atomics, itemCost: itemCycles * INSTRUCTIONS_PER_CYCLE };
}

export function loadedKernel(ir: KernelIR, mode: Mode, layout: KernelLayout, address: Address): LoadedKernel {
  const { span, axes, itemCycles, strays } = layout;
  return {
    ir,
    address,
    item: { span, axes, itemCycles, strays },
    groupOperations: groupOperationsOf(ir, mode),
  };
}

/** JSON has no `Infinity`. */
export interface StoredLayout extends Omit<KernelLayout, 'itemCycles'> {
  readonly itemCycles: string;
}

export function storedLayout({
  span,
  axes,
  itemCycles,
  strays,
  scratchBytes,
  atomics,
}: KernelLayout): StoredLayout {
  return { span, axes, itemCycles: String(itemCycles), strays, scratchBytes, atomics };
}

export function restoredLayout(stored: StoredLayout): KernelLayout {
  return { ...stored, itemCycles: Number(stored.itemCycles) };
}
