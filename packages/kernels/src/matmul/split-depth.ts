import type { NumberType } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { loadHook, NO_HOOK, type BoundHook } from '../fusion.js';
import { foldingOf } from '../reduce/operations.js';
import { enqueueReduction } from '../reduce/reduce.js';
import { withScratch } from '../scratch.js';

export interface Destination {
  readonly out: DeviceBuffer;
  readonly epilogue: BoundHook;
}

/** `enqueue` writes `parts` results of the output's size, one after another. Their sum goes to the destination. */
export function throughParts(
  queue: Queue,
  type: NumberType,
  parts: number,
  { out, epilogue }: Destination,
  enqueue: (destination: Destination) => void,
): void {
  withScratch(queue, (scratch) => {
    const partial = scratch.alloc(type, parts * out.length);
    if (parts > 0) enqueue({ out: partial, epilogue: NO_HOOK });
    const shape = [parts, out.length];
    enqueueReduction(queue, {
      folding: foldingOf('sum', type),
      shape,
      axes: [0],
      read: loadHook(partial),
      finish: epilogue,
      out,
    });
  });
}

/** The same, but a single part goes straight to the destination. */
export const sumOfParts: typeof throughParts = (queue, type, parts, destination, enqueue) =>
  parts === 1 ? enqueue(destination) : throughParts(queue, type, parts, destination, enqueue);

/** Partial results may take this many elements, or as many as the operands have. */
const SPARE_ELEMENTS = 2 ** 16;
/** A multiple of every variant's step along the depth. */
const CHUNK_UNIT = 16;

export interface DepthSplit {
  readonly parts: number;
  readonly chunk: number;
}

/** Cuts the depth into about `wanted` parts, or fewer if their results would take too much memory. */
export function splitDepth({ m, n, k }: Record<'m' | 'n' | 'k', number>, wanted: number): DepthSplit {
  const affordable = Math.floor(Math.max((m + n) * k, SPARE_ELEMENTS) / (m * n));
  const parts = Math.max(1, Math.min(Math.ceil(wanted), affordable));
  const chunk = Math.ceil(k / parts / CHUNK_UNIT) * CHUNK_UNIT;
  return { parts: Math.ceil(k / chunk), chunk };
}
