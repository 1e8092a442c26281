import { LanewiseError } from '@lanewise/core';
import type { Backend } from './backend.js';
import type { DeviceSettings } from './device-options.js';
import { formatBytes } from './failures.js';
import { KernelCache } from './launch/kernel-cache.js';
import type { Allocation } from './memory/allocation.js';
import { Allocator } from './memory/allocator.js';
import { createView } from './memory/view.js';
import type { Device } from './queue.js';
import { Scheduler } from './scheduling/scheduler.js';
import { ONLY_OVERWRITES, OVERWRITES, READS, Task, type Settle } from './scheduling/task.js';
import { Timeline } from './scheduling/timeline.js';

/** Each queued write holds a copy of its data, so their total has a bound too. */
const MAX_QUEUED_BYTES = 2 ** 32;
const ZERO = new Uint8Array(1);

/** The parts of one device that its streams and buffers share. */
export class DeviceContext {
  readonly backend: Backend;
  readonly settings: DeviceSettings;
  readonly scheduler: Scheduler;
  readonly allocator: Allocator;
  readonly kernels: KernelCache;
  readonly defaultTimeline = new Timeline(0);
  /** Releases the handles that a program drops without disposing them. */
  readonly collector: FinalizationRegistry<Allocation>;
  /** Set by the device as it is made. */
  device!: Device;
  isDisposed = false;
  #timelines = 1;

  constructor(backend: Backend, settings: DeviceSettings) {
    const { log, memoryLimit } = settings;
    this.backend = backend;
    this.settings = settings;
    this.scheduler = new Scheduler(backend, settings);
    this.allocator = new Allocator(backend, { limit: memoryLimit, log, flush: () => this.scheduler.flush() });
    this.kernels = new KernelCache(backend, log);
    this.collector = new FinalizationRegistry((allocation) => this.allocator.release(allocation));
  }

  createTimeline(): Timeline {
    this.allocator.keepsStreamsApart = true;
    return new Timeline(this.#timelines++);
  }

  checkUsable(): void {
    if (this.isDisposed) {
      throw new LanewiseError('disposed', 'This device has been disposed. Open another one.');
    }
    if (this.scheduler.lost) throw this.scheduler.lost;
  }

  /** Comes first in each call that adds work, so that the call adds all of its tasks or none. */
  admit(): void {
    this.checkUsable();
    if (!this.#isFull()) return;
    this.scheduler.flush();
    if (!this.#isFull()) return;
    const { pending, pendingBytes } = this.scheduler;
    throw new LanewiseError(
      'limit-exceeded',
      `The device's queue is full: ${pending} commands are waiting (maxQueued is ${this.settings.maxQueued}), with ${formatBytes(pendingBytes)} to write (the limit is ${formatBytes(MAX_QUEUED_BYTES)}). Await sync() now and then, so that it can drain.`,
    );
  }

  enqueue(task: Task): void {
    const { views } = task;
    for (let i = 0; i < views.length; i++) {
      if (views[i]!.allocation.owesZeros) this.#payZeros(task, views[i]!.allocation);
    }
    this.scheduler.enqueue(task);
  }

  /** Calls `settle` when all that the timeline has now is over. */
  after(timeline: Timeline, settle: Settle): void {
    const task = new Task(timeline);
    task.settle = settle;
    this.scheduler.enqueue(task);
  }

  /** Waits for what every stream has now, and leaves failures for `sync` to report. */
  async drain(): Promise<void> {
    await Promise.all(
      this.scheduler.busyTimelines.map((timeline) => new Promise((resolve) => this.after(timeline, resolve))),
    );
  }

  #isFull(): boolean {
    return (
      this.scheduler.pending >= this.settings.maxQueued || this.scheduler.pendingBytes >= MAX_QUEUED_BYTES
    );
  }

  #payZeros({ timeline, views, access }: Task, allocation: Allocation): void {
    allocation.owesZeros = false;
    let replaced = false;
    let read = false;
    for (let i = 0; i < views.length; i++) {
      const view = views[i]!;
      if (view.allocation !== allocation) continue;
      read ||= (access[i]! & READS) !== 0;
      replaced ||= (access[i]! & OVERWRITES) !== 0 && view.binding.bytes === allocation.bytes;
    }
    if (replaced && !read) return;
    const all = createView(allocation, 0, allocation.bytes);
    this.scheduler.enqueue(
      new Task(timeline, { kind: 'fill', target: all.binding, pattern: ZERO }, [all], ONLY_OVERWRITES),
    );
  }
}
