import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { stridedCopy } from '../copy/strided-copy.js';
import type { Scratch } from '../scratch.js';
import { sizeOf, stridesOf } from '../shapes.js';

/** An axis of an operand. */
export interface Run {
  readonly size: number;
  readonly stride: number;
}

export interface PanelSource {
  readonly buffer: DeviceBuffer;
  readonly start?: number;
  readonly columns: Run;
  /** The slowest first. */
  readonly depth: readonly Run[];
}

/** Copies an operand to the shape `[panels, ...depth, width]`, so that a register tile reads it in order. */
export function packPanels(queue: Queue, scratch: Scratch, source: PanelSource, width: number): DeviceBuffer {
  const { buffer, start = 0, columns, depth } = source;
  const shape = [Math.ceil(columns.size / width), ...depth.map(({ size }) => size), width];
  const [panelSize, ...steps] = stridesOf(shape) as [number, ...number[]];
  const packed = scratch.alloc(buffer.type, sizeOf(shape));
  const copy = (first: number, panels: number, filled: number): void => {
    const axes = [
      { size: panels, from: width * columns.stride, to: panelSize },
      ...depth.map(({ size, stride }, axis) => ({ size, from: stride, to: steps[axis]! })),
      { size: filled, from: columns.stride, to: 1 },
    ];
    stridedCopy(queue, buffer, packed, axes, {
      fromStart: start + first * width * columns.stride,
      toStart: first * panelSize,
    });
  };
  const whole = Math.floor(columns.size / width);
  copy(0, whole, width);
  copy(whole, 1, columns.size % width);
  return packed;
}
