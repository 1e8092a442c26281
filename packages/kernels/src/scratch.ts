import type { ElementType, NumberType } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';

/** Buffers and views that last for one routine. */
export interface Scratch {
  /** A buffer of zeros. */
  alloc<Element extends ElementType>(type: NumberType<Element>, length: number): DeviceBuffer<Element>;
  view<Element extends ElementType>(buffer: DeviceBuffer, type: NumberType<Element>): DeviceBuffer<Element>;
}

export function withScratch(queue: Queue, enqueue: (scratch: Scratch) => void): void {
  const held: DeviceBuffer[] = [];
  const hold = <Buffer extends DeviceBuffer>(buffer: Buffer): Buffer => {
    held.push(buffer);
    return buffer;
  };
  try {
    enqueue({
      alloc: (type, length) => hold(queue.alloc(type, length)),
      view: (buffer, type) => hold(buffer.view(type)),
    });
  } finally {
    for (const buffer of held) buffer.dispose();
  }
}
