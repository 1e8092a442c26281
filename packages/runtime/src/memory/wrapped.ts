import type { Backend } from '../backend.js';
import type { Logger } from '../logger.js';
import { Allocation } from './allocation.js';
import { freeBlock, type Defer } from './reserve.js';
import { Slice } from './slice.js';

/** The blocks that a program has brought itself. They count towards no limit, and are never zeroed or reused. */
export class WrappedBlocks {
  readonly #backend: Backend;
  readonly #log: Logger;
  readonly #defer: Defer;
  readonly #allocations = new Map<unknown, Allocation>();

  constructor(backend: Backend, log: Logger, defer: Defer) {
    this.#backend = backend;
    this.#log = log;
    this.#defer = defer;
  }

  /** A block that is wrapped twice is one allocation, so that order and aliasing hold between its buffers. */
  allocationOf(memory: unknown): Allocation {
    const allocation =
      this.#allocations.get(memory) ?? new Allocation(new Slice(this, memory, 0, 0, false), 0);
    this.#allocations.set(memory, allocation);
    return allocation;
  }

  release({ memory }: Slice): void {
    const { history } = this.#allocations.get(memory)!;
    if (history.isIdle) this.#freeIfUnused(memory);
    else this.#defer(history.pending, () => this.#freeIfUnused(memory));
  }

  /** No work may be pending. */
  close(): void {
    for (const memory of this.#allocations.keys()) this.#backend.free(memory);
    this.#allocations.clear();
  }

  #freeIfUnused(memory: unknown): void {
    const allocation = this.#allocations.get(memory);
    if (!allocation || allocation.handles > 0 || !allocation.history.isIdle) return;
    this.#allocations.delete(memory);
    freeBlock(this.#backend, memory, this.#log);
  }
}
