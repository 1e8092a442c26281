import type { Allocation } from './allocation.js';

const MAX_YOUNG = 256;

/** A handle's place in the collector. The handle keeps it, to be forgotten by. */
export interface Watch {
  /** Held only while it is young. */
  handle: object | undefined;
  readonly allocation: Allocation;
}

/**
 * Releases the handles that a program drops without disposing them. Registering one costs more than all the
 * rest of an allocation, so that waits a moment: most scratch buffers are disposed by then.
 */
export class Collector {
  readonly #registry: FinalizationRegistry<Allocation>;
  #young: Watch[] = [];
  #isDue = false;

  constructor(release: (allocation: Allocation) => void) {
    this.#registry = new FinalizationRegistry(release);
  }

  watch(handle: object, allocation: Allocation): Watch {
    const watch = { handle, allocation };
    if (this.#young.push(watch) >= MAX_YOUNG) this.#register();
    else if (!this.#isDue) this.#registerSoon();
    return watch;
  }

  forget(watch: Watch): void {
    if (watch.handle) watch.handle = undefined;
    else this.#registry.unregister(watch);
  }

  #registerSoon(): void {
    this.#isDue = true;
    void Promise.resolve().then(() => {
      this.#isDue = false;
      this.#register();
    });
  }

  #register(): void {
    for (const watch of this.#young) {
      if (watch.handle) this.#registry.register(watch.handle, watch.allocation, watch);
      watch.handle = undefined;
    }
    this.#young = [];
  }
}
