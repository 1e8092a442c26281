/** The ways to wait for work and hear of its failures. */
import type { LanewiseError } from '@lanewise/core';
import type { DeviceContext } from '../context.js';
import { started } from '../outcome.js';
import type { FailureWatch, Timeline } from './timeline.js';
import { markSeen } from './unseen.js';

/** Rejects with the first of the failures that `gather` gives. It stands for the others that say the same. */
export function reportFirst(gather: () => Promise<readonly Error[]>): Promise<void> {
  let repeats: Error[] = [];
  const report = (errors: readonly Error[]): void => {
    const [first] = errors;
    if (!first) return;
    repeats = errors.filter(({ message }) => message === first.message);
    throw first;
  };
  return started(() => gather().then(report), { markSeen: (error) => [error, ...repeats].forEach(markSeen) });
}

/** Waits for all that a stream has now, and reports what has failed on it. */
export function synchronize(context: DeviceContext, timeline: Timeline): Promise<void> {
  return reportFirst(() => {
    context.checkUsable();
    return new Promise((resolve) => {
      context.after(timeline, (lost) => {
        const errors = timeline.failures.takeAll();
        resolve(lost ? [lost] : errors);
      });
    });
  });
}

export function watchFailures(timeline: Timeline): FailureWatch {
  const watch = { after: timeline.enqueued, errors: new Set<LanewiseError>() };
  timeline.watches.add(watch);
  return watch;
}

/** Gives the failures of the work that was enqueued since the watch began, once that is over. */
export function endWatch(
  context: DeviceContext,
  timeline: Timeline,
  watch: FailureWatch,
): Promise<LanewiseError[]> {
  return new Promise((resolve) => {
    context.after(timeline, () => {
      timeline.watches.delete(watch);
      resolve([...watch.errors]);
    });
  });
}
