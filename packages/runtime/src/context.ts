import { LanewiseError } from '@lanewise/core';
import type { Backend } from './backend.js';
import type { DeviceSettings } from './device-options.js';
import { formatBytes } from './failures.js';
import { KernelCache } from './launch/kernel-cache.js';
import type { Allocation } from './memory/allocation.js';
import { Allocator } from './memory/allocator.js';
import { createView, type View } from './memory/view.js';
import type { StreamOperation } from './operation.js';
import type { Device } from './queue.js';
import { replacesUnseen } from './scheduling/dependencies.js';
import { waitFor } from './scheduling/history.js';
import { HostCalls } from './scheduling/host-calls.js';
import { Scheduler } from './scheduling/scheduler.js';
import { ONLY_OVERWRITES, Task, type Settle } from './scheduling/task.js';
import { Timeline, type Fence } from './scheduling/timeline.js';
import { markSeen } from './scheduling/unseen.js';

/** Each queued write holds a copy of its data, so their total has a bound too. */
const MAX_QUEUED_BYTES = 2 ** 32;
const ZERO = new Uint8Array(1);

function queueIsFull(figures: string): LanewiseError {
  return new LanewiseError(
    'limit-exceeded',
    `The device's queue is full: ${figures}. Await sync() now and then, so that it can drain.`,
  );
}

/** The parts of one device that its streams and buffers share. */
export class DeviceContext {
  readonly backend: Backend;
  readonly settings: DeviceSettings;
  readonly scheduler: Scheduler;
  readonly allocator: Allocator;
  readonly kernels: KernelCache;
  readonly defaultTimeline = new Timeline(0);
  readonly hostCalls = new HostCalls(() => new Timeline(this.#timelines++));
  /** Set by the device as it is made. */
  device!: Device;
  isDisposed = false;
  /** The parts of command buffers, which must let go before the backend is disposed. */
  readonly holders = new Set<{ release(): void }>();
  liveGraphs = 0;
  /** Where the pools free and fetch the blocks that had to wait. */
  readonly #poolTimeline = new Timeline(-1);
  #timelines = 1;

  constructor(backend: Backend, settings: DeviceSettings) {
    const { log, memoryLimit } = settings;
    this.backend = backend;
    this.settings = settings;
    this.scheduler = new Scheduler(backend, settings);
    this.allocator = new Allocator(backend, {
      limit: memoryLimit,
      log,
      flush: () => this.scheduler.flush(),
      defer: (fences, action) => this.#defer(fences, action),
      isOutOfReach: (fences) => this.hostCalls.mayWaitForCaller(fences),
    });
    this.kernels = new KernelCache(backend, log);
  }

  createTimeline(): Timeline {
    this.allocator.keepsStreamsApart = true;
    return new Timeline(this.#timelines++);
  }

  /**
   * A read follows the stream that made the data, and so does not wait for the default stream's other work. Any
   * stream may be held up by a host function that is waiting for this very read.
   */
  timelineToRead(view: View | undefined): Timeline {
    if (this.hostCalls.areRunning) return this.hostCalls.freeTimeline();
    return view?.allocation.history.lastWriter ?? this.defaultTimeline;
  }

  checkUsable(): void {
    // `dispose` waits for a host function, which still needs its device.
    if (this.isDisposed && !this.hostCalls.mayBeCalling) {
      throw new LanewiseError('disposed', 'This device has been disposed. Open another one.');
    }
    const { lost } = this.scheduler;
    if (!lost) return;
    markSeen(lost);
    throw lost;
  }

  /** Comes first in each call that adds work, so that the call adds all of its tasks or none. */
  admit(): void {
    this.checkUsable();
    const { scheduler, settings } = this;
    if (scheduler.pending < settings.maxQueued) return;
    scheduler.flush();
    if (scheduler.pending < settings.maxQueued) return;
    throw queueIsFull(`${scheduler.pending} commands are waiting (maxQueued is ${settings.maxQueued})`);
  }

  /** The same, for a call that may keep host data until its turn. */
  admitWrite(): void {
    this.admit();
    const { scheduler } = this;
    if (scheduler.pendingBytes < MAX_QUEUED_BYTES) return;
    scheduler.flush();
    if (scheduler.pendingBytes < MAX_QUEUED_BYTES) return;
    throw queueIsFull(
      `${formatBytes(scheduler.pendingBytes)} wait to be written (the limit is ${formatBytes(MAX_QUEUED_BYTES)})`,
    );
  }

  enqueue(task: Task): void {
    const { views } = task;
    for (let i = 0; i < views.length; i++) {
      if (views[i]!.allocation.owesZeros) this.#payZeros(task, views[i]!.allocation);
    }
    this.scheduler.enqueue(task);
    this.hostCalls.refuseDeadlock(task);
  }

  perform(timeline: Timeline, { command, views, access, variant }: StreamOperation): void {
    if (!command) return;
    const task = new Task(timeline, command, views, access);
    if (variant) {
      task.variant = variant;
      if (variant.program === undefined) task.gate = variant.gate;
      variant.pin();
    }
    this.enqueue(task);
  }

  /** Calls `settle` when all that the timeline has now is over. */
  after(timeline: Timeline, settle: Settle): void {
    const task = new Task(timeline);
    task.settle = settle;
    this.scheduler.enqueue(task);
  }

  /** Waits for what these streams have now, and leaves failures for `sync` to report. */
  async drain(timelines = this.scheduler.busyTimelines): Promise<void> {
    await Promise.all(timelines.map((timeline) => new Promise((resolve) => this.after(timeline, resolve))));
  }

  #defer(fences: readonly Fence[], action: () => void): Fence {
    const task = new Task(this.#poolTimeline);
    for (const { timeline, position } of fences) waitFor(task, timeline, position);
    task.settle = action;
    this.scheduler.enqueue(task);
    return { timeline: task.timeline, position: task.position };
  }

  #payZeros(task: Task, allocation: Allocation): void {
    allocation.owesZeros = false;
    if (replacesUnseen(task, allocation, allocation.bytes)) return;
    const all = createView(allocation, 0, allocation.bytes);
    this.enqueue(
      new Task(task.timeline, { kind: 'fill', target: all.binding, pattern: ZERO }, [all], ONLY_OVERWRITES),
    );
  }
}
