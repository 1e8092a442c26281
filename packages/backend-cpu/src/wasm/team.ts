import type { LanewiseError } from '@lanewise/core';
import type { Executor, Outcome } from '../commands/command-queue.js';
import type { WorkerThread } from '../host/host.js';
import { DUTIES } from '../machine/orders.js';
import { bytesAt, createMemory } from './memory.js';
import { Batch } from './worker/batch.js';
import {
  ADDRESS,
  BELL,
  FINISHED,
  HALTED,
  HAS_OUTCOME,
  NEWS,
  QUEUES,
  queueStart,
  signal,
  slotStart,
  SUBMITTED,
  TIMED,
  WORDS,
} from './worker/board.js';
import type { News, Reply } from './worker/messages.js';
import { Workbench } from './worker/workbench.js';
import { Workers, type Pending } from './workers.js';

interface Submission extends Pending<Outcome | undefined> {
  readonly number: number;
  readonly address: number;
  outcome?: Outcome;
}

interface QueueState {
  readonly at: number;
  /** Oldest first. */
  readonly unsettled: Submission[];
  settled: number;
}

/** Workers over shared memory. A batch reaches them through the board, with no message. */
export class Team extends Workers implements Executor {
  readonly queues = QUEUES;
  readonly memoryKind = 'shared';
  readonly #memory = createMemory(true);
  readonly #board: Int32Array<SharedArrayBuffer>;
  readonly #queues: readonly QueueState[];
  /** For small batches on this thread. An old browser makes no instances there. */
  #bench: Workbench | undefined = new Workbench(this.#memory, this.size);

  constructor(threads: readonly WorkerThread[]) {
    super(threads);
    const { size } = this;
    const board = new SharedArrayBuffer(4 * queueStart(QUEUES, size));
    this.#board = new Int32Array(board);
    this.#queues = Array.from({ length: QUEUES }, (_, queue) => ({
      at: queueStart(queue, size),
      unsettled: [],
      settled: 0,
    }));
    threads.forEach((thread, index) =>
      thread.post({ kind: 'join', memory: this.#memory, board, index, size }),
    );
  }

  tell(news: News): void {
    for (const thread of this.threads) thread.post(news);
    this.#recall();
    try {
      this.#bench?.hear(news);
      if (news.kind === 'load') this.#bench?.kernels.get(news.id)!.instantiate();
    } catch {
      this.#bench = undefined;
    }
  }

  write(block: number, offset: number, source: Uint8Array): void {
    bytesAt(this.#memory, block + offset, source.length).set(source);
  }

  read(block: number, offset: number, target: Uint8Array): void {
    target.set(bytesAt(this.#memory, block + offset, target.length));
  }

  submit(queue: number, encoded: Uint32Array, words: number, timed: boolean): Promise<Outcome | undefined> {
    const [board, { at, unsettled, settled }] = [this.#board, this.#queues[queue]!];
    return this.job((pending) => {
      const address = this.#place(encoded, words);
      const number = (settled + unsettled.length + 1) | 0;
      unsettled.push({ ...pending, number, address });
      const slot = slotStart(at, number);
      board[slot + ADDRESS] = address;
      board[slot + WORDS] = words;
      board[slot + TIMED] = Number(timed);
      Atomics.store(board, at + SUBMITTED, number);
      signal(board, 1);
    });
  }

  runHere(encoded: Uint32Array, words: number): boolean {
    const bench = this.#bench;
    if (!bench) return false;
    const address = this.#place(encoded, words);
    const batch = new Batch(bench, address, words, false);
    for (let launch; (launch = batch.advance());) {
      const kernel = bench.kernels.get(launch.kernel)!;
      kernel.order(DUTIES.alone);
      if (launch.items > 0) kernel.run(launch, 0, launch.items);
    }
    this.heap.free(address);
    return true;
  }

  resume(queue: number): void {
    Atomics.store(this.#board, this.#queues[queue]!.at + HALTED, 0);
  }

  hasSucceeded(queue: number, submission: number): boolean {
    const state = this.#queues[queue]!;
    if (submission !== state.settled + 1 || !this.#isFinished(state) || this.#hasOutcome(state)) return false;
    this.#settle(state);
    return true;
  }

  /** Deno ends a worker only between two events, so one that slept on the board would stay for ever. */
  override stop(cause?: LanewiseError): void {
    super.stop(cause);
    this.#recall();
  }

  protected grow(pages: number): boolean {
    try {
      this.#memory.grow(pages);
    } catch {
      return false;
    }
    this.tell({ kind: 'grow', pages: 0 });
    return true;
  }

  protected receive(reply: Reply): void {
    if (reply.kind === 'outcome') {
      const submission = this.#queues[reply.queue]!.unsettled.find(
        ({ number }) => number === reply.submission,
      );
      if (submission) submission.outcome = reply.outcome;
    } else Atomics.store(this.#board, BELL, 0);
    for (const state of this.#queues) {
      while (this.#isFinished(state) && (state.unsettled[0]!.outcome || !this.#hasOutcome(state)))
        this.#settle(state);
    }
  }

  protected rejectAll(error: LanewiseError): void {
    for (const { unsettled } of this.#queues) for (const { reject } of unsettled.splice(0)) reject(error);
  }

  /** Sends every worker back to its event loop, to wait for a message. */
  #recall(): void {
    Atomics.add(this.#board, NEWS, 1);
    signal(this.#board, Infinity);
  }

  #place(encoded: Uint32Array, words: number): number {
    const address = this.reserve(8 * words);
    this.write(address, 0, new Uint8Array(encoded.buffer, 0, 8 * words));
    return address;
  }

  /** These three are about the oldest unsettled batch. */
  #isFinished({ at, unsettled, settled }: QueueState): boolean {
    return unsettled.length > 0 && Atomics.load(this.#board, at + FINISHED) !== (settled | 0);
  }

  #hasOutcome({ at, settled }: QueueState): boolean {
    return this.#board[slotStart(at, settled + 1) + HAS_OUTCOME] === 1;
  }

  #settle(state: QueueState): void {
    const { address, resolve, outcome } = state.unsettled.shift()!;
    state.settled++;
    this.heap.free(address);
    resolve(outcome);
  }
}
