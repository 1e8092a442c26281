import type { LanewiseError } from '@lanewise/core';
import { replacesOutput } from '../launch/coverage.js';
import { MAY_WRITE, OVERWRITES, READS, WRITES, type Task } from './task.js';

/** Records the task on each allocation that it touches, and gives it the waits that keep it in order. */
export function trackDependencies(task: Task): void {
  const { views, access } = task;
  for (let i = 0; i < views.length; i++) {
    const { history } = views[i]!.allocation;
    if (access[i]! & WRITES) history.addWriter(task);
    else history.addReader(task);
  }
}

/** Whether a launch is sure to replace its view `index` unseen. This is slow, and knows more than `access` does. */
export function replacesView({ command, variant, access }: Task, index: number): boolean {
  if (command?.kind !== 'launch' || !(access[index]! & MAY_WRITE)) return false;
  return access[index] === WRITES || replacesOutput(variant!.ir, command, index);
}

/** The failure that left one of the task's inputs without a value or a view without memory, as things stand. */
export function poisonedInput(task: Task): LanewiseError | undefined {
  const { views, access } = task;
  for (let i = 0; i < views.length; i++) {
    const { allocation, start, end } = views[i]!;
    if (allocation.slice.failure) return allocation.slice.failure;
    const cause = access[i]! & READS ? allocation.poison?.causeWithin(start, end) : undefined;
    if (cause && !replacesView(task, i)) return cause;
  }
  return undefined;
}

/** A failed task poisons what it would have written, and one that ran cleans what it replaced. */
export function updatePoison(task: Task, error: LanewiseError | undefined): void {
  const { views, access } = task;
  for (let i = 0; i < views.length; i++) {
    const { allocation, start, end } = views[i]!;
    if (!(access[i]! & WRITES)) continue;
    if (error) allocation.addPoison(start, end, error);
    else if (
      allocation.poison?.causeWithin(start, end) &&
      (access[i]! & OVERWRITES || replacesView(task, i))
    ) {
      allocation.poison.clear(start, end);
    }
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
