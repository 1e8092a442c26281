import { ELEMENTS, indexedBytes, type ElementType } from '@lanewise/core/compiler';
import type { Binding } from '../backend.js';
import type { Allocation } from './allocation.js';

/** A range of an allocation's bytes. Queued work holds views and never a user's handle. */
export interface View {
  readonly allocation: Allocation;
  readonly start: number;
  readonly end: number;
  readonly binding: Binding;
}

export function createView(
  allocation: Allocation,
  start: number,
  bytes: number,
  type: ElementType = 'u8',
): View {
  const length = bytes / indexedBytes(type);
  const { memory, offset, unbound } = allocation.slice;
  // A checked load may read element 0 and discard it, and an empty view can start where its block ends.
  const binding = { memory, offset: offset + (bytes > 0 ? start : 0), bytes, length };
  unbound?.push(binding);
  return { allocation, start, end: start + bytes, binding };
}

/** In elements, where a binding's length counts the words of 64-bit integers. */
export function lengthOf({ binding }: View, type: ElementType): number {
  return binding.bytes / ELEMENTS[type].bytes;
}

/** `offset` counts from the view's own start. */
export function partOf(view: View, offset: number, bytes: number): View {
  return bytes === view.binding.bytes ? view : createView(view.allocation, view.start + offset, bytes);
}

export function relate(a: View, b: View): 'disjoint' | 'identical' | 'overlapping' {
  if (a.allocation !== b.allocation || Math.max(a.start, b.start) >= Math.min(a.end, b.end))
    return 'disjoint';
  return a.start === b.start && a.end === b.end ? 'identical' : 'overlapping';
}
