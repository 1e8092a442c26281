/** The host's share of a transfer: copying, converting and sorting elements without holding the event loop. */
import { finish, type Steps } from '@lanewise/core/stepwise';
import type { DeviceContext } from '../context.js';
import { inSlices } from '../launch/slices.js';
import { Gate } from '../scheduling/gate.js';
import { Task } from '../scheduling/task.js';
import type { Timeline } from '../scheduling/timeline.js';

/** Work is counted in elements that are handled one by one. A plain copy moves this many bytes in the time of one. */
const COPIED_BYTES_PER_UNIT = 8;
/** About one slice of time. Less does not wait its turn among compilations. */
const MAX_UNITS_AT_ONCE = 2 ** 21;

export const ELEMENTS_PER_STEP = 2 ** 16;
export const COPIED_BYTES_PER_STEP = 2 ** 22;

export function unitsToCopy(bytes: number): number {
  return bytes / COPIED_BYTES_PER_UNIT;
}

export function isLong(units: number): boolean {
  return units > MAX_UNITS_AT_ONCE;
}

/** Takes the steps once `ready` gives no error, and opens `gate` when they are over, however they end. */
export function takeSteps<Result>(
  ready: Promise<Error | undefined>,
  units: number,
  steps: Steps<Result>,
  gate: Gate | undefined,
): Promise<Result> {
  const outcome = ready.then((error) => {
    if (error) throw error;
    return isLong(units) ? inSlices(steps) : finish(steps);
  });
  return gate ? outcome.finally(() => gate.open()) : outcome;
}

/** Long work keeps its place in the stream, so that neither `sync` nor a later read into the same array overtakes it. */
export function keepPlace(context: DeviceContext, timeline: Timeline, units: number): Gate | undefined {
  if (!isLong(units)) return undefined;
  const task = new Task(timeline);
  task.gate = new Gate();
  context.enqueue(task);
  return task.gate;
}
