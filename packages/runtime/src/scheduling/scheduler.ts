import type { LanewiseError } from '@lanewise/core';
import type { Backend } from '../backend.js';
import type { DeviceSettings } from '../device-options.js';
import { asLanewiseError } from '../failures.js';
import { recordSpan } from '../profile.js';
import { BackendQueue, type Flight } from './backend-queue.js';
import {
  canSend,
  poisonedInput,
  poisonOfInputs,
  poisonOfOutputs,
  trackDependencies,
  updatePoison,
} from './dependencies.js';
import { WRITES, type Task } from './task.js';
import { isReached, type Timeline } from './timeline.js';
import { failureListOf, isSeen, noteRepeat, noteUnseen } from './unseen.js';

/** The most streams that are offered a turn in one batch. The others are first in line for the next. */
const MAX_SHARING = 64;

/** A task fails with one cause among its inputs, and poison keeps its first cause. Each hides others from a read. */
function noteRepeats(task: Task, error: LanewiseError): void {
  for (const cause of poisonOfInputs(task)) noteRepeat(error, cause);
  for (const cause of poisonOfOutputs(task)) if (cause) noteRepeat(cause, error);
}

/** Moves tasks from timelines to a backend's queues, and their outcomes back. */
export class Scheduler {
  /** Tasks that are not over, and the host bytes that their writes hold. */
  pending = 0;
  pendingBytes = 0;
  lost: LanewiseError | undefined = undefined;
  /** The device's failures that the program has not been given. */
  readonly unseen = failureListOf(this);
  readonly #options: DeviceSettings;
  readonly #queues: BackendQueue[];
  /** The timelines that have pending tasks. */
  readonly #busy = new Set<Timeline>();
  /** Those that are running or ready to, in the order of their turns. The rest cost nothing until they wake. */
  readonly #awake = new Set<Timeline>();
  /** Those whose next task may have come within reach. */
  readonly #stirred = new Set<Timeline>();
  #sinceFlush = 0;
  #flushIsDue = false;
  #flushing = false;
  #changed = false;
  /** Until the first failure there is no poison to look for. */
  #hasFailed = false;
  #isAbandoned = false;

  constructor(backend: Backend, options: DeviceSettings) {
    this.#options = options;
    this.#queues = Array.from(
      { length: options.maxStreams },
      (_, index) => new BackendQueue(backend, index, options, () => this.flush()),
    );
  }

  get busyTimelines(): Timeline[] {
    return [...this.#busy];
  }

  get isRunning(): boolean {
    return this.#queues.some((queue) => !queue.isIdle);
  }

  /** Fails all work, once the backend has stopped what it had. */
  abandon(error: LanewiseError): void {
    this.#isAbandoned = true;
    this.#lose(error);
    for (const queue of this.#queues) queue.abandon(error);
    this.flush();
  }

  enqueue(task: Task): void {
    const { timeline } = task;
    if (timeline.enqueued === timeline.done) {
      this.#busy.add(timeline);
      this.#stirred.add(timeline);
    }
    timeline.append(task);
    trackDependencies(task);
    this.pending++;
    if (task.command?.kind === 'write') this.pendingBytes += task.command.source.length;
    if (++this.#sinceFlush >= this.#options.maxBatch) this.flush();
    else if (!this.#flushIsDue) this.#flushSoon();
  }

  /** Starts all that can start now. */
  flush(): void {
    this.#changed = true;
    if (this.#flushing) return;
    this.#flushing = true;
    this.#sinceFlush = 0;
    try {
      while (this.#changed) {
        this.#changed = false;
        for (const queue of this.#queues) {
          for (let flight = queue.takeSettled(); flight; flight = queue.takeSettled())
            this.#land(flight, queue);
        }
        for (const timeline of this.#stirred) {
          this.#runOnHost(timeline);
          this.#stirred.delete(timeline);
        }
        if (this.#awake.size > 0 && !this.lost) this.#dispatch();
      }
    } finally {
      this.#flushing = false;
    }
  }

  #flushSoon(): void {
    if (this.#flushIsDue) return;
    this.#flushIsDue = true;
    void Promise.resolve().then(() => {
      this.#flushIsDue = false;
      this.flush();
    });
  }

  /** Ends the next tasks that need no backend: the host's own, and those that can only fail. */
  #runOnHost(timeline: Timeline): void {
    if (timeline.isRunning) return;
    for (let task = timeline.head; task; task = timeline.head) {
      const { waits, gate } = task;
      while (waits?.length && isReached(waits.at(-1)!)) waits.pop();
      if (waits?.length) break;
      if (gate && !gate.isOpen) {
        gate.onOpen(() => {
          this.#stirred.add(timeline);
          this.#flushSoon();
        });
        break;
      }
      if (!this.lost && canSend(task)) return void this.#awake.add(timeline);
      this.#hasFailed ||= poisonedInput(task) !== undefined;
      timeline.advance();
      this.#finish(task, this.lost ?? gate?.error);
    }
    this.#awake.delete(timeline);
  }

  /** A ready stream gets an idle queue to itself. The last idle queue is shared by all that are left. */
  #dispatch(): void {
    const idle = this.#queues.filter((queue) => queue.isIdle);
    const ready: Timeline[] = [];
    for (const timeline of this.#awake) {
      if (!timeline.isRunning && ready.push(timeline) >= idle.length + MAX_SHARING) break;
    }
    for (const queue of idle) {
      if (ready.length === 0) break;
      this.#send(queue, ready.splice(0, queue === idle.at(-1) ? MAX_SHARING : 1));
    }
    // While a stream is waiting for a queue, the busy ones are left to drain.
    if (ready.length > 0 || this.#changed) return;
    for (const queue of this.#queues) if (queue.canPipeline) this.#send(queue, queue.runningTimelines);
  }

  #send(queue: BackendQueue, members: Iterable<Timeline>): void {
    for (const timeline of queue.send(members)) {
      if (this.#options.scheduling === 'interleaved') this.#awake.delete(timeline);
      this.#awake.add(timeline);
      this.#changed = true;
    }
  }

  #land({ tasks, timelines, result, crash }: Flight, queue: BackendQueue): void {
    const { failure, refusals, times } = result!;
    const refused = refusals && new Map(refusals.map((refusal) => [refusal.index, refusal.error]));
    const error = crash ?? (failure && asLanewiseError(failure.error, 'internal', 'A command failed'));
    const located = failure !== undefined && tasks[failure.index] !== undefined;
    const ran = located ? failure.index : error ? 0 : tasks.length;
    // What did not run goes back to its stream, unless a later batch has already passed it.
    const over = located && queue.isIdle ? ran + 1 : tasks.length;
    for (let i = tasks.length - 1; i >= over; i--) tasks[i]!.timeline.rewindTo(tasks[i]!);
    for (let i = 0; i < over; i++) {
      const task = tasks[i]!;
      const own = i < ran ? (refused?.get(i) ?? this.lost) : error;
      if (task.profiles && times && !own) recordSpan(task, times[2 * i]!, times[2 * i + 1]!);
      this.#finish(task, own);
    }
    for (const timeline of timelines) this.#stirred.add(timeline);
    // The batch's promise may hold the flight until the event loop next turns.
    tasks.length = 0;
  }

  #lose(error: LanewiseError): void {
    this.lost = error;
    for (const timeline of this.#awake) this.#stirred.add(timeline);
  }

  #noteFailure(task: Task, own: LanewiseError): void {
    const { timeline, gate, variant, command } = task;
    // Poison keeps its first cause, so no read could tell a repeat from it.
    const error =
      poisonOfOutputs(task).find((cause) => cause?.message === own.message && !isSeen(cause)) ?? own;
    if (timeline.failures.isEmpty) this.#options.log('error', `stream ${timeline.id}: ${error.message}`);
    timeline.fail(task, error, false);
    // A compiler's one error stands for each launch that needs the kernel. Others that come again were passed on.
    const isPassedOn =
      error === this.lost || (error === gate?.error && !variant && command?.kind !== 'graph');
    if (this.#isAbandoned || (isPassedOn && isSeen(error))) return;
    noteUnseen(error, timeline.failures, this.unseen);
  }

  #finish(task: Task, own: LanewiseError | undefined): void {
    const { timeline } = task;
    const inherited = this.#hasFailed ? poisonedInput(task) : undefined;
    const error = inherited ?? own;
    // A transfer's gate may carry the loss of another device.
    if (own?.code === 'device-lost' && !this.lost && (task.variant || own !== task.gate?.error))
      this.#lose(own);
    if (error) {
      this.#hasFailed = true;
      noteRepeats(task, error);
      // A read of poisoned memory tells its own caller, and leaves nothing undone on the stream.
      if (!inherited) this.#noteFailure(task, error);
      else if (task.access.some((access) => access & WRITES)) timeline.fail(task, error, true);
    }
    if (this.#hasFailed) updatePoison(task, error);
    task.settle?.(error);
    task.variant?.unpin();
    if (task.command?.kind === 'write') this.pendingBytes -= task.command.target.bytes;
    this.pending--;
    const waiters = timeline.waitersAt(task.position);
    if (waiters) for (const waiter of waiters) this.#stirred.add(waiter);
    timeline.finish(task);
    if (timeline.done === timeline.enqueued) this.#busy.delete(timeline);
  }
}
