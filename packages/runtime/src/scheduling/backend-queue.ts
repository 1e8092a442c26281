import type { LanewiseError } from '@lanewise/core';
import type { Backend, Batch, BatchResult, Command } from '../backend.js';
import type { DeviceSettings } from '../device-options.js';
import { asLanewiseError, isThenable } from '../failures.js';
import { canSend } from './dependencies.js';
import type { Task } from './task.js';
import type { Timeline } from './timeline.js';

/** A batch on its way through a backend. */
export interface Flight {
  readonly tasks: Task[];
  readonly timelines: Set<Timeline>;
  /** Nothing may be put behind it: it can fail by itself, or the host is timing it. */
  exclusive: boolean;
  timed: boolean;
  /** Kept while the backend can be asked about it. */
  batch: Batch | undefined;
  result: BatchResult | undefined;
  /** The backend failed the batch as a whole. */
  crash: LanewiseError | undefined;
}

/** The most tasks that a stream adds to a shared batch before the next stream's turn. */
const TURN = 16;

function commandOf({ command, variant }: Task): Command {
  // A launch may have been enqueued before its program was built.
  if (variant) (command as { program: unknown }).program = variant.program;
  return command as Command;
}

/** Makes batches for one of a backend's queues, and keeps them until they settle. */
export class BackendQueue {
  readonly #backend: Backend;
  readonly #index: number;
  readonly #settings: DeviceSettings;
  readonly #onSettled: () => void;
  /** Oldest first. */
  readonly #flights: Flight[] = [];

  constructor(backend: Backend, index: number, settings: DeviceSettings, onSettled: () => void) {
    this.#backend = backend;
    this.#index = index;
    this.#settings = settings;
    this.#onSettled = onSettled;
  }

  get isIdle(): boolean {
    return this.#flights.length === 0;
  }

  get canPipeline(): boolean {
    const { length } = this.#flights;
    return length > 0 && length < (this.#backend.pipelineDepth ?? 1) && !this.#flights[length - 1]!.exclusive;
  }

  get runningTimelines(): Timeline[] {
    return this.#flights.flatMap((flight) => [...flight.timelines]);
  }

  takeSettled(): Flight | undefined {
    const flight = this.#flights[0];
    if (!flight) return undefined;
    if (!flight.result && flight.batch && this.#backend.hasSucceeded!(flight.batch)) flight.result = {};
    if (!flight.result) return undefined;
    if (flight.result.failure && this.#backend.resume) {
      if (this.#flights.some(({ result }) => !result)) return undefined;
      this.#recallBehind(flight);
      this.#backend.resume(this.#index);
    }
    flight.batch = undefined;
    return this.#flights.shift();
  }

  abandon(error: LanewiseError): void {
    for (const flight of this.#flights) [flight.crash, flight.result] = [error, {}];
  }

  /** Submits what `members` have ready, and gives the timelines that had any. */
  send(members: Iterable<Timeline>): ReadonlySet<Timeline> {
    const flight: Flight = {
      tasks: [],
      timelines: new Set(),
      exclusive: false,
      timed: false,
      batch: undefined,
      result: undefined,
      crash: undefined,
    };
    this.#gather(flight, new Set(members));
    if (flight.tasks.length > 0) this.#submit(flight);
    return flight.timelines;
  }

  /** The batches behind one that halted the queue have not run, so their tasks go back to their streams. */
  #recallBehind(failed: Flight): void {
    const skipped = this.#flights.splice(1).flatMap(({ tasks }) => tasks);
    for (const task of skipped.toReversed()) {
      task.timeline.rewindTo(task);
      failed.timelines.add(task.timeline);
    }
  }

  #gather(flight: Flight, members: Set<Timeline>): void {
    const { maxBatch, maxStreams, scheduling } = this.#settings;
    const { timestamps } = this.#backend.info.features;
    const { tasks } = flight;
    const takesTurns = scheduling === 'interleaved' && members.size > 1;
    const turn = takesTurns ? Math.min(TURN, Math.ceil(maxBatch / members.size)) : maxBatch;
    // A member leaves when it has nothing ready, and otherwise goes to the back of the line.
    for (const timeline of members) {
      members.delete(timeline);
      for (let taken = 0; timeline.head && canSend(timeline.head, this.#index);) {
        const task = timeline.head;
        const timedOnHost = task.profiles !== undefined && !timestamps;
        const graph = task.command?.kind === 'graph' ? task.command : undefined;
        const runsAlone = timedOnHost || graph?.isExclusive() === true;
        if ((graph && tasks.length > 0) || (runsAlone && tasks.length + this.#flights.length > 0)) return;
        // A batch is reported as a whole, so it ends where the host or another queue is waiting.
        if (tasks.length > 0 && tasks[tasks.length - 1]!.settle && !task.settle) return;
        if (taken === 0) flight.timelines.add(timeline);
        timeline.advance();
        timeline.queue = this.#index;
        tasks.push(task);
        flight.timed ||= task.profiles !== undefined;
        flight.exclusive ||= runsAlone || task.command!.kind === 'launch-indirect';
        if (timedOnHost || graph || tasks.length === maxBatch) return;
        const waiters = timeline.waitersAt(task.position);
        if (waiters && maxStreams > 1) return;
        // With only one queue, those that wait can follow in this very batch.
        if (waiters) for (const waiter of waiters) members.add(waiter);
        if (++taken < turn) continue;
        members.add(timeline);
        break;
      }
    }
  }

  #submit(flight: Flight): void {
    const { timestamps } = this.#backend.info.features;
    const first = flight.tasks[0]!.command!;
    const timed = flight.timed && timestamps;
    const hostStart = flight.timed && !timestamps ? performance.now() : undefined;
    const arrive = (result?: BatchResult): void => {
      if (flight.result) return;
      flight.result =
        hostStart === undefined ? (result ?? {}) : { ...result, times: [hostStart, performance.now()] };
      this.#onSettled();
    };
    const crash = (error: unknown): void => {
      flight.crash = asLanewiseError(error, 'internal', 'The backend failed to run a batch');
      arrive();
    };
    this.#flights.push(flight);
    try {
      if (first.kind === 'graph') return void first.run(this.#index, timed).then(arrive, crash);
      const batch = { queue: this.#index, commands: flight.tasks.map(commandOf), timed };
      const outcome = this.#backend.submit(batch);
      if (this.#backend.hasSucceeded && !flight.timed) flight.batch = batch;
      if (isThenable(outcome)) void outcome.then(arrive, crash);
      else arrive(outcome);
    } catch (error) {
      crash(error);
    }
  }
}
