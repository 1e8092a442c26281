/** What a kernel's launches have taken, as `addon/pace.h` keeps it. Times are nanoseconds for each item. */

/** The time of all the workers together. It is 0 until a launch has been timed. */
const WORK = 0;
/** 1 if the last launch that was timed took about what was expected. */
const IS_STEADY = 1;
/** For a kernel with atomics, the time from start to end on one worker, and on several. They are 0 at first. */
const [ALONE, SHARED, LAUNCHES] = [2, 3, 4];
const FIELDS = 5;

/** One record for each power of two of the items. */
const SIZES = 24;
/** The work of the last launch of any size. */
const LATEST = SIZES * FIELDS;
export const PACE_BYTES: number = 8 * (LATEST + 1);

const TRIAL_INTERVAL = 64;
/** Sharing is not tried again early if it was this much slower. */
const CLEAR_DEFEAT = 4;
/** Contention costs far more than this, and a helper that is slow to wake may cost as much. */
const MARGIN = 1.3;
/** One launch that was interrupted must not make a way look slow. */
const GREATEST_RISE = 1.25;

/** All the workers update the same records. It does no harm if one update is lost. */
export class Pace {
  /** From the code alone. A launch whose threads are mostly idle takes far less. */
  readonly estimate: number;
  readonly #records: Float64Array;
  #at = 0;

  constructor(estimate: number, records: ArrayBufferLike) {
    this.estimate = estimate;
    this.#records = new Float64Array(records);
  }

  /** The other members are about launches of this size. */
  turnTo(items: number): void {
    this.#at = FIELDS * (31 - Math.clz32(Math.min(items, 2 ** (SIZES - 1))));
  }

  /** Infinite until a kernel of unknown cost has run. */
  get expected(): number {
    return this.#records[this.#at + WORK] || this.#records[LATEST] || this.estimate;
  }

  get isSteady(): boolean {
    return this.#records[this.#at + IS_STEADY] === 1;
  }

  get shared(): number {
    return this.#records[this.#at + SHARED]!;
  }

  /** The figure rises at once and falls by steps, as not sharing a long launch wastes the most. */
  recordWork(measured: number): void {
    const [records, at] = [this.#records, this.#at];
    const previous = records[at + WORK]!;
    records[at + WORK] = Math.max(measured, previous / 4);
    records[at + IS_STEADY] = Number(measured < 2 * previous && previous < 2 * measured);
    if (this.estimate === Infinity) records[LATEST] = measured;
  }

  /** Chooses the way that has been quicker, and ever more seldom the other, to see if that still holds. */
  choosesAlone(): boolean {
    const [alone, { shared }] = [this.#records[this.#at + ALONE] || Infinity, this];
    const before = this.#records[this.#at + LAUNCHES]!++;
    const isEarlyTrial = (before & (before - 1)) === 0 && shared < CLEAR_DEFEAT * alone;
    const isTrial = before > 1 && (isEarlyTrial || before % TRIAL_INTERVAL === 0);
    return shared > 0 && alone * MARGIN < shared !== isTrial;
  }

  recordElapsed(wasAlone: boolean, measured: number): void {
    const way = this.#at + (wasAlone ? ALONE : SHARED);
    this.#records[way] = Math.min(measured, GREATEST_RISE * this.#records[way]! || Infinity);
  }
}
