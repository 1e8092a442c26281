import { isReached, type Fence } from '../scheduling/timeline.js';

/** Every slice starts and ends on a multiple of this: the strictest offset that a GPU asks of a binding. */
export const ALIGNMENT = 256;

/** Where pools get their blocks. */
export interface Storage {
  readonly allocatesZeros: boolean;
  allocate(bytes: number): unknown;
  free(memory: unknown, bytes: number): void;
}

export interface Pool {
  /** Gives memory that the pool already has. Sizes are multiples of `ALIGNMENT`. */
  reuse(size: number): Slice | undefined;
  /** Gives memory from a new block, which is no larger than asked when `tight`. */
  grow(size: number, tight: boolean): Slice | undefined;
  release(slice: Slice): void;
  /** Frees the blocks that no buffer and no queued work uses. */
  trim(): void;
}

/** A part of a block, or all of it. */
export class Slice {
  readonly pool: Pool;
  readonly memory: unknown;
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

  constructor(pool: Pool, memory: unknown, offset: number, size: number, dirty: boolean) {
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
