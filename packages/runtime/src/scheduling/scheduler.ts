import type { LanewiseError } from '@lanewise/core';
import type { Backend, BatchResult, Command } from '../backend.js';
import { asLanewiseError } from '../failures.js';
import type { Logger } from '../logger.js';
import { recordSpan } from '../profile.js';
import { poisonedInput, trackDependencies, updatePoison } from './dependencies.js';
import { WRITES, type Task } from './task.js';
import { isReached, type Timeline } from './timeline.js';

export interface SchedulerOptions {
  readonly maxStreams: number;
  readonly maxBatch: number;
  readonly scheduling: 'interleaved' | 'sequential';
  readonly log: Logger;
}

/** A batch on its way through a backend. */
interface Flight {
  readonly tasks: Task[];
  /** Nothing may be put behind it: it can fail by itself, or the host is timing it. */
  exclusive: boolean;
  timed: boolean;
  sentAt: number;
  result: BatchResult | undefined;
  /** The backend failed the batch as a whole. */
  error: LanewiseError | undefined;
}

/** The most tasks that a stream adds to a shared batch before the next stream's turn. */
const TURN = 16;

/** Moves tasks from timelines to a backend's queues, and their outcomes back. */
export class Scheduler {
  /** Tasks that are not over, and the host bytes that their writes hold. */
  pending = 0;
  pendingBytes = 0;
  lost: LanewiseError | undefined = undefined;
  readonly #backend: Backend;
  readonly #options: SchedulerOptions;
  /** Each queue's unsettled batches, oldest first. */
  readonly #queues: Flight[][];
  /** The timelines that have pending tasks, in the order of their turns. */
  readonly #active = new Set<Timeline>();
  #sinceFlush = 0;
  #flushIsDue = false;
  #flushing = false;
  #changed = false;
  /** Until the first failure there is no poison to look for. */
  #hasFailed = false;

  constructor(backend: Backend, options: SchedulerOptions) {
    this.#backend = backend;
    this.#options = options;
    this.#queues = Array.from({ length: options.maxStreams }, () => []);
  }

  get busyTimelines(): Timeline[] {
    return [...this.#active];
  }

  enqueue(task: Task): void {
    const { timeline } = task;
    if (timeline.enqueued === timeline.done) this.#active.add(timeline);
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
        for (const flights of this.#queues) this.#land(flights);
        for (const timeline of this.#active) this.#runOnHost(timeline);
        if (this.#active.size > 0 && !this.lost) this.#dispatch();
      }
    } finally {
      this.#flushing = false;
    }
  }

  readonly #flushSoon = (): void => {
    if (this.#flushIsDue) return;
    this.#flushIsDue = true;
    void Promise.resolve().then(() => {
      this.#flushIsDue = false;
      this.flush();
    });
  };

  /** Ends the next tasks that need no backend: the host's own, and those that can only fail. */
  #runOnHost(timeline: Timeline): void {
    for (let task = timeline.head; task && !timeline.isRunning; task = timeline.head) {
      if (task.waits && !task.waits.every(isReached)) return;
      if (task.gate && !task.gate.isOpen) return task.gate.onOpen(this.#flushSoon);
      const error = this.lost ?? task.gate?.error;
      if (task.command && !error && !(this.#hasFailed && poisonedInput(task))) return;
      timeline.advance();
      this.#finish(task, error);
      this.#changed = true;
    }
  }

  /** What a task waits for may still be running, if that is on the queue that the task is about to join. */
  #canSend(task: Task, queue?: number): boolean {
    if (!task.command || (task.gate && (!task.gate.isOpen || task.gate.error))) return false;
    if (this.#hasFailed && poisonedInput(task)) return false;
    if (!task.waits) return true;
    return task.waits.every(
      ({ timeline, position }) => position <= (timeline.queue === queue ? timeline.sent : timeline.done),
    );
  }

  /** A ready stream gets an idle queue to itself. The last idle queue is shared by all that are left. */
  #dispatch(): void {
    const stopped = [...this.#active].filter((timeline) => !timeline.isRunning);
    const ready = stopped.filter((timeline) => this.#canSend(timeline.head!));
    let idle = this.#queues.filter((flights) => flights.length === 0).length;
    for (let queue = 0; idle > 0 && ready.length > 0; queue++) {
      if (this.#queues[queue]!.length > 0) continue;
      const members = --idle > 0 ? [ready.shift()!] : stopped.filter((timeline) => !timeline.isRunning);
      this.#send(queue, members);
      if (idle === 0) return;
    }
    // While a stream is waiting for a queue, the busy ones are left to drain.
    if (ready.length > 0) return;
    for (const [queue, flights] of this.#queues.entries()) {
      if (flights.length === 0 || flights.length >= (this.#backend.pipelineDepth ?? 1)) continue;
      if (flights.at(-1)!.exclusive) continue;
      this.#send(
        queue,
        [...this.#active].filter((timeline) => timeline.isRunning && timeline.queue === queue),
      );
    }
  }

  #gather(flight: Flight, queue: number, members: readonly Timeline[]): void {
    const { maxBatch, maxStreams, scheduling } = this.#options;
    const { tasks } = flight;
    const takesTurns = scheduling === 'interleaved' && members.length > 1;
    const turn = takesTurns ? Math.min(TURN, Math.ceil(maxBatch / members.length)) : maxBatch;
    for (let before = -1; before < tasks.length;) {
      before = tasks.length;
      for (const timeline of members) {
        for (let taken = 0; taken < turn; taken++) {
          const task = timeline.head;
          if (!task || !this.#canSend(task, queue)) break;
          const timedOnHost = task.profiles !== undefined && !this.#backend.info.features.timestamps;
          if (timedOnHost && tasks.length + this.#queues[queue]!.length > 0) return;
          // A batch is reported as a whole, so it ends where somebody is waiting.
          if (tasks.length > 0 && tasks[tasks.length - 1]!.settle && !task.settle) return;
          if (takesTurns && taken === 0 && this.#active.delete(timeline)) this.#active.add(timeline);
          const isAwaited = timeline.advance();
          timeline.queue = queue;
          tasks.push(task);
          flight.timed ||= task.profiles !== undefined;
          flight.exclusive ||= timedOnHost || task.command!.kind === 'launch-indirect';
          if (timedOnHost || tasks.length === maxBatch || (isAwaited && maxStreams > 1)) return;
        }
      }
    }
  }

  #send(queue: number, members: readonly Timeline[]): void {
    const flight: Flight = {
      tasks: [],
      exclusive: false,
      timed: false,
      sentAt: 0,
      result: undefined,
      error: undefined,
    };
    this.#gather(flight, queue, members);
    if (flight.tasks.length === 0) return;
    const commands = flight.tasks.map(({ command, variant }): Command => {
      // A launch may have been enqueued before its program was built.
      if (variant) (command as { program: unknown }).program = variant.program;
      return command!;
    });
    this.#queues[queue]!.push(flight);
    const { timestamps } = this.#backend.info.features;
    if (flight.timed) flight.sentAt = performance.now();
    const arrive = (result: BatchResult | undefined): void => {
      flight.result =
        flight.timed && !timestamps
          ? { ...result, times: [flight.sentAt, performance.now()] }
          : (result ?? {});
      this.flush();
    };
    const crash = (error: unknown): void => {
      flight.error = asLanewiseError(error, 'internal', 'The backend failed to run a batch');
      arrive({});
    };
    try {
      const outcome = this.#backend.submit({ queue, commands, timed: flight.timed && timestamps });
      if (outcome instanceof Promise) void outcome.then(arrive, crash);
      else arrive(outcome);
    } catch (error) {
      crash(error);
    }
    this.#changed = true;
  }

  #land(flights: Flight[]): void {
    while (flights[0]?.result) {
      const { tasks, result, error: crash } = flights.shift()!;
      const { failure, times } = result!;
      const error = crash ?? (failure && asLanewiseError(failure.error, 'internal', 'A command failed'));
      const located = failure !== undefined && tasks[failure.index] !== undefined;
      const ran = located ? failure.index : error ? 0 : tasks.length;
      // What did not run goes back to its stream, unless a later batch has already passed it.
      const over = located && flights.length === 0 ? ran + 1 : tasks.length;
      for (let i = tasks.length - 1; i >= over; i--) tasks[i]!.timeline.rewindTo(tasks[i]!);
      for (let i = 0; i < over; i++) {
        const task = tasks[i]!;
        if (task.profiles && times && i < ran) recordSpan(task, times[2 * i]!, times[2 * i + 1]!);
        this.#finish(task, i < ran ? this.lost : error);
      }
    }
  }

  #finish(task: Task, own: LanewiseError | undefined): void {
    const { timeline } = task;
    const inherited = this.#hasFailed ? poisonedInput(task) : undefined;
    const error = inherited ?? own;
    // A transfer's gate may carry the loss of another device.
    if (own?.code === 'device-lost' && (task.variant || own !== task.gate?.error)) this.lost ??= own;
    if (error) {
      this.#hasFailed = true;
      // A read of poisoned memory tells its own caller, and leaves nothing undone on the stream.
      if (!inherited || task.access.some((access) => access & WRITES)) {
        if (!timeline.failure && !inherited)
          this.#options.log('error', `stream ${timeline.id}: ${error.message}`);
        timeline.fail(error, inherited !== undefined);
      }
    }
    if (this.#hasFailed) updatePoison(task, error);
    task.settle?.(error);
    task.variant?.unpin();
    if (task.command?.kind === 'write') this.pendingBytes -= task.command.target.bytes;
    this.pending--;
    timeline.finish(task);
    if (timeline.done === timeline.enqueued) this.#active.delete(timeline);
  }
}
