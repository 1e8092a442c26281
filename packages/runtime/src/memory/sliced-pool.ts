import { isReached, type Fence } from '../scheduling/timeline.js';
import { FreeLists } from './free-lists.js';
import { Slice, type Pool, type Storage } from './slice.js';

const MIN_PAGE_BYTES = 2 ** 21;
/** A new page has room for at least this many of the slice that it is made for. */
export const SLICES_PER_PAGE = 4;

/** The latest unreached fence of each timeline. */
function mergeFences(a: readonly Fence[], b: readonly Fence[]): readonly Fence[] {
  if (a.length === 0 || a === b) return b;
  if (b.length === 0) return a;
  if (a.length === 1 && b.length === 1 && a[0]!.timeline === b[0]!.timeline) {
    return a[0]!.position > b[0]!.position ? a : b;
  }
  const latest = new Map<unknown, Fence>();
  for (const fence of [...a, ...b]) {
    if (!isReached(fence) && fence.position > (latest.get(fence.timeline)?.position ?? 0)) {
      latest.set(fence.timeline, fence);
    }
  }
  return [...latest.values()];
}

/** Cuts pages into slices, and joins free neighbours again. */
export class SlicedPool implements Pool {
  readonly #storage: Storage;
  readonly #maxPageBytes: number;
  readonly #free = new FreeLists();
  /** The lowest slice of each page. A join keeps the lower of two, so it stays the same object. */
  readonly #pages = new Set<Slice>();

  constructor(storage: Storage, maxPageBytes: number) {
    this.#storage = storage;
    this.#maxPageBytes = maxPageBytes;
  }

  reuse(size: number): Slice | undefined {
    const slice = this.#free.take(size);
    return slice && this.#cut(slice, size);
  }

  grow(size: number, tight: boolean): Slice | undefined {
    const roomy = Math.max(MIN_PAGE_BYTES, 2 ** Math.ceil(Math.log2(size * SLICES_PER_PAGE)));
    const bytes = tight ? size : Math.min(roomy, this.#maxPageBytes);
    const memory = this.#storage.allocate(bytes);
    if (memory === undefined) return undefined;
    const page = new Slice(this, memory, 0, bytes, !this.#storage.allocatesZeros);
    this.#pages.add(page);
    return this.#cut(page, size);
  }

  release(slice: Slice): void {
    const { below, above } = slice;
    if (above?.isFree) {
      this.#free.remove(above);
      this.#join(slice, above);
    }
    if (!below?.isFree) return this.#free.add(slice);
    this.#free.remove(below);
    this.#join(below, slice);
    this.#free.add(below);
  }

  trim(busyToo: boolean): void {
    for (const page of this.#pages) {
      if (!page.isFree || page.above || !(busyToo || page.isIdle)) continue;
      this.#free.remove(page);
      this.#pages.delete(page);
      this.#storage.release(page);
    }
  }

  #cut(slice: Slice, size: number): Slice {
    if (slice.size === size) return slice;
    const rest = new Slice(this, slice.memory, slice.offset + size, slice.size - size, slice.dirty);
    rest.fences = slice.fences;
    rest.below = slice;
    rest.above = slice.above;
    if (rest.above) rest.above.below = rest;
    slice.above = rest;
    slice.size = size;
    this.#free.add(rest);
    return slice;
  }

  #join(lower: Slice, upper: Slice): void {
    lower.size += upper.size;
    lower.dirty ||= upper.dirty;
    lower.fences = mergeFences(lower.fences, upper.fences);
    lower.above = upper.above;
    if (lower.above) lower.above.below = lower;
    // An old view may still point here, and must not keep a chain of every later slice alive.
    upper.below = upper.above = undefined;
  }
}
