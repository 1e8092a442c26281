import type { LanewiseError } from '@lanewise/core';
import type { ProfileSpan } from '../profile.js';
import { WRITES, type Task } from './task.js';
import { StreamFailures, markSeen } from './unseen.js';

/** Reached when the task at `position` is over. */
export interface Fence {
  readonly timeline: Timeline;
  readonly position: number;
}

export function isReached({ timeline, position }: Fence): boolean {
  return timeline.done >= position;
}

/** Gathers the failures of the tasks that come after a position. */
export interface FailureWatch {
  readonly after: number;
  readonly errors: Set<LanewiseError>;
}

/** The tasks of one stream. They are sent in order and end in order, so three counts say where each one is. */
export class Timeline {
  readonly id: number;
  enqueued = 0;
  sent = 0;
  done = 0;
  /** The backend queue that has its running tasks. It may change whenever there are none. */
  queue = 0;
  /** The first task that has not been sent. */
  head: Task | undefined = undefined;
  profiles: readonly ProfileSpan[][] | undefined = undefined;
  /** What the next `sync` has to report. */
  readonly failures = new StreamFailures();
  readonly watches = new Set<FailureWatch>();
  /** For each failure, the last position at which work that inherits it is no news. */
  readonly #knownUntil = new WeakMap<object, number>();
  /** By position, the other timelines that wait for it. */
  readonly #waiters = new Map<number, Timeline[]>();
  #tail: Task | undefined = undefined;

  constructor(id: number) {
    this.id = id;
  }

  get isRunning(): boolean {
    return this.sent > this.done;
  }

  append(task: Task): void {
    task.position = ++this.enqueued;
    task.profiles = this.profiles;
    if (!this.failures.isEmpty && task.access.some((access) => access & WRITES)) this.failures.dropSeen();
    if (this.#tail) this.#tail.next = task;
    this.#tail = task;
    this.head ??= task;
  }

  advance(): void {
    this.head = this.head!.next;
    this.sent++;
  }

  addWaiter(position: number, waiter: Timeline): void {
    const waiters = this.#waiters.get(position);
    if (!waiters) this.#waiters.set(position, [waiter]);
    else if (waiters.at(-1) !== waiter) waiters.push(waiter);
  }

  waitersAt(position: number): readonly Timeline[] | undefined {
    return this.#waiters.size > 0 ? this.#waiters.get(position) : undefined;
  }

  /** Takes back a sent task, and all after it, that did not run. */
  rewindTo(task: Task): void {
    this.head = task;
    this.sent = task.position - 1;
  }

  finish(task: Task): void {
    this.done = task.position;
    task.next = undefined;
    if (this.#waiters.size > 0) this.#waiters.delete(task.position);
    if (this.#tail === task) this.#tail = undefined;
  }

  /** Work that fails only because its input did is news to a stream once. */
  fail({ position }: Task, error: LanewiseError, inherited: boolean): void {
    for (const { after, errors } of this.watches) if (position > after) errors.add(error);
    if (inherited && position <= (this.#knownUntil.get(error) ?? 0)) return;
    this.#knownUntil.set(error, Infinity);
    this.failures.add(error);
  }

  /**
   * For a failure that a call on this timeline has given to the program. Other streams that inherited it still
   * tell, and so does this one if it is given more work on the poison.
   */
  markSeen(error: unknown): void {
    for (const each of markSeen(error)) {
      this.#knownUntil.set(each, this.enqueued);
      this.failures.dismiss(each);
    }
  }
}
