/**
 * Turns a launch's views into bindings. A binding starts at a multiple of 256 bytes, is never empty, and may not
 * overlap a writable one; and a buffer cannot be bound both writable and read-only, even in different places.
 */
import { LanewiseError } from '@lanewise/core';
import type { KernelIR } from '@lanewise/core/compiler';
import type { Binding } from '@lanewise/runtime';
import type { Block } from './block.js';
import type { Slot } from './wgsl/memory.js';

/** The bytes of a block that one binding shows. */
export interface Window extends Slot {
  readonly block: Block;
  readonly start: number;
  readonly end: number;
}

const ALIGNMENT = 256;

function windowOn(slot: Slot, { memory: block, offset, bytes }: Binding<Block>, maxBytes: number): Window {
  const { arrays, writable } = slot;
  // Every view of a block that fits shows all of it, so that one bind group serves them all.
  if (block.size <= maxBytes) return { arrays, writable, block, start: 0, end: block.size };
  if (bytes === 0) return { arrays, writable, block, start: 0, end: 4 };
  return {
    arrays,
    writable,
    block,
    start: offset - (offset % ALIGNMENT),
    end: 4 * Math.ceil((offset + bytes) / 4),
  };
}

function joined(windows: readonly Window[]): Window[] {
  const written = new Set(windows.flatMap(({ block, writable }) => (writable ? [block] : [])));
  const result: Window[] = [];
  for (const window of windows.toSorted((a, b) => a.block.id - b.block.id || a.start - b.start)) {
    const last = result.at(-1);
    if (!written.has(window.block)) result.push(window);
    else if (last?.block !== window.block || last.end <= window.start)
      result.push({ ...window, writable: true });
    else {
      const arrays = [...last.arrays, ...window.arrays].sort((a, b) => a - b);
      result[result.length - 1] = { ...last, arrays, end: Math.max(last.end, window.end) };
    }
  }
  return result.sort((a, b) => a.arrays[0]! - b.arrays[0]!);
}

/** `separate` is the kernel's slots where no two share a block. `isUsual` says that the windows are just those. */
export function windowsFor(
  ir: KernelIR,
  separate: readonly Slot[],
  buffers: readonly Binding<Block>[],
  maxBytes: number,
): { windows: readonly Window[]; isUsual: boolean } {
  const own = separate.map((slot) => windowOn(slot, buffers[slot.arrays[0]!]!, maxBytes));
  const isUsual = !own.some((a) => a.writable && own.some((b) => a !== b && a.block === b.block));
  const windows = isUsual ? own : joined(own);
  const large = windows.find(({ start, end }) => end - start > maxBytes);
  if (large) {
    const names = large.arrays.map((array) => JSON.stringify(ir.arrays[array]!.name)).join(' and ');
    throw new LanewiseError(
      'limit-exceeded',
      `kernel ${JSON.stringify(ir.name)} needs a binding of ${large.end - large.start} bytes for ${names}, and this device's maxStorageBufferBindingSize is ${maxBytes}. Launch over smaller subarrays.`,
    );
  }
  return { windows, isUsual };
}
