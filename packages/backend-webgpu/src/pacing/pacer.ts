import type { Pipeline } from '../pipeline.js';
import type { KernelCost } from './kernel-cost.js';
import { Leg } from './leg.js';

/** In milliseconds. Nothing that was submitted can be taken back, so the device is given only this much ahead. */
const MAX_BACKLOG = 1000;
/** A leg with less bounded work than this says more of the way there and back than of the device. */
const MIN_TELLING_BOUND = 100;

/** Learns how long work takes on one device, and holds legs back while it has enough to do. */
export class Pacer {
  readonly #costs = new WeakMap<Pipeline, KernelCost>();
  /** The end of each leg that the device has, oldest first, and its likely time. */
  readonly #backlog = new Map<Promise<void>, number>();
  #slowness = 1;
  #lastEnd = 0;

  /** What to wait for before asking again, or nothing if a leg may go now. One may always wait behind another. */
  get obstacle(): Promise<void> | undefined {
    if (this.#backlog.size < 2) return undefined;
    let time = 0;
    for (const likely of this.#backlog.values()) time += likely;
    return time > MAX_BACKLOG ? this.#backlog.keys().next().value : undefined;
  }

  /** Settles when the device has finished the legs that it has now. */
  get idle(): Promise<unknown> {
    return Promise.all(this.#backlog.keys());
  }

  createLeg(): Leg {
    return new Leg(this.#costs, this.#slowness);
  }

  /** The leg's first submit came after `start`, and `end` resolves after its last has run. */
  follow(leg: Leg, start: number, end: Promise<unknown>): void {
    const ended = end.then(() => {
      const now = performance.now();
      const busy = now - Math.max(start, this.#lastEnd);
      this.#lastEnd = now;
      this.#backlog.delete(ended);
      leg.learn(now - start, busy);
      if (leg.bounded >= MIN_TELLING_BOUND) this.#slowness = Math.min(1, busy / leg.bounded);
    });
    this.#backlog.set(ended, leg.likelyTime);
  }
}
