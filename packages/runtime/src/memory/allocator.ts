import { LanewiseError } from '@lanewise/core';
import type { Backend } from '../backend.js';
import { formatBytes } from '../failures.js';
import type { Logger } from '../logger.js';
import type { Fence } from '../scheduling/timeline.js';
import { Allocation } from './allocation.js';
import { Collector } from './collector.js';
import { Pressure } from './pressure.js';
import { Reserve, type Defer } from './reserve.js';
import { ALIGNMENT, type Pool, type Slice } from './slice.js';
import { SlicedPool, SLICES_PER_PAGE } from './sliced-pool.js';
import { WholePool } from './whole-pool.js';
import { WrappedBlocks } from './wrapped.js';

export interface MemoryUsage {
  /** What live buffers asked for. */
  readonly bytesInUse: number;
  /** What they were given beyond that. */
  readonly bytesPadding: number;
  /** All that the pools hold of the device's memory, free or not. */
  readonly bytesReserved: number;
  /** Live allocations. A buffer and its views are one. */
  readonly allocations: number;
  readonly peakBytesInUse: number;
  readonly peakBytesReserved: number;
}

export interface AllocatorOptions {
  readonly limit: number;
  readonly log: Logger;
  /** Starts queued work, which on some backends also ends it and so frees memory. */
  readonly flush: () => void;
  readonly defer: Defer;
  /** Whether this work may be waiting for the caller, who then has no use for memory that waits for it. */
  readonly isOutOfReach: (fences: readonly Fence[]) => boolean;
}

const MAX_PAGE_BYTES = 2 ** 24;
/** A page that is nearly empty should waste only a small part of a small limit. */
const MIN_PAGES_IN_LIMIT = 64;
const WHOLE_BLOCK_SLACK = 1.25;
/** Past either of these, memory matters more than keeping streams apart. */
const MAX_RESTING_SLICES = 256;
const MAX_RESTING_BYTES = 2 ** 27;

const STAGGER_FROM_BYTES = 2 ** 16;
const CACHE_WAY_BYTES = 4096;

/** Large neighbours that start at one offset within a cache way evict each other as a kernel streams them. */
function staggered(size: number): number {
  return size >= STAGGER_FROM_BYTES && size % CACHE_WAY_BYTES === 0 ? size + 3 * ALIGNMENT : size;
}

/**
 * A released slice can be given out again while queued work still uses it: its fences make the new owner's
 * work wait. So a loop that allocates, launches and disposes needs no more memory than one pass of it.
 */
export class Allocator {
  /**
   * With several streams, that wait would tie independent ones together. Busy slices then rest for a while
   * before they go back to their pool.
   */
  keepsStreamsApart = false;
  readonly wrapped: WrappedBlocks;
  readonly collector = new Collector((release) => {
    const before = this.#usage.bytesInUse;
    release();
    this.#pressure.noteGarbage(before - this.#usage.bytesInUse);
  });
  readonly #pressure = new Pressure();
  readonly #backend: Backend;
  readonly #options: AllocatorOptions;
  readonly #reserve: Reserve;
  readonly #sliced: SlicedPool;
  readonly #whole: WholePool;
  readonly #persistent: WholePool;
  readonly #maxSliceBytes: number;
  #resting: Slice[] = [];
  #restingBytes = 0;
  #closed = false;
  readonly #usage = { bytesInUse: 0, bytesPadding: 0, allocations: 0, peakBytesInUse: 0 };

  constructor(backend: Backend, options: AllocatorOptions) {
    this.#backend = backend;
    this.#options = options;
    const storage = (this.#reserve = new Reserve(backend, options.limit, options.log, options.defer));
    this.wrapped = new WrappedBlocks(backend, options.log, options.defer);
    const room = Math.min(
      MAX_PAGE_BYTES,
      options.limit / MIN_PAGES_IN_LIMIT,
      backend.info.limits.maxBufferBytes,
    );
    const maxPageBytes = 2 ** Math.floor(Math.log2(room));
    this.#maxSliceBytes = backend.pooling === 'sliced' ? maxPageBytes / SLICES_PER_PAGE : 0;
    this.#sliced = new SlicedPool(storage, maxPageBytes);
    this.#whole = new WholePool(storage, WHOLE_BLOCK_SLACK);
    this.#persistent = new WholePool(storage, 1);
  }

  get usage(): MemoryUsage {
    return { ...this.#usage, bytesReserved: this.#reserve.bytes, peakBytesReserved: this.#reserve.peakBytes };
  }

  allocate(bytes: number, persistent: boolean): Allocation {
    const size = Math.max(1, Math.ceil(bytes / ALIGNMENT)) * ALIGNMENT;
    if (size > this.#options.limit) throw this.#outOfMemory(bytes);
    const { maxBufferBytes } = this.#backend.info.limits;
    if (bytes > maxBufferBytes) {
      throw new LanewiseError(
        'limit-exceeded',
        `A buffer of ${formatBytes(bytes)} is past this device's maxBufferBytes of ${formatBytes(maxBufferBytes)}. Split the data over several buffers.`,
      );
    }
    const pool = persistent ? this.#persistent : size <= this.#maxSliceBytes ? this.#sliced : this.#whole;
    const found = this.#find(pool, size);
    if (!found) throw this.#outOfMemory(bytes);
    const slice = this.#options.isOutOfReach(found.fences) ? this.#exchange(found, size) : found;
    const usage = this.#usage;
    usage.allocations++;
    usage.bytesInUse += bytes;
    usage.bytesPadding += slice.size - bytes;
    usage.peakBytesInUse = Math.max(usage.peakBytesInUse, usage.bytesInUse);
    this.#pressure.noteUse(usage.bytesInUse);
    return new Allocation(slice, bytes);
  }

  /** Drops one handle. The last one gives the memory back. */
  release(allocation: Allocation): void {
    if (--allocation.handles > 0 || this.#closed) return;
    const { slice, bytes, history } = allocation;
    if (slice.pool === this.wrapped) return this.wrapped.release(slice);
    this.#usage.allocations--;
    this.#usage.bytesInUse -= bytes;
    this.#usage.bytesPadding -= slice.size - bytes;
    slice.fences = history.pending;
    if (slice.fences.length === 0 || !this.keepsStreamsApart) return slice.pool.release(slice);
    this.#resting.push(slice);
    this.#restingBytes += slice.size;
    while (this.#resting.length > MAX_RESTING_SLICES || this.#restingBytes > MAX_RESTING_BYTES) {
      this.#wake(this.#resting.shift()!);
    }
  }

  trim(busyToo = false): void {
    if (this.#closed) return;
    for (const slice of this.#resting.splice(0)) this.#wake(slice);
    for (const pool of [this.#sliced, this.#whole, this.#persistent]) pool.trim(busyToo);
  }

  /** Frees every block. No work may be pending. */
  close(): void {
    this.#closed = true;
    this.#reserve.close();
    this.wrapped.close();
    Object.assign(this.#usage, { bytesInUse: 0, bytesPadding: 0, allocations: 0 });
  }

  /** Gives a block that is within reach in place of a slice that is not, if there is room. */
  #exchange(slice: Slice, size: number): Slice {
    const spare = this.#persistent.reuse(size);
    const block = spare && !this.#options.isOutOfReach(spare.fences) ? spare : this.#persistent.grow(size);
    if (spare && spare !== block) spare.pool.release(spare);
    if (block) slice.pool.release(slice);
    return block ?? slice;
  }

  #find(pool: Pool, size: number): Slice | undefined {
    const padded = pool === this.#sliced ? staggered(size) : size;
    let slice = pool.reuse(padded) ?? this.#findMore(pool, padded) ?? this.#makeRoom(pool, size);
    if (!slice && this.collector.reclaim('recent')) slice = this.#makeRoom(pool, size);
    if (!slice && this.collector.reclaim('all')) slice = this.#makeRoom(pool, size);
    return slice;
  }

  #findMore(pool: Pool, size: number): Slice | undefined {
    this.collector.reclaim('views');
    this.#options.flush();
    const resting = this.#resting;
    this.#resting = resting.filter((slice) => !slice.isIdle);
    for (const slice of resting) if (slice.isIdle) this.#wake(slice);
    return pool.reuse(size) ?? pool.grow(size, false);
  }

  /** Each step wastes more than the one before. */
  #makeRoom(pool: Pool, size: number): Slice | undefined {
    this.#options.log('memory', `no room for ${formatBytes(size)}: trimming the pools`);
    this.trim();
    const slice =
      pool.reuse(size) ?? pool.grow(size, false) ?? pool.grow(size, true) ?? this.#sliced.reuse(size);
    if (slice) return slice;
    this.trim(true);
    return pool.grow(size, true) ?? this.#reserve.promise(size);
  }

  #wake(slice: Slice): void {
    this.#restingBytes -= slice.size;
    slice.pool.release(slice);
  }

  #outOfMemory(bytes: number): LanewiseError {
    const { bytesInUse, bytesReserved, allocations } = this.usage;
    const padding = bytes % ALIGNMENT > 0 || bytes === 0 ? ` padded to a multiple of ${ALIGNMENT}` : '';
    return new LanewiseError(
      'out-of-memory',
      `Out of memory: asked for ${formatBytes(bytes)}${padding}, with ${formatBytes(bytesInUse)} in use by ${allocations} allocations, ${formatBytes(bytesReserved)} reserved, and a limit of ${formatBytes(this.#options.limit)}. Dispose the buffers that you no longer need.`,
    );
  }
}
