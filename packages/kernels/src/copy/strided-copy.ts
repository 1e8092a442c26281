import { u16 } from '@lanewise/core';
import { ELEMENTS } from '@lanewise/core/compiler';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { supportsType } from '@lanewise/runtime/checks';
import { withScratch } from '../scratch.js';
import { sizeOf } from '../shapes.js';
import { axisNames, elementCopy, rowCopy, ROWS_PER_THREAD, tileCopy } from './copy-kernels.js';

/** An axis of a copy, with its stride in the source and in the target. */
export interface CopyAxis {
  readonly size: number;
  readonly from: number;
  readonly to: number;
}

export interface CopyStarts {
  readonly fromStart?: number;
  readonly toStart?: number;
}

const SINGLE: CopyAxis = { size: 1, from: 1, to: 1 };
/** A shorter axis would leave most of a vector or a tile idle. */
const MIN_WIDTH = 5;
/** The side of a transposing tile, and how many of its rows have threads. */
const GPU_TILE = [32, 8] as const;
const VECTOR_TILE = [64, 1] as const;

/** The fewest axes that make the same copy, with the target's fastest first. */
function merged(axes: readonly CopyAxis[]): CopyAxis[] {
  const kept: CopyAxis[] = [];
  for (const axis of axes.filter(({ size }) => size > 1).toSorted((a, b) => a.to - b.to)) {
    const last = kept.at(-1);
    if (last && axis.from === last.from * last.size && axis.to === last.to * last.size)
      kept[kept.length - 1] = { ...last, size: last.size * axis.size };
    else kept.push(axis);
  }
  return kept;
}

/** Removes and gives the first axis that is long enough, or else the first. */
function takeLong(axes: CopyAxis[]): CopyAxis {
  const long = axes.findIndex(({ size }) => size >= MIN_WIDTH);
  return axes.splice(Math.max(long, 0), 1)[0] ?? SINGLE;
}

/** Transposes, broadcasts, pads and packs. The source's strides may be 0 or negative. */
export function stridedCopy(
  queue: Queue,
  source: DeviceBuffer,
  target: DeviceBuffer,
  axes: readonly CopyAxis[],
  { fromStart = 0, toStart = 0 }: CopyStarts = {},
): void {
  if (axes.some(({ size }) => size === 0)) return;
  // By way of f32, a float of 16 bits would cost two conversions and lose a NaN's payload.
  if (ELEMENTS[source.type.name].coding && supportsType(queue.device.info, 'u16')) {
    return withScratch(queue, ({ view }) =>
      stridedCopy(queue, view(source, u16), view(target, u16), axes, { fromStart, toStart }),
    );
  }
  const rest = merged(axes);
  const x = takeLong(rest);
  const y = takeLong(rest.sort((a, b) => Math.abs(a.from) - Math.abs(b.from)));
  const planes = sizeOf(rest.map(({ size }) => size));
  // An even rank halves the number of kernels.
  if (rest.length % 2 === 1) rest.push(SINGLE);

  const scalars: Record<string, number> = {};
  for (const [index, axis] of rest.entries()) {
    const { size, from, to } = axisNames(index);
    [scalars[size], scalars[from], scalars[to]] = [axis.size, axis.from, axis.to];
  }
  const plane = { width: x.size, height: y.size, fromX: x.from, toX: x.to, fromY: y.from, toY: y.to };
  const args = { ...scalars, ...plane, fromStart, toStart, source, target };

  const isOnVectors = Boolean(queue.device.info.vectorLanes);
  const [side, rowsAtOnce] = isOnVectors ? VECTOR_TILE : GPU_TILE;
  if (y.from === 1 && x.to === 1 && Math.min(x.size, y.size) >= (isOnVectors ? side : side / 2)) {
    const groups = [Math.ceil(x.size / side), Math.ceil(y.size / side), planes];
    queue.launch(tileCopy(source.type, rest.length, side, rowsAtOnce), args, { groups });
  } else if (isOnVectors) {
    const copy = rowCopy(source.type, rest.length, x.size > 8 ? 16 : 8, x.from === 1, x.to === 1);
    queue.launch(copy, args, { threads: [x.size, Math.ceil(y.size / ROWS_PER_THREAD), planes] });
  } else {
    queue.launch(elementCopy(source.type, rest.length), args, { threads: [x.size * y.size * planes] });
  }
}
