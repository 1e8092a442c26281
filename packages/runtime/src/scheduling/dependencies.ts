import type { LanewiseError } from '@lanewise/core';
import { replacesOutput } from '../launch/coverage.js';
import type { Allocation } from '../memory/allocation.js';
import type { Operation } from '../operation.js';
import { MAY_WRITE, OVERWRITES, READS, WRITES, type GraphWork, type Task } from './task.js';

/** Zeroing this much takes as long as asking of one more statement whether the zeros are needed. */
const BYTES_PER_STATEMENT = 4096;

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
export function replacesView({ command, variant, access }: Task | Operation, index: number): boolean {
  if (command?.kind !== 'launch' || !(access[index]! & MAY_WRITE)) return false;
  return access[index] === WRITES || replacesOutput(variant!.ir, command, index);
}

/** Whether the work replaces the first `bytes` of an allocation without reading them, so that they need no zeros. */
export function replacesUnseen(work: Task | Operation, allocation: Allocation, bytes: number): boolean {
  const { command, views, access, variant } = work;
  // A graph is never sure to, and a look through its many views for each of them would take quadratic time.
  if (command?.kind === 'graph') return false;
  const worthAsking = variant && bytes >= variant.statements * BYTES_PER_STATEMENT;
  let replaced = false;
  let read = false;
  for (let i = 0; i < views.length; i++) {
    const view = views[i]!;
    if (view.allocation !== allocation) continue;
    const isWhole = view.binding.bytes === bytes;
    const replaces = isWhole && worthAsking && replacesView(work, i);
    read ||= !replaces && (access[i]! & READS) !== 0;
    replaced ||= replaces || (isWhole && (access[i]! & OVERWRITES) !== 0);
  }
  return replaced && !read;
}

/** The failure that left one of the task's inputs without a value or a view without memory, as things stand. */
export function poisonedInput(task: Task): LanewiseError | undefined {
  const { command, views, access } = task;
  let graph: GraphWork | undefined;
  for (let i = 0; i < views.length; i++) {
    const { allocation, start, end } = views[i]!;
    if (allocation.slice.failure) return allocation.slice.failure;
    const cause = access[i]! & READS ? allocation.poison?.causeWithin(start, end) : undefined;
    if (!cause) continue;
    if (command?.kind === 'graph') graph = command;
    else if (!replacesView(task, i)) return cause;
  }
  return graph?.poisonedInput();
}

/** All failures whose poison is in the task's inputs. */
export function poisonOfInputs({ views, access }: Task): LanewiseError[] {
  return views
    .filter((_, i) => access[i]! & READS)
    .flatMap(({ allocation, start, end }) => allocation.poison?.causesWithin(start, end) ?? []);
}

/** The failures that left the task's outputs without a value, before it ran. */
export function poisonOfOutputs({ views, access }: Task): (LanewiseError | undefined)[] {
  return views
    .filter((_, i) => access[i]! & WRITES)
    .map(({ allocation, start, end }) => allocation.poison?.causeWithin(start, end));
}

/** A failed task poisons what it would have written, and one that ran cleans what it replaced. */
export function updatePoison(task: Task, error: LanewiseError | undefined): void {
  const { command, views, access } = task;
  for (let i = 0; i < views.length; i++) {
    const { allocation, start, end } = views[i]!;
    if (!(access[i]! & WRITES)) continue;
    if (error) allocation.addPoison(start, end, error);
    else if (!allocation.poison?.causeWithin(start, end)) continue;
    else if (command?.kind === 'graph') return command.cleanPoison();
    else if (access[i]! & OVERWRITES || replacesView(task, i)) allocation.poison.clear(start, end);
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
