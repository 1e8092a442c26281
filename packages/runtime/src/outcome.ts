import { markSeen, noteUnawaited } from './scheduling/unseen.js';

/** No closure of the caller's, which would keep its buffer from the collector for as long as the promise lives. */
export interface Witness {
  markSeen(error: unknown): void;
}

/** A promise that tells when a program waits for it. As it is a subclass, `await` calls its `then` too. */
class Outcome<Value> extends Promise<Value> {
  onWait: (() => void) | undefined = undefined;

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  // oxlint-disable-next-line unicorn/no-thenable
  override then<Fulfilled = Value, Rejected = never>(
    onFulfilled?: ((value: Value) => Fulfilled | PromiseLike<Fulfilled>) | null,
    onRejected?: ((reason: unknown) => Rejected | PromiseLike<Rejected>) | null,
  ): Promise<Fulfilled | Rejected> {
    this.onWait?.();
    this.onWait = undefined;
    return super.then(onFulfilled, onRejected);
  }
}

/**
 * Starts asynchronous work now. A mistake in the call rejects as usual. A failure of the work itself is also on
 * record elsewhere, so it never becomes an unhandled rejection, and it counts as seen once a program waits for it.
 */
export function started<Value>(start: () => Promise<Value>, witness: Witness = { markSeen }): Promise<Value> {
  let work: Promise<Value>;
  try {
    work = start();
  } catch (error) {
    return Promise.reject(error);
  }
  let isAwaited = false;
  const outcome = new Outcome<Value>((resolve, reject) => {
    work.then(resolve, (error: unknown) => {
      void Promise.prototype.then.call(outcome, undefined, () => {});
      if (isAwaited) witness.markSeen(error);
      else {
        noteUnawaited(error);
        outcome.onWait = () => witness.markSeen(error);
      }
      reject(error);
    });
  });
  outcome.onWait = () => (isAwaited = true);
  return outcome;
}
