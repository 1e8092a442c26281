import { host } from '#host';
import type { Trace } from '../host/host.js';
import type { Allocation } from './allocation.js';

const MAX_YOUNG = 256;
/** A young collection can find only the latest handles, and none that has outlived two. */
const MAX_RECENT = 256;
const MAX_SWEEPS = 2;

/** This and `Ticket` are no literals: V8 learns to make those among its old objects, and their handles with them. */
class Watch {
  /** These two are held only until it is registered. */
  handle: object | undefined;
  ticket: Ticket | undefined = new Ticket(this);
  isGone: Trace | undefined = undefined;
  sweeps = 0;
  readonly release: () => void;
  readonly allocation: Allocation | undefined;

  constructor(handle: object, release: () => void, allocation: Allocation | undefined) {
    this.handle = handle;
    this.release = release;
    this.allocation = allocation;
  }
}

/** A handle keeps this, and is registered through it: a registry would keep the handle through young collections. */
export class Ticket {
  readonly watch: Watch;

  constructor(watch: Watch) {
    this.watch = watch;
  }
}

/** How hard to look for garbage: among the views of disposed buffers, the latest handles, or all of them. */
export type Search = 'views' | 'recent' | 'all';

/**
 * Releases the handles that a program drops without disposing them. Registering one costs more than all the
 * rest of an allocation, so that waits a moment: most scratch buffers are disposed by then.
 */
export class Collector {
  readonly #registry: FinalizationRegistry<Watch>;
  readonly #registered = new Set<Watch>();
  #young: Watch[] = [];
  #recent: Watch[] = [];
  #isDue = false;

  /** `finalize` is given each release that the engine asks for in its own time, and must call it. */
  constructor(finalize: (release: () => void) => void) {
    this.#registry = new FinalizationRegistry((watch) => {
      if (this.#registered.delete(watch)) finalize(watch.release);
    });
  }

  /** `release` must not hold the handle. A buffer names its `allocation`. */
  watch(handle: object, release: () => void, allocation?: Allocation): Ticket {
    const watch = new Watch(handle, release, allocation);
    const ticket = watch.ticket!;
    if (this.#young.push(watch) >= MAX_YOUNG) this.#register();
    else if (!this.#isDue) this.#registerSoon();
    return ticket;
  }

  /** For a handle that is disposed. */
  release({ watch }: Ticket): void {
    if (watch.handle) watch.handle = watch.ticket = undefined;
    else if (this.#registered.delete(watch)) this.#registry.unregister(watch);
    else return;
    watch.release();
  }

  /** Releases dropped handles now, and gives whether it found any. */
  reclaim(search: Search): boolean {
    const isSuspect = (watch: Watch): boolean =>
      (search !== 'views' || watch.allocation?.isDisowned === true) &&
      (watch.handle !== undefined || this.#registered.has(watch));
    const collect = search === 'all' ? host.collectAll : host.collectYoung;
    const known = search === 'all' ? [...this.#registered] : this.#recent;
    const suspects = collect ? [...known, ...this.#young].filter(isSuspect) : [];
    if (suspects.length === 0) return false;
    this.#register();
    collect!();
    this.#recent = this.#recent.filter((watch) => ++watch.sweeps <= MAX_SWEEPS);
    const dropped = suspects.filter((watch) => watch.isGone!());
    for (const watch of dropped) this.release({ watch });
    return dropped.length > 0;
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
      if (!watch.handle) continue;
      this.#registry.register(watch.ticket!, watch, watch);
      this.#registered.add(watch);
      this.#recent.push(watch);
      watch.isGone = host.trace(watch.handle);
      watch.handle = watch.ticket = undefined;
    }
    this.#young = [];
    if (this.#recent.length > 2 * MAX_RECENT) this.#recent = this.#recent.slice(-MAX_RECENT);
  }
}
