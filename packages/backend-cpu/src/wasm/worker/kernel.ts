import type { Entry, KernelShape } from '../kernel-abi.js';
import { webAssembly, type WasmMemory } from '../web-assembly.js';
import type { KernelDescription } from './messages.js';

/** A grid of threads, ready to run. */
export interface Launch {
  kernel: number;
  args: number;
  x: number;
  y: number;
  z: number;
  items: number;
}

/** What cut a launch short: the site of a `fail`, `TRAP` if it left the memory, or 0 if nothing did. */
export type Fault = number;
export const TRAP: Fault = -1;

/** A worker looks up from its work about this often. The engine also swaps in faster code only between calls. */
const TURN_MILLISECONDS = 1;
/** A coarse clock may show no time at all. */
const MAX_SPEEDUP = 8;
/** So many pieces of a copy still have a size that fits 32 bits. */
const MAX_ITEMS_PER_CALL = 2 ** 19;
const CYCLES_PER_MILLISECOND = 3e6;

/** One worker's instance of a kernel. */
export class Kernel {
  readonly shape: KernelShape;
  /** The items that are thought to take one turn. */
  itemsPerTurn: number;
  readonly #module: KernelDescription['module'];
  readonly #memory: WasmMemory;
  readonly #tables: number;
  readonly #scratch: number;
  #entry: Entry | undefined;

  constructor(
    { module, shape, tables, scratch, scratchStride }: KernelDescription,
    memory: WasmMemory,
    worker: number,
  ) {
    this.shape = shape;
    this.itemsPerTurn = clampItems((TURN_MILLISECONDS * CYCLES_PER_MILLISECOND) / shape.itemCycles);
    this.#module = module;
    this.#memory = memory;
    this.#tables = tables;
    this.#scratch = scratch + worker * scratchStride;
  }

  itemsIn(launch: Launch): number {
    return this.#itemsAlong(0, launch) * this.#itemsAlong(1, launch) * this.#itemsAlong(2, launch);
  }

  /** The items along the first, second or third of the shape's axes. */
  #itemsAlong(order: number, { x, y, z }: Launch): number {
    const axis = this.shape.axes[order]!;
    return Math.ceil((axis === 0 ? x : axis === 1 ? y : z) / this.shape.span[axis]);
  }

  run(launch: Launch, begin: number, count: number): Fault {
    const entry = (this.#entry ??= new (webAssembly().Instance)(this.#module, {
      env: { memory: this.#memory },
    }).exports.run);
    const width = this.#itemsAlong(0, launch);
    const height = this.#itemsAlong(1, launch);
    const first = begin % width;
    const rows = (begin - first) / width;
    const row = rows % height;
    try {
      return entry(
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
    } catch (error) {
      if (error instanceof webAssembly().RuntimeError) return TRAP;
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
