import { nextTurn } from '@lanewise/runtime/kit';

/** A worker that is awake needs a few microseconds for a small batch, and a message back takes several times that. */
const PATIENCE_MILLISECONDS = 0.02;
/** A clock may stand still, as a test's fake one does. */
const MAX_POLLS = 2000;
const MAX_SKIPPED = 63;
const STRETCH_MILLISECONDS = 2;

/**
 * Settling a batch without the event loop is quick, but a program that awaits one after another would keep all else
 * from running. This ends each such stretch in time.
 */
export class Stretch {
  #ends: number | undefined;

  /** Whether one more batch may settle before the event loop has turned. */
  mayGoOn(): boolean {
    if (this.#ends !== undefined) return performance.now() < this.#ends;
    this.#ends = performance.now() + STRETCH_MILLISECONDS;
    void nextTurn().then(() => (this.#ends = undefined));
    return true;
  }
}

/** Watches for the end of a batch for a moment, on the program's own thread. After each miss it watches less often. */
export class Vigil {
  readonly #stretch: Stretch;
  #toSkip = 0;
  #skipped = 0;

  constructor(stretch: Stretch) {
    this.#stretch = stretch;
  }

  sees(hasEnded: () => boolean): boolean {
    if (this.#skipped++ < this.#toSkip || !this.#stretch.mayGoOn()) return false;
    this.#skipped = 0;
    const deadline = performance.now() + PATIENCE_MILLISECONDS;
    for (let poll = 0; poll < MAX_POLLS && performance.now() < deadline; poll++) {
      if (!hasEnded()) continue;
      this.#toSkip = 0;
      return true;
    }
    this.#toSkip = Math.min(2 * this.#toSkip + 1, MAX_SKIPPED);
    return false;
  }
}
