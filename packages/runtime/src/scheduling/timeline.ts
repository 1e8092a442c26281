import type { LanewiseError } from '@lanewise/core';
import type { ProfileSpan } from '../profile.js';
import type { Task } from './task.js';

/** Reached when the task at `position` is over. */
export interface Fence {
  readonly timeline: Timeline;
  readonly position: number;
}

export function isReached({ timeline, position }: Fence): boolean {
  return timeline.done >= position;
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
  /** The first failure that `sync` has not reported. */
  failure: LanewiseError | undefined = undefined;
  readonly #seenFailures = new WeakSet<LanewiseError>();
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
  fail(error: LanewiseError, inherited: boolean): void {
    if (inherited && this.#seenFailures.has(error)) return;
    this.#seenFailures.add(error);
    this.failure ??= error;
  }
}
