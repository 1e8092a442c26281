import type { Allocation } from './allocation.js';
import type { Allocator } from './allocator.js';
import type { Ticket } from './collector.js';

/** Keeps an allocation for some handles, until they are all disposed or dropped. Only they may hold it. */
export class Claim {
  readonly #allocator: Allocator;
  readonly #allocation: Allocation;
  readonly #ticket: Ticket;
  #holders = 1;

  constructor(allocator: Allocator, allocation: Allocation) {
    this.#allocator = allocator;
    this.#allocation = allocation;
    allocation.handles++;
    this.#ticket = allocator.collector.watch(this, allocator.release.bind(allocator, allocation), allocation);
  }

  /** Views that are made in one go share a claim, and so cost the collector nothing. Later ones get a young one. */
  forAnotherView(): Claim {
    if (!this.#ticket.watch.handle) return new Claim(this.#allocator, this.#allocation);
    this.#holders++;
    return this;
  }

  leave(): void {
    this.#allocation.isDisowned = true;
    if (--this.#holders === 0) this.#allocator.collector.release(this.#ticket);
  }
}
