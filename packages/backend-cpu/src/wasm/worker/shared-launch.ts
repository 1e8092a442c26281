import { awaitChange, FAULT, HELPERS, LAUNCH, OPEN, rangeStart, signal, SIGNAL } from './board.js';
import type { Fault, Kernel, Launch } from './kernel.js';
import type { Workbench } from './workbench.js';

/** The least work that repays bringing in one more worker. */
const CYCLES_PER_WORKER = 30_000;
/** Work is counted in units of one item, or of as many as keep the count below this. */
const MAX_UNITS = 2 ** 30;
/** A chunk is this part of what remains of a range, so chunks shrink towards the end and all finish together. */
const CHUNK_DIVISOR = 4;
/** A chunk lasts at least this part of a turn, to hide its fixed cost. */
const CHUNKS_PER_TURN = 128;

/**
 * One worker's part in the launches of one queue. Each worker starts on a range of its own, the same at every
 * launch of one size, and then takes from the others. So nothing waits for a worker that never comes.
 */
export class SharedLaunch {
  readonly #board: Int32Array;
  readonly #at: number;
  readonly #bench: Workbench;
  readonly #worker: number;
  readonly #teamSize: number;

  constructor(board: Int32Array, queueAt: number, bench: Workbench, worker: number, teamSize: number) {
    this.#board = board;
    this.#at = queueAt;
    this.#bench = bench;
    this.#worker = worker;
    this.#teamSize = teamSize;
  }

  /** Runs a launch to its end, with help if that pays. */
  lead(launch: Launch): Fault {
    const { items } = launch;
    if (items === 0) return 0;
    const kernel = this.#bench.kernels.get(launch.kernel)!;
    const worthUsing = Math.floor(Math.min(items, (items * kernel.shape.itemCycles) / CYCLES_PER_WORKER));
    if (worthUsing < 2) return kernel.run(launch, 0, items);
    if (this.#teamSize === 1) return kernel.runPaced(launch, 0, items);

    const [board, at] = [this.#board, this.#at];
    const ranges = Math.min(worthUsing, this.#teamSize);
    const units = Math.ceil(items / Math.ceil(items / MAX_UNITS));
    for (let range = 0; range < ranges; range++) {
      board[rangeStart(at, range)] = Math.floor((units * range) / ranges);
      board[rangeStart(at, range) + 1] = Math.floor((units * (range + 1)) / ranges);
    }
    board.set([launch.kernel, launch.args, launch.x, launch.y, launch.z, ranges], at + LAUNCH);
    board[at + FAULT] = 0;
    Atomics.store(board, at + OPEN, 1);
    signal(board, ranges - 1);

    this.#work(kernel, launch, ranges);
    Atomics.store(board, at + OPEN, 0);
    for (let helpers; (helpers = Atomics.load(board, at + HELPERS)) !== 0;)
      awaitChange(board, at + HELPERS, helpers);
    return Atomics.load(board, at + FAULT);
  }

  /** Helps with the open launch, if there is one, until the signal is no longer `seen`. */
  help(seen: number): void {
    const [board, at] = [this.#board, this.#at];
    if (Atomics.load(board, at + OPEN) === 0) return;
    Atomics.add(board, at + HELPERS, 1);
    // After a new signal there may be news that this launch depends on.
    if (Atomics.load(board, at + OPEN) === 1 && Atomics.load(board, SIGNAL) === seen) {
      const field = (index: number): number => board[at + LAUNCH + index]! >>> 0;
      const launch = { kernel: field(0), args: field(1), x: field(2), y: field(3), z: field(4), items: 0 };
      const kernel = this.#bench.kernels.get(launch.kernel)!;
      launch.items = kernel.itemsIn(launch);
      this.#work(kernel, launch, field(5), seen);
    }
    if (Atomics.sub(board, at + HELPERS, 1) === 1) Atomics.notify(board, at + HELPERS);
  }

  #work(kernel: Kernel, launch: Launch, ranges: number, seen?: number): void {
    const board = this.#board;
    const perUnit = Math.ceil(launch.items / MAX_UNITS);
    // The pace of an earlier launch may be a poor guide to this one, so no chunk takes much of a range.
    const largest = Math.ceil(launch.items / perUnit / ranges / CHUNK_DIVISOR);
    for (let step = 0; step < ranges; step++) {
      const range = rangeStart(this.#at, (this.#worker + step) % ranges);
      const end = board[range + 1]!;
      for (let next; (next = Atomics.load(board, range)) < end;) {
        const turn = Math.ceil(kernel.itemsPerTurn / perUnit);
        const wanted = Math.ceil(Math.max((end - next) / CHUNK_DIVISOR, turn / CHUNKS_PER_TURN));
        const count = Math.min(wanted, turn, largest, end - next);
        if (Atomics.compareExchange(board, range, next, next + count) !== next) continue;
        const begin = next * perUnit;
        const fault = kernel.runPaced(launch, begin, Math.min(count * perUnit, launch.items - begin));
        if (fault) return this.#abandon(fault, ranges);
        if (seen !== undefined && Atomics.load(board, SIGNAL) !== seen) return;
      }
    }
  }

  /** Uses up every range, so that the others stop too. */
  #abandon(fault: Fault, ranges: number): void {
    Atomics.store(this.#board, this.#at + FAULT, fault);
    for (let range = 0; range < ranges; range++)
      Atomics.store(this.#board, rangeStart(this.#at, range), MAX_UNITS);
  }
}
