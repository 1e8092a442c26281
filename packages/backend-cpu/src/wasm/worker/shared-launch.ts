import { DUTIES } from '../../machine/orders.js';
import {
  awaitChange,
  BUSY,
  callHelpers,
  CHUNK,
  FAULT,
  IS_AWAITED,
  IS_MERGING,
  LAUNCH,
  NEWS,
  REPORTED,
  seatStart,
  SIGNAL,
  SPINS,
  WIDTH,
} from './board.js';
import { nanoseconds } from './clock.js';
import type { Fault, Kernel, Launch } from './kernel.js';
import type { Workbench } from './workbench.js';

/** Work is counted in units of one item, or of as many as let both ends of a range share a word. */
export const MAX_UNITS = 0xffff;
const rangeOf = (begin: number, end: number): number => (begin << 16) | end;
const unitsIn = (range: number): number => (range & MAX_UNITS) - (range >>> 16);

/** A chunk is this part of what remains of a range, so chunks shrink towards the end and all finish together. */
const CHUNK_DIVISOR = 4;
/** In nanoseconds. It hides a chunk's fixed cost. */
const SHORTEST_CHUNK = 4000;
/** A helper that keeps totals merges them when it leaves, so it does not heed a signal sooner. */
const LEAST_STAY = 1e6;
/** The workers' time is summed in ticks of so many nanoseconds, as a word must hold a whole round's. */
const BUSY_TICK = 64;

/** The fields of an open launch, which are doubles. */
const [KERNEL, ARGS, X, Y, Z, BEGIN, END, PER_UNIT, LEAST, MOST, ROOM, IS_TIMED] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
] as const;

/**
 * One worker's part in the launches of one queue. Each worker starts on a range of its own, the same at every launch of
 * one size, and then takes from the far end of the others. So nothing waits for a worker that never comes.
 *
 * A claim is good for whichever launch is open, and keeps that one open until it is reported. Only then may a helper
 * read the launch's fields.
 */
export class SharedLaunch {
  readonly #board: Int32Array;
  readonly #fields: Float64Array;
  readonly #at: number;
  readonly #bench: Workbench;
  readonly #worker: number;
  readonly #launch: Launch = { kernel: 0, args: 0, x: 0, y: 0, z: 0, items: 0 };
  /** A range that has been claimed and has not run, or 0. A helper keeps it while it listens for news. */
  #held = 0;
  /** The seat of the last claim. */
  #from = 0;

  constructor(board: Int32Array, queueAt: number, bench: Workbench, worker: number) {
    this.#board = board;
    this.#fields = new Float64Array(board.buffer, 4 * (queueAt + LAUNCH), IS_TIMED + 1);
    this.#at = queueAt;
    this.#bench = bench;
    this.#worker = worker;
  }

  get queueAt(): number {
    return this.#at;
  }

  get hasOwnWork(): boolean {
    const seat = this.#worker % (this.#board[this.#at + WIDTH] || 1);
    return unitsIn(Atomics.load(this.#board, seatStart(this.#at, seat))) > 0;
  }

  get isHolding(): boolean {
    return this.#held !== 0;
  }

  /** Runs `count` items of a launch, with up to `width - 1` helpers. */
  lead(
    kernel: Kernel,
    launch: Launch,
    begin: number,
    count: number,
    width: number,
    isTimed: boolean,
    mayBeLong: boolean,
  ): Fault {
    const [board, fields, at, { pace }] = [this.#board, this.#fields, this.#at, kernel];
    const perUnit = Math.ceil(count / MAX_UNITS);
    const units = Math.ceil(count / perUnit);
    const part = Math.ceil(units / width / CHUNK_DIVISOR);
    // Where the estimate sets no bound, the pace of earlier launches must not put a whole range in one chunk.
    const most = mayBeLong ? part : units;
    const least = Math.min(Math.ceil(SHORTEST_CHUNK / (pace.expected * perUnit)) || 1, most);
    fields[KERNEL] = launch.kernel;
    fields[ARGS] = launch.args;
    fields[X] = launch.x;
    fields[Y] = launch.y;
    fields[Z] = launch.z;
    fields[BEGIN] = begin;
    fields[END] = begin + count;
    fields[PER_UNIT] = perUnit;
    fields[LEAST] = least;
    fields[MOST] = most;
    fields[ROOM] = kernel.roomForTotals(count / width);
    fields[IS_TIMED] = Number(isTimed);
    if (board[at + WIDTH] !== width) Atomics.store(board, at + WIDTH, width);
    const awaited = Atomics.load(board, at + REPORTED) + units;
    const start = isTimed ? nanoseconds() : 0;
    const firstChunk = chunkOf(units / width, least, kernel.itemsPerTurn / perUnit, most);
    // Its own range comes last, so that the helpers start as soon as they can.
    for (let step = 1; step <= width; step++) {
      const seat = (this.#worker + step) % width;
      const range = rangeOf(Math.floor((units * seat) / width), Math.floor((units * (seat + 1)) / width));
      board[seatStart(at, seat) + CHUNK] = firstChunk;
      Atomics.store(board, seatStart(at, seat), range);
    }
    callHelpers(board, at, width);

    const own = this.#claimFirst() ? this.#work(kernel, launch, undefined) : 0;
    this.#awaitReports((awaited - own) | 0);
    const fault = board[at + FAULT]!;
    if (fault) board[at + FAULT] = 0;
    if (!isTimed) return fault;
    const busy = BUSY_TICK * (Atomics.exchange(board, at + BUSY, 0) >>> 0);
    if (fault) return fault;
    pace.recordWork(Math.max(busy, 1) / count);
    if (kernel.shape.atomics.contends) pace.recordElapsed(false, Math.max(nanoseconds() - start, 1) / count);
    return 0;
  }

  /**
   * Helps with the open launch, if there is one, until the signal is no longer `seen`. Gives whether it found work.
   * That has to wait if the worker has `heard` less news than there is, as the launch may depend on it.
   */
  help(seen: number, heard: number): boolean {
    const [board, fields, at, launch] = [this.#board, this.#fields, this.#at, this.#launch];
    if (this.#held === 0 && !this.#claimFirst()) return false;
    if (Atomics.load(board, NEWS) !== heard) return true;
    launch.args = fields[ARGS]!;
    launch.x = fields[X]!;
    launch.y = fields[Y]!;
    launch.z = fields[Z]!;
    Atomics.add(board, at + REPORTED, this.#work(this.#bench.kernels.get(fields[KERNEL]!)!, launch, seen));
    if (Atomics.load(board, at + IS_AWAITED) === 1) Atomics.notify(board, at + REPORTED);
    return true;
  }

  /** Runs the chunk that it holds, and then others. Gives the number of units. A leader has `seen` no signal. */
  #work(kernel: Kernel, launch: Launch, seen: number | undefined): number {
    const [board, fields, at] = [this.#board, this.#fields, this.#at];
    const [perUnit, room, isTimed] = [fields[PER_UNIT]!, fields[ROOM]!, fields[IS_TIMED] === 1];
    // The leader may be waiting, so a helper reports before it looks further, unless that would cost a merge.
    const roams = seen === undefined || room > 0;
    const start = isTimed ? nanoseconds() : 0;
    let [units, fault] = [0, 0];
    kernel.order(DUTIES.first, room);
    do {
      const begin = fields[BEGIN]! + (this.#held >>> 16) * perUnit;
      const count = Math.min(unitsIn(this.#held) * perUnit, fields[END]! - begin);
      units += unitsIn(this.#held);
      this.#held = 0;
      fault = isTimed ? kernel.runPaced(launch, begin, count) : kernel.run(launch, begin, count);
    } while (
      !fault &&
      (seen === undefined ||
        Atomics.load(board, SIGNAL) === seen ||
        (room > 0 && nanoseconds() - start < LEAST_STAY)) &&
      this.#claim(roams, fields[LEAST]!, kernel.itemsPerTurn / perUnit, fields[MOST]!)
    );
    if (isTimed) Atomics.add(board, at + BUSY, (nanoseconds() - start) / BUSY_TICK);
    if (room > 0) fault ||= this.#mergeTotals(kernel, launch, room);
    return fault ? units + this.#abandon(fault) : units;
  }

  #claimFirst(): boolean {
    this.#from = this.#worker % (Atomics.load(this.#board, this.#at + WIDTH) || 1);
    return this.#claim(true, 0, 0, 0);
  }

  /** Takes a chunk into `#held`. With sizes of 0, it takes the size that the leader has left at the seat. */
  #claim(roams: boolean, least: number, turn: number, most: number): boolean {
    const board = this.#board;
    const width = board[this.#at + WIDTH]!;
    for (let left = roams ? width : 1; left > 0; left--, this.#from = (this.#from + 1) % width) {
      const seat = seatStart(this.#at, this.#from);
      for (let range; unitsIn((range = Atomics.load(board, seat))) > 0;) {
        const wanted = most === 0 ? board[seat + CHUNK]! : chunkOf(unitsIn(range), least, turn, most);
        const count = Math.min(wanted, unitsIn(range));
        const [begin, end, isOwn] = [range >>> 16, range & MAX_UNITS, this.#from === this.#worker % width];
        const rest = isOwn ? rangeOf(begin + count, end) : rangeOf(begin, end - count);
        if (Atomics.compareExchange(board, seat, range, rest) !== range) continue;
        this.#held = isOwn ? rangeOf(begin, begin + count) : rangeOf(end - count, end);
        return true;
      }
    }
    return false;
  }

  /** Each worker starts at a different part, so that they seldom meet. */
  #mergeTotals(kernel: Kernel, launch: Launch, room: number): Fault {
    const [board, parts] = [this.#board, this.#board[this.#at + WIDTH]!];
    let fault = 0;
    for (let step = 0; step < parts; step++) {
      const part = (this.#worker + step) % parts;
      const lock = seatStart(this.#at, part) + IS_MERGING;
      while (Atomics.exchange(board, lock, 1) === 1) awaitChange(board, lock, 1);
      kernel.order(DUTIES.merge, room, part, parts);
      fault ||= kernel.run(launch, 0, 1);
      Atomics.store(board, lock, 0);
      Atomics.notify(board, lock);
    }
    return fault;
  }

  /** Claims all that is left, so that the others stop too, and gives the number of units. */
  #abandon(fault: Fault): number {
    Atomics.store(this.#board, this.#at + FAULT, fault);
    let units = 0;
    for (; this.#claim(true, MAX_UNITS, MAX_UNITS, MAX_UNITS); this.#held = 0) units += unitsIn(this.#held);
    return units;
  }

  #awaitReports(awaited: number): void {
    const [board, at] = [this.#board, this.#at];
    for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(board, at + REPORTED) === awaited) return;
    Atomics.store(board, at + IS_AWAITED, 1);
    for (let reported; (reported = Atomics.load(board, at + REPORTED)) !== awaited;)
      Atomics.wait(board, at + REPORTED, reported);
    Atomics.store(board, at + IS_AWAITED, 0);
  }
}

/** The units to take from a range that has `left`. */
function chunkOf(left: number, least: number, turn: number, most: number): number {
  return Math.ceil(Math.min(Math.max(left / CHUNK_DIVISOR, least), turn, most));
}
