import type { Task } from './task.js';
import { isReached, type Fence, type Timeline } from './timeline.js';

/** A timeline's latest task on the memory, and its latest that writes, or 0. */
interface Use extends Fence {
  position: number;
  written: number;
}

/** A stream is looked for among this many of the latest readers. Listing it twice does no harm. */
const RECENT_READERS = 4;
const MIN_PRUNE_LENGTH = 8;

export function waitFor(task: Task, timeline: Timeline, position: number): void {
  if (timeline === task.timeline || position <= timeline.done) return;
  (task.waits ??= []).push({ timeline, position });
  timeline.addWaiter(position, task.timeline);
}

/** The queued work on one allocation. A reader waits for the last writer, and a writer for everyone. */
export class History {
  /** The timeline that made the contents. */
  lastWriter: Timeline | undefined = undefined;
  /** Those that write come first. */
  #uses: Use[];
  #pruneAt = MIN_PRUNE_LENGTH;

  /** All work goes after `earlier`, which is the work of the memory's last owners. */
  constructor(earlier: readonly Fence[]) {
    this.#uses = earlier.map(({ timeline, position }) => ({ timeline, position, written: position }));
  }

  get isIdle(): boolean {
    return this.#uses.every(isReached);
  }

  get pending(): Fence[] {
    return this.#uses.filter((use) => !isReached(use));
  }

  addWriter(task: Task): void {
    const { timeline, position } = task;
    const uses = this.#uses;
    this.lastWriter = timeline;
    if (uses.length === 1 && uses[0]!.timeline === timeline) {
      uses[0]!.position = uses[0]!.written = position;
      return;
    }
    for (const use of uses) waitFor(task, use.timeline, use.position);
    // It ends after all of them, so it stands for them from now on.
    this.#uses = [{ timeline, position, written: position }];
  }

  addReader(task: Task): void {
    const { timeline, position } = task;
    const uses = this.#uses;
    for (let i = 0; i < uses.length && uses[i]!.written > 0; i++)
      waitFor(task, uses[i]!.timeline, uses[i]!.written);
    for (let i = Math.max(0, uses.length - RECENT_READERS); i < uses.length; i++) {
      if (uses[i]!.timeline !== timeline) continue;
      uses[i]!.position = position;
      return;
    }
    if (uses.push({ timeline, position, written: 0 }) < this.#pruneAt) return;
    this.#uses = uses.filter((use) => !isReached(use));
    this.#pruneAt = Math.max(MIN_PRUNE_LENGTH, 2 * this.#uses.length);
  }
}
