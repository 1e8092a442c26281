import { Batch } from './batch.js';
import {
  ADDRESS,
  ASLEEP,
  AT_HAND,
  BELL,
  CALLER,
  FINISHED,
  HALTED,
  HAS_OUTCOME,
  LED,
  NEWS,
  QUEUES,
  queueStart,
  SIGNAL,
  slotStart,
  SPINS,
  SUBMITTED,
  TIMED,
  WORDS,
} from './board.js';
import { Leader } from './leader.js';
import type { Join, News, Reply } from './messages.js';
import { SharedLaunch } from './shared-launch.js';
import { Workbench } from './workbench.js';

/** A worker in a team. It leads a queue that has a batch, or else helps with another's launch, or else sleeps. */
export class Member {
  readonly #board: Int32Array;
  readonly #bench: Workbench;
  readonly #teamSize: number;
  readonly #launches: readonly SharedLaunch[];
  readonly #leaders: readonly Leader[];
  readonly #reply: (reply: Reply) => void;
  #heard = 0;
  #lastLed = 0;

  constructor({ memory, board, index, size }: Join, reply: (reply: Reply) => void) {
    this.#board = new Int32Array(board);
    this.#bench = new Workbench(memory, index);
    this.#teamSize = size;
    this.#launches = Array.from(
      { length: QUEUES },
      (_, queue) => new SharedLaunch(this.#board, queueStart(queue, size), this.#bench, index),
    );
    this.#leaders = this.#launches.map((shared) => new Leader(this.#bench, shared, size));
    Atomics.add(this.#board, AT_HAND, 1);
    this.#reply = reply;
  }

  hear(news: News): void {
    this.#bench.hear(news);
    this.#heard = (this.#heard + 1) | 0;
  }

  /** Returns when a message is on its way, as only the event loop can receive it. */
  workUntilNews(): void {
    for (;;) {
      const seen = Atomics.load(this.#board, SIGNAL);
      if (this.#hasNews()) return;
      // Its leader is waiting for that chunk.
      if (this.#launches.find(({ isHolding }) => isHolding)?.help(seen, this.#heard)) continue;
      if (!this.#leadNextQueue() && !this.#helpAny(seen)) this.#standBy(seen);
    }
  }

  #helpAny(seen: number): boolean {
    return this.#launches.some((launch) => launch.help(seen, this.#heard));
  }

  /** Helps with each launch of the queue that called last, and sleeps when none comes. Returns at a new signal. */
  #standBy(seen: number): void {
    const board = this.#board;
    const caller = Atomics.load(board, CALLER);
    const launch = this.#launches.find(({ queueAt }) => queueAt === caller) ?? this.#launches[0]!;
    for (let spin = 0, hasHelped = false; spin < SPINS; spin++) {
      if (Atomics.load(board, SIGNAL) !== seen || launch.isHolding) return;
      hasHelped = (hasHelped || launch.hasOwnWork) && launch.help(seen, this.#heard);
      if (hasHelped) spin = 0;
    }
    Atomics.add(board, ASLEEP, 1);
    Atomics.sub(board, AT_HAND, 1);
    // A leader that still counted this worker as awake has not called.
    if (!launch.hasOwnWork) Atomics.wait(board, SIGNAL, seen);
    Atomics.add(board, AT_HAND, 1);
    Atomics.sub(board, ASLEEP, 1);
  }

  #hasNews(): boolean {
    return Atomics.load(this.#board, NEWS) !== this.#heard;
  }

  /** Queues take turns. Gives whether there was one to lead. */
  #leadNextQueue(): boolean {
    const board = this.#board;
    for (let step = 1; step <= QUEUES; step++) {
      const queue = (this.#lastLed + step) % QUEUES;
      const at = queueStart(queue, this.#teamSize);
      if (!this.#hasBatch(at) || Atomics.compareExchange(board, at + LED, 0, 1) !== 0) continue;
      const runs = this.#hasBatch(at) && !this.#hasNews();
      if (runs) this.#runBatch((this.#lastLed = queue), at);
      Atomics.store(board, at + LED, 0);
      if (runs && Atomics.exchange(board, BELL, 1) === 0) this.#reply({ kind: 'bell' });
      return true;
    }
    return false;
  }

  #hasBatch(at: number): boolean {
    return Atomics.load(this.#board, at + SUBMITTED) !== Atomics.load(this.#board, at + FINISHED);
  }

  #runBatch(queue: number, at: number): void {
    const board = this.#board;
    const submission = (board[at + FINISHED]! + 1) | 0;
    const slot = slotStart(at, submission);
    const batch = new Batch(
      this.#bench,
      board[slot + ADDRESS]! >>> 0,
      board[at + HALTED] === 1 ? 0 : board[slot + WORDS]!,
      board[slot + TIMED] === 1,
    );
    const leader = this.#leaders[queue]!;
    Atomics.sub(board, AT_HAND, 1);
    for (let launch; (launch = batch.advance());) {
      const fault = leader.lead(launch);
      if (fault) batch.fail(fault);
    }
    Atomics.add(board, AT_HAND, 1);
    if (batch.hasFailed) board[at + HALTED] = 1;
    const { outcome } = batch;
    board[slot + HAS_OUTCOME] = outcome ? 1 : 0;
    Atomics.store(board, at + FINISHED, submission);
    if (outcome) this.#reply({ kind: 'outcome', queue, submission, outcome });
  }
}
