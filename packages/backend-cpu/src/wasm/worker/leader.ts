import { DUTIES } from '../../machine/orders.js';
import { nanoseconds } from './clock.js';
import { MAX_ITEMS_PER_CALL, type Fault, type Kernel, type Launch } from './kernel.js';
import { MAX_UNITS, type SharedLaunch } from './shared-launch.js';
import type { Workbench } from './workbench.js';

// Times are in nanoseconds. `addon/crew.cc` makes the same choices for the native engine.
/** A launch that is estimated at less than this is not worth a thought. */
const TRIFLE = 800;
/** The least work that repays waking one more worker. */
const WORK_PER_WAKING = 10_000;
/** What a helper that is awake adds to a launch. */
const COST_PER_HELPER = 900;
/** A launch that was expected to be short is shared after all once it has taken this long. */
const OVERRUN = 50_000;
const LONGEST_STEP = 1e6;
/** One worker gets this part of the time that several take, to show that it is quicker. */
const HEAD_START = 1 / 16;
/** The part of the steady launches that are timed. */
const SAMPLED = 1 / 8;

/** Decides how many workers run each launch of a queue, and learns from what it takes. */
export class Leader {
  readonly #bench: Workbench;
  readonly #shared: SharedLaunch;
  readonly #teamSize: number;
  /** The work of recent launches that helpers could have shared. */
  #demand = 0;
  /** The items of this launch that have run. */
  #done = 0;

  constructor(bench: Workbench, shared: SharedLaunch, teamSize: number) {
    this.#bench = bench;
    this.#shared = shared;
    this.#teamSize = teamSize;
  }

  /** Runs a launch to its end. */
  lead(launch: Launch): Fault {
    const { items } = launch;
    if (items === 0) return 0;
    const kernel = this.#bench.kernels.get(launch.kernel)!;
    const { pace } = kernel;
    kernel.order(DUTIES.alone);
    if (items * pace.estimate <= TRIFLE) return kernel.run(launch, 0, items);

    pace.turnTo(items);
    const { contends } = kernel.shape.atomics;
    const work = items * pace.expected;
    const mayBeLong = Math.max(items * pace.estimate, work) > OVERRUN;
    const isTimed = mayBeLong || contends || !pace.isSteady || Math.random() < SAMPLED;
    // Helpers are worth waking for a run of short launches too.
    this.#demand =
      work < 4 * COST_PER_HELPER ? this.#demand * 0.9 : Math.min(this.#demand + work, 8 * WORK_PER_WAKING);
    const isShort = this.#widthFor(items, work) === 1;
    if (isShort && !isTimed) return kernel.run(launch, 0, items);

    this.#done = 0;
    let fault = isShort || (contends && pace.choosesAlone()) ? this.#runWatched(kernel, launch, !isShort) : 0;
    while (!fault && this.#done < items) {
      // No unit should outlast a turn, so a vast launch goes in rounds.
      const count = Math.min(items - this.#done, MAX_UNITS * kernel.itemsPerTurn);
      const width = this.#widthFor(count, count * pace.expected);
      fault = this.#shared.lead(kernel, launch, this.#done, count, width, isTimed, mayBeLong);
      this.#done += count;
    }
    return fault;
  }

  #widthFor(items: number, work: number): number {
    // `work / width + width * COST_PER_HELPER` is least at the square root.
    const withHelpersAwake = this.#demand < 4 * WORK_PER_WAKING ? 1 : Math.sqrt(work / COST_PER_HELPER);
    return Math.floor(Math.min(Math.max(work / WORK_PER_WAKING, withHelpersAwake, 1), items, this.#teamSize));
  }

  /**
   * Runs ever longer steps alone, and watches the clock, as the last launch may be a poor guide to this one. It leaves
   * what had better be shared. In a race, that is once it has fallen behind the shared pace.
   */
  #runWatched(kernel: Kernel, launch: Launch, isRacing: boolean): Fault {
    const [{ pace }, { items }] = [kernel, launch];
    const rival = isRacing ? pace.shared : 0;
    const patience = this.#teamSize === 1 ? Infinity : isRacing ? items * rival * HEAD_START : OVERRUN;
    const start = nanoseconds();
    let perItem = pace.estimate;
    for (let step = Math.min(patience, OVERRUN) / perItem; this.#done < items;) {
      const count = Math.min(Math.max(Math.floor(step), 1), items - this.#done, MAX_ITEMS_PER_CALL);
      const fault = kernel.run(launch, this.#done, count);
      if (fault) return fault;
      this.#done += count;
      const elapsed = Math.max(nanoseconds() - start, 1);
      perItem = elapsed / this.#done;
      if (elapsed > patience && perItem > rival) break;
      step = Math.min(8 * count, Math.min(Math.max(elapsed, OVERRUN), LONGEST_STEP) / perItem);
    }
    pace.recordWork(perItem);
    if (isRacing) pace.recordElapsed(true, perItem);
    return 0;
  }
}
