import type { LanewiseError } from '@lanewise/core';
import { isReached, type Fence } from '../scheduling/timeline.js';

/** Every slice starts and ends on a multiple of this: the strictest offset that a GPU asks of a binding. */
export const ALIGNMENT = 256;

/** Where pools get their blocks. */
export interface Storage {
  readonly allocatesZeros: boolean;
  allocate(bytes: number): unknown;
  /** Takes a slice that is a whole block, and frees it once its fences are reached. */
  release(block: Slice): void;
}

export interface Pool {
  /** Gives memory that the pool already has. Sizes are multiples of `ALIGNMENT`. */
  reuse(size: number): Slice | undefined;
  /** Gives memory from a new block, which is no larger than asked when `tight`. */
  grow(size: number, tight: boolean): Slice | undefined;
  release(slice: Slice): void;
  /** Gives back the blocks that hold no buffer. Those that queued work still uses go only with `busyToo`. */
  trim(busyToo: boolean): void;
}

/** A part of a block, or all of it. */
export class Slice {
  readonly pool: Pick<Pool, 'release'>;
  /** Absent while the block is only promised. `unbound` then lists the bindings that await it. */
  memory: unknown;
  unbound: { memory: unknown }[] | undefined = undefined;
  /** Why a promised block never came. */
  failure: LanewiseError | undefined = undefined;
  readonly offset: number;
  size: number;
  /** It may hold something other than zeros. */
  dirty: boolean;
  /** Queued work that still uses it for an earlier owner. The next owner's work goes after that. */
  fences: readonly Fence[] = [];
  isFree = false;
  /** Its neighbours in the block. */
  below: Slice | undefined = undefined;
  above: Slice | undefined = undefined;
  /** Its neighbours in a list of free slices. */
  previous: Slice | undefined = undefined;
  next: Slice | undefined = undefined;

  constructor(pool: Slice['pool'], memory: unknown, offset: number, size: number, dirty: boolean) {
    this.pool = pool;
    this.memory = memory;
    this.offset = offset;
    this.size = size;
    this.dirty = dirty;
  }

  get isIdle(): boolean {
    return this.fences.every(isReached);
  }
}
