import type { Pipeline } from '../pipeline.js';
import type { Step } from '../steps.js';
import { KernelCost, sizesOf } from './kernel-cost.js';

/** Linux's amdgpu and Windows reset a GPU on which one submit takes 2 s. The margin is for wrong estimates. */
const SUBMIT_TIME = 100;
/** Data can make a loop longer with no warning, so even the quickest of such launches share a submit with few. */
const MAX_MEASURED_LAUNCHES = 8;
const LEG_TIME = 250;
/** What a kernel counts as before its first launch has ended. */
const UNKNOWN_TIME = 50;
/** For a copy, on about the slowest adapter. */
const BYTE_TIME = 2e-7;

/** The account of work that is sent in one go and measured as a whole. All times are in milliseconds. */
export class Leg {
  /** The sum of the bounds that needed no measuring. */
  bounded = 0;
  readonly #costs: WeakMap<Pipeline, KernelCost>;
  /** The part of a bound from code or bytes that this device really takes. */
  readonly #slowness: number;
  /** For each kernel that needs it, its launches and the sums of their sizes. */
  readonly #tallies = new Map<KernelCost, { launches: number; readonly sums: number[] }>();
  #measuredLaunches = 0;
  #measuredTime = 0;
  #submitTime = 0;

  constructor(costs: WeakMap<Pipeline, KernelCost>, slowness: number) {
    this.#costs = costs;
    this.#slowness = slowness;
  }

  get likelyTime(): number {
    return this.bounded * this.#slowness + this.#measuredTime;
  }

  get isFull(): boolean {
    return this.likelyTime >= LEG_TIME;
  }

  /** Counts a step, and gives whether it must start a new submit. */
  add(step: Step): boolean {
    const time = this.#mostFor(step);
    const overflows = this.#submitTime > 0 && this.#submitTime + time > SUBMIT_TIME;
    this.#submitTime = overflows ? time : this.#submitTime + time;
    return overflows;
  }

  /** It ended `elapsed` after it was sent, and `busy` after the device seemed to start on it. */
  learn(elapsed: number, busy: number): void {
    const likely = busy / this.#measuredLaunches;
    for (const [cost, { launches, sums }] of this.#tallies) {
      // Any one kernel may have taken all of the time.
      cost.learn(
        sums.map((sum) => sum / launches),
        { most: elapsed / launches, likely },
      );
    }
  }

  #mostFor(step: Step): number {
    if (!('bound' in step))
      return this.#count(BYTE_TIME * (step.kind === 'write' ? step.data.length : step.bytes));
    const { pipeline, ir } = step.bound;
    let cost = this.#costs.get(pipeline);
    if (!cost) this.#costs.set(pipeline, (cost = new KernelCost(ir)));
    const bound = cost.boundOf(step);
    if (bound < Infinity) return this.#count(bound);
    const sizes = sizesOf(step);
    let tally = this.#tallies.get(cost);
    if (!tally) this.#tallies.set(cost, (tally = { launches: 0, sums: sizes.map(() => 0) }));
    tally.launches++;
    for (let i = 0; i < sizes.length; i++) tally.sums[i]! += sizes[i]!;
    const { most = Infinity, likely = UNKNOWN_TIME } = cost.estimate(sizes) ?? {};
    this.#measuredLaunches++;
    this.#measuredTime += likely;
    // Half a share is left for the small steps between launches.
    return Math.max(most, SUBMIT_TIME / (MAX_MEASURED_LAUNCHES + 0.5));
  }

  #count(bound: number): number {
    this.bounded += bound;
    return bound;
  }
}
