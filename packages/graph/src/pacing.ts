/** Spreads long work over turns of the event loop. */

/** Work that may be put down at each `yield`. A promise that it yields never rejects, and is worth waiting for. */
export type Steps<Result = void> = Generator<Promise<unknown> | undefined, Result, void>;

/** What all jobs together may take of one turn. */
const SLICE_MS = 8;
/** What each gets in any case, so that a short one never pauses, and none starves behind a long one. */
const QUANTUM_MS = 1;
/** A loop whose passes take under a microsecond yields after this many, since a yield takes about as long. */
export const LIGHT_PASSES = 256;

/** Taken now, so that fake timers in a test stop nothing. */
const { setImmediate } = globalThis as { setImmediate?: (callback: () => void) => unknown };

/** A browser would hold a timer back, but not a message. */
function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (setImmediate) return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', () => resolve(port1.close()));
    port1.start();
    port2.postMessage(undefined);
  });
}

/** A thread has one event loop, so its devices share this. */
let slice: { readonly ends: number; readonly over: Promise<void> } | undefined;

/** Starts at once. `mayPause` is asked before the first pause, and after a `false` the work goes straight to its end. */
export async function paced<Result>(steps: Steps<Result>, mayPause = (): boolean => true): Promise<Result> {
  let pauses: boolean | undefined;
  for (;;) {
    const start = performance.now();
    const { ends, over } = (slice ??= {
      ends: start + SLICE_MS,
      over: nextTurn().then(() => void (slice = undefined)),
    });
    const deadline = Math.max(ends, start + QUANTUM_MS);
    let step = steps.next();
    while (!step.done && !step.value && performance.now() < deadline) step = steps.next();
    if (step.done) return step.value;
    try {
      pauses ??= mayPause();
    } catch (error) {
      // The steps must still give back what they hold.
      steps.throw(error);
      throw error;
    }
    if (!pauses) return finish(steps);
    await (step.value ?? over);
  }
}

/** Takes all of the steps now. */
export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
