import type { LanewiseError } from '@lanewise/core';
import { OVERWRITES, READS, WRITES, type Task } from './task.js';
import type { Fence, Timeline } from './timeline.js';

/** One timeline's latest tasks on an allocation. `position` is its last use of any kind. */
export interface Use extends Fence {
  position: number;
  written: number;
}

function waitFor(task: Task, timeline: Timeline, position: number): void {
  if (position <= timeline.done) return;
  (task.waits ??= []).push({ timeline, position });
  if (position > timeline.sent) timeline.awaited.add(position);
}

/** A reader waits for the last writer, and a writer for everyone, whom it then stands for. */
function orderAfterOthers(task: Task, uses: Use[], writes: boolean): Use {
  let own: Use | undefined;
  let kept = 0;
  for (const use of uses) {
    if (use.timeline === task.timeline) {
      own = use;
      continue;
    }
    waitFor(task, use.timeline, writes ? use.position : use.written);
    if (!writes && use.position > use.timeline.done) uses[kept++] = use;
  }
  uses.length = kept;
  own ??= { timeline: task.timeline, position: 0, written: 0 };
  uses.push(own);
  return own;
}

/** Records the task on each allocation that it touches, and gives it the waits that keep it in order. */
export function trackDependencies(task: Task): void {
  const { timeline, views, access, position } = task;
  for (let i = 0; i < views.length; i++) {
    const { allocation } = views[i]!;
    const { uses } = allocation;
    const writes = (access[i]! & WRITES) !== 0;
    const own =
      uses.length === 1 && uses[0]!.timeline === timeline ? uses[0]! : orderAfterOthers(task, uses, writes);
    own.position = position;
    if (writes) {
      own.written = position;
      allocation.lastWriter = timeline;
    }
  }
}

/** The failure that left one of the task's inputs without a value, as things stand. */
export function poisonedInput({ views, access }: Task): LanewiseError | undefined {
  for (let i = 0; i < views.length; i++) {
    const { allocation, start, end } = views[i]!;
    const cause = access[i]! & READS ? allocation.poison?.causeWithin(start, end) : undefined;
    if (cause) return cause;
  }
  return undefined;
}

/** A failed task poisons what it would have written, and one that ran cleans what it replaced. */
export function updatePoison({ views, access }: Task, error: LanewiseError | undefined): void {
  for (let i = 0; i < views.length; i++) {
    const view = views[i]!;
    if (error && access[i]! & WRITES) view.allocation.addPoison(view.start, view.end, error);
    else if (access[i]! & OVERWRITES) view.allocation.poison?.clear(view.start, view.end);
  }
}
