import { i32, input, kernel, output, type NumberType } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { stridedCopy } from '../copy/strided-copy.js';
import { memoized } from '../memoized.js';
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

/** This many rows at once are few enough for the prefetcher, and fill several cache lines of a panel. */
const ROWS_AT_ONCE = 8;

/** For a plain row-major operand. */
const packKernel = memoized((type: NumberType, width: number) =>
  kernel(
    {
      name: 'pack-panels',
      args: { rows: i32, columns: i32, source: input(type), packed: output(type) },
      workgroup: [width],
      uses: { ROWS: ROWS_AT_ONCE },
    },
    ({ rows, columns, source, packed }, { groupId, groupSize, localId, ROWS }) => {
      const column = groupId.x * groupSize.x + localId.x;
      const end = Math.min((groupId.y + 1) * ROWS, rows);
      for (let row = groupId.y * ROWS; row < end; row++)
        packed[(groupId.x * rows + row) * groupSize.x + localId.x] = source[row * columns + column]!;
    },
  ),
);

function isRowMajor({ columns, depth }: PanelSource): boolean {
  const runs = [...depth, columns];
  const strides = stridesOf(runs.map(({ size }) => size));
  return runs.every(({ size, stride }, axis) => size === 1 || stride === strides[axis]);
}

/** Copies an operand to the shape `[panels, ...depth, width]`, so that a register tile reads it in order. */
export function packPanels(queue: Queue, scratch: Scratch, source: PanelSource, width: number): DeviceBuffer {
  const { buffer, start = 0, columns, depth } = source;
  const shape = [Math.ceil(columns.size / width), ...depth.map(({ size }) => size), width];
  const [panelSize, ...steps] = stridesOf(shape) as [number, ...number[]];
  const packed = scratch.alloc(buffer.type, sizeOf(shape));
  if (start === 0 && isRowMajor(source)) {
    const rows = panelSize / width;
    const threads = [columns.size, Math.ceil(rows / ROWS_AT_ONCE)];
    queue.launch(
      packKernel(buffer.type, width),
      { rows, columns: columns.size, source: buffer, packed },
      { threads },
    );
    return packed;
  }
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
