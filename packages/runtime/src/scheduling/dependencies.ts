import type { LanewiseError } from '@lanewise/core';
import { OVERWRITES, READS, WRITES, type Task } from './task.js';

/** Records the task on each allocation that it touches, and gives it the waits that keep it in order. */
export function trackDependencies(task: Task): void {
  const { views, access } = task;
  for (let i = 0; i < views.length; i++) {
    const { history } = views[i]!.allocation;
    if (access[i]! & WRITES) history.addWriter(task);
    else history.addReader(task);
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

/** What a task waits for may still be running, if that is on the queue that the task is about to join. */
export function canSend(task: Task, queue?: number): boolean {
  const { command, gate, waits } = task;
  if (!command || (gate && (!gate.isOpen || gate.error)) || poisonedInput(task)) return false;
  for (let i = (waits?.length ?? 0) - 1; i >= 0; i--) {
    const { timeline, position } = waits![i]!;
    if (position > (timeline.queue === queue ? timeline.sent : timeline.done)) return false;
  }
  return true;
}
