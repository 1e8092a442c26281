/** Cuts a command's items into bands, and finds what each band may touch. */
import { between, type Triple } from '@lanewise/core/compiler';
import { charge, isDue, type Steps } from '@lanewise/core/stepwise';
import type { ItemShape } from '../item-shape.js';
import { merged, type Box, type Extent } from './footprint.js';
import { BAND_BYTES, LIVE_BYTES } from './sizes.js';

/** Items `begin` to `end - 1`. */
export interface Band {
  readonly begin: number;
  readonly end: number;
  readonly extents: readonly Extent[];
}

/** A whole command. */
export interface Bands {
  readonly list: readonly Band[];
  /** What it touches in all. */
  readonly bytes: number;
}

export interface Grid extends Pick<ItemShape, 'span' | 'axes'> {
  readonly threads: Triple;
  /** A band holds whole ones. */
  readonly group: Triple;
  readonly trace: (box: Box) => Extent[] | undefined;
}

/** A band that touches this many times its share of the whole keeps little in cache. */
const MAX_SPREAD = 8;
/** Enough to halve a band down to the threads at which an index wraps round. */
const MAX_TRACES = 96;
/** A table holds an item's number in 32 bits. */
const MAX_ITEMS = 2 ** 31;
/** What a trace counts as, in the units of `Steps`. */
const TRACE_UNITS = 16;

function totalLength(extents: readonly Extent[]): number {
  return extents.reduce((sum, { start, end }) => sum + end - start, 0);
}

/** What is both read and written counts once. */
function bytesIn(extents: readonly Extent[]): number {
  return totalLength(merged(extents.map((extent) => ({ ...extent, writes: false }))));
}

/** One range spans the whole buffer where an index wraps round, so such a box is traced in halves. */
function traceClosely({ trace }: Grid, whole: Box, mostBytes: number): Extent[] | undefined {
  const [found, boxes]: [Extent[], Box[]] = [[], [whole]];
  for (let box, traces = 0; (box = boxes.pop()); traces++) {
    charge(TRACE_UNITS);
    const extents = traces < MAX_TRACES ? trace(box) : undefined;
    if (!extents) return undefined;
    if (totalLength(extents) <= mostBytes) {
      if (box === whole) return extents;
      found.push(...extents);
      continue;
    }
    const axis = box.findLastIndex(({ low, high }) => low < high);
    if (axis < 0) return undefined;
    const { low, high } = box[axis]!;
    const middle = Math.floor((low + high) / 2);
    boxes.push(box.with(axis, between(low, middle)), box.with(axis, between(middle + 1, high)));
  }
  return bytesIn(found) <= mostBytes ? merged(found) : undefined;
}

/** Gives none for a command whose threads reach far from their neighbours' data. */
export function* bandsOf(grid: Grid): Steps<Bands | undefined> {
  const { span, axes, threads, group } = grid;
  const whole = threads.map((count) => between(0, count - 1));
  const counts = axes.map((axis) => Math.ceil(threads[axis] / span[axis]));
  const strides = [1, counts[0]!, counts[0]! * counts[1]!];
  const items = strides[2]! * counts[2]!;
  const all = items < MAX_ITEMS ? grid.trace(whole) : undefined;
  if (!all) return undefined;
  const bytes = bytesIn(all);
  const wanted = Math.min((items * BAND_BYTES) / bytes, items);
  const list: Band[] = [];

  /** Cuts across the `order`-th axis. Only a grid of one row is cut along the row. */
  function* cut(order: number, outer: Box, first: number): Steps<boolean> {
    const [axis, count, stride] = [axes[order]!, counts[order]!, strides[order]!];
    let unit = 1;
    while ((unit * span[axis]) % group[axis] !== 0) unit++;
    const goesIn = stride > wanted && unit === 1 && (order === 2 || items === stride);
    const step = unit * Math.max(Math.round(wanted / stride / unit), 1);
    const share = (bytes * Math.min(step, count) * stride) / items;
    for (let from = 0; from < count; from += step) {
      if (isDue()) yield;
      const to = Math.min(from + step, count);
      const box = outer.with(axis, between(from * span[axis], Math.min(to * span[axis], threads[axis]) - 1));
      const [begin, end] = [first + from * stride, first + to * stride];
      if (goesIn && order > 0) {
        if (!(yield* cut(order - 1, box, begin))) return false;
        continue;
      }
      const extents =
        share <= LIVE_BYTES && traceClosely(grid, box, MAX_SPREAD * Math.max(share, BAND_BYTES));
      if (!extents) return false;
      list.push({ begin, end, extents });
    }
    return true;
  }
  return (yield* cut(2, whole, 0)) ? { list, bytes } : undefined;
}
