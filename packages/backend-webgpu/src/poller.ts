/** In milliseconds. The pause grows with the wait, so that a long kernel costs few polls and is heard of soon after. */
const MIN_PAUSE = 1;
const MAX_PAUSE = 100;
const PAUSES_IN_WAIT = 8;

/** Firefox looks for finished work only at a submit, and otherwise each 100 ms. So this submits nothing, often. */
export class Poller {
  readonly #queue: GPUQueue;
  #waits = 0;
  #lastNews = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(queue: GPUQueue) {
    this.#queue = queue;
  }

  async during<Result>(mapping: Promise<Result>): Promise<Result> {
    if (this.#waits++ === 0) this.#restart();
    try {
      return await mapping;
    } finally {
      clearTimeout(this.#timer);
      if (--this.#waits > 0) this.#restart();
    }
  }

  #restart(): void {
    this.#lastNews = performance.now();
    this.#pollAfter(MIN_PAUSE);
  }

  #pollAfter(pause: number): void {
    this.#timer = setTimeout(() => {
      this.#queue.submit([]);
      const share = (performance.now() - this.#lastNews) / PAUSES_IN_WAIT;
      this.#pollAfter(Math.min(Math.max(share, MIN_PAUSE), MAX_PAUSE));
    }, pause);
  }
}
