import { KINDS, PIECE_BYTES } from '../../commands/kinds.js';
import { DUTIES, ORDERS } from '../../machine/orders.js';
import type { Entry, KernelShape } from '../kernel-abi.js';
import { webAssembly, type WasmMemory } from '../web-assembly.js';
import type { KernelDescription } from './messages.js';
import { Pace } from './pace.js';

/** A grid of threads, ready to run. */
export interface Launch {
  kernel: number;
  args: number;
  x: number;
  y: number;
  z: number;
  items: number;
}

/** Fills in all but the items, from a command that holds its own size. `at` counts halves of words. */
export function readCommand(launch: Launch, halves: Uint32Array, at: number): void {
  const kind = halves[at]!;
  const isLaunch = kind === KINDS.launch;
  launch.kernel = isLaunch ? halves[at + 2]! : kind;
  launch.args = 4 * (at + (isLaunch ? 10 : 2));
  launch.x = isLaunch
    ? halves[at + 4]!
    : kind === KINDS.tiles
      ? halves[at + 2]!
      : Math.ceil(halves[at + 4]! / PIECE_BYTES);
  launch.y = isLaunch ? halves[at + 6]! : 1;
  launch.z = isLaunch ? halves[at + 8]! : 1;
}

/** What cut a launch short: the site of a `fail`, minus the id of a kernel that left the memory, or 0 if nothing did. */
export type Fault = number;

/** A worker looks up from its work about this often. The engine also swaps in faster code only between calls. */
const TURN_MILLISECONDS = 1;
/** A coarse clock may show no time at all. */
const MAX_SPEEDUP = 8;
/** So many pieces of a copy still have a size that fits 32 bits. */
export const MAX_ITEMS_PER_CALL = 2 ** 19;
const CYCLES_PER_NANOSECOND = 3;

/** Clearing and merging this many bytes of totals for each nanosecond of a worker's share adds up to half to it. */
const TOTALS_PER_NANOSECOND = 4;
const LEAST_ROOM = 4096;
/** In nanoseconds, for the first launch of a kernel whose cost is unknown. */
const GUESS_PER_THREAD = 4;

/** A memory, with a view of all of it that is renewed when it grows. */
export interface ViewedMemory {
  readonly memory: WasmMemory;
  readonly halves: Uint32Array;
}

/** One worker's instance of a kernel. */
export class Kernel {
  readonly shape: KernelShape;
  readonly pace: Pace;
  /** The items that are thought to take one turn. */
  itemsPerTurn: number;
  readonly #module: KernelDescription['module'];
  readonly #bench: ViewedMemory;
  readonly #tables: number;
  readonly #scratch: number;
  readonly #totals: number;
  readonly #room: number;
  #entry: Entry | undefined;

  constructor(
    { module, shape, tables, scratch, scratchStride, totals, totalsStride, paces }: KernelDescription,
    bench: ViewedMemory,
    worker: number,
    entry?: Entry,
  ) {
    this.shape = shape;
    this.pace = new Pace(shape.itemCycles / CYCLES_PER_NANOSECOND, paces);
    this.itemsPerTurn = clampItems((TURN_MILLISECONDS * 1e6) / this.pace.estimate);
    this.#module = module;
    this.#entry = entry;
    this.#bench = bench;
    this.#tables = tables;
    this.#scratch = scratch + worker * scratchStride;
    this.#totals = totals + worker * totalsStride;
    this.#room = shape.atomics.keepsTotals ? totalsStride : 0;
  }

  /** The bytes of private totals that a worker's share of so many items repays. */
  roomForTotals(items: number): number {
    if (this.#room === 0) return 0;
    const [{ expected }, [x, y, z]] = [this.pace, this.shape.span];
    const work = items * (expected === Infinity ? GUESS_PER_THREAD * x * y * z : expected);
    return Math.floor(Math.min(Math.max(work * TOTALS_PER_NANOSECOND, LEAST_ROOM), this.#room));
  }

  /** For the calls from now on, until another kernel runs. After a `first` one, they are `later` ones. */
  order(duty: number, room = 0, part = 0, parts = 0): void {
    if (!this.shape.atomics.contends) return;
    const [{ halves }, at] = [this.#bench, this.#scratch / 4];
    halves[at + ORDERS.totals] = this.#totals - this.#scratch;
    halves[at + ORDERS.room] = room;
    halves[at + ORDERS.duty] = duty;
    halves[at + ORDERS.part] = part;
    halves[at + ORDERS.parts] = parts;
  }

  itemsIn(launch: Launch): number {
    return this.#itemsAlong(0, launch) * this.#itemsAlong(1, launch) * this.#itemsAlong(2, launch);
  }

  /** The items along the first, second or third of the shape's axes. */
  #itemsAlong(order: number, { x, y, z }: Launch): number {
    const axis = this.shape.axes[order]!;
    return Math.ceil((axis === 0 ? x : axis === 1 ? y : z) / this.shape.span[axis]);
  }

  instantiate(): Entry {
    return (this.#entry ??= new (webAssembly().Instance)(this.#module!, {
      env: { memory: this.#bench.memory },
    }).exports.run);
  }

  run(launch: Launch, begin: number, count: number): Fault {
    const entry = this.instantiate();
    const width = this.#itemsAlong(0, launch);
    const height = this.#itemsAlong(1, launch);
    const first = begin % width;
    const rows = (begin - first) / width;
    const row = rows % height;
    try {
      const site = entry(
        launch.args,
        this.#scratch,
        this.#tables,
        launch.x,
        launch.y,
        launch.z,
        first,
        row,
        (rows - row) / height,
        count,
      );
      if (this.shape.atomics.contends) this.#bench.halves[this.#scratch / 4 + ORDERS.duty] ||= DUTIES.later;
      return site;
    } catch (error) {
      if (error instanceof webAssembly().RuntimeError) return -launch.kernel;
      throw error;
    }
  }

  /** Runs any number of items, in calls that it times to learn their pace. */
  runPaced(launch: Launch, begin: number, items: number): Fault {
    for (let done = 0; done < items;) {
      const count = Math.min(items - done, this.itemsPerTurn);
      const start = performance.now();
      const fault = this.run(launch, begin + done, count);
      if (fault) return fault;
      const turns = (performance.now() - start) / TURN_MILLISECONDS;
      const fitting = clampItems(count / Math.max(turns, 1 / MAX_SPEEDUP));
      if (turns > 1 || fitting > this.itemsPerTurn) this.itemsPerTurn = fitting;
      done += count;
    }
    return 0;
  }
}

function clampItems(items: number): number {
  return Math.max(1, Math.min(Math.floor(items), MAX_ITEMS_PER_CALL));
}
