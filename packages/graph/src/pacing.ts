/** Spreads long work over turns of the event loop. */
import { finish } from '@lanewise/core/stepwise';
import { presentSlice } from '@lanewise/runtime/internal';

/** Work that may be put down at each `yield`. A promise that it yields never rejects, and is worth waiting for. */
export type Steps<Result = void> = Generator<Promise<unknown> | undefined, Result, void>;

/** What each job gets in any case, so that a short one never pauses, and none starves behind a long one. */
const QUANTUM_MS = 1;
/** A loop whose passes take under a microsecond yields after this many, since a yield takes about as long. */
export const LIGHT_PASSES = 256;

/** Starts at once. `mayPause` is asked before the first pause, and after a `false` the work goes straight to its end. */
export async function paced<Result>(steps: Steps<Result>, mayPause = (): boolean => true): Promise<Result> {
  let pauses: boolean | undefined;
  for (;;) {
    const start = performance.now();
    const { ends, over } = presentSlice();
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
