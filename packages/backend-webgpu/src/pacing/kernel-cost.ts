/** How long a launch may keep the device busy. All times are in milliseconds. */
import { forEachStatement, hasEffect, type KernelIR } from '@lanewise/core/compiler';
import type { Dispatch, IndirectDispatch } from '../steps.js';

/** For one thread, on about the slowest adapter. */
const STATEMENT_TIME = 1e-7;
const ACCESS_TIME = 1e-6;
/** A launch of fewer threads may be no quicker. */
const MIN_THREADS = 1024;
/** A launch that was skipped looks free, so one measurement lowers an estimate by at most this factor. */
const MAX_FALL = 4;

/** What a launch's time may grow with: its threads, and then its scalars and the lengths of its buffers. */
export type Sizes = readonly number[];

export interface Estimate {
  /** It holds unless data, or a count in a buffer, makes the launch longer than it was. */
  readonly most: number;
  readonly likely: number;
}

function threadsOf(step: Dispatch | IndirectDispatch): number {
  return step.kind === 'dispatch' ? step.threads[0] * step.threads[1] * step.threads[2] : 1;
}

export function sizesOf(step: Dispatch | IndirectDispatch): Sizes {
  const sizes = [threadsOf(step)];
  for (const scalar of step.scalars) sizes.push(Number.isFinite(scalar) ? 1 + Math.abs(scalar) : 1);
  const { views } = step.bound;
  for (let length = 1; length < views.length; length += 2) sizes.push(1 + views[length]!);
  return sizes;
}

/** Infinite if the code has a loop. A float's atomic is one, and so is clearing an array. */
function threadTimeOf({ body, arrays }: KernelIR): number {
  let time = 0;
  forEachStatement(body.statements, (statement) => {
    const { kind } = statement;
    const retries = statement.kind === 'atomic' && arrays[statement.array]!.element === 'f32';
    if (kind === 'loop' || kind === 'clear' || retries) time = Infinity;
    else time += hasEffect(statement, 'indexes') ? ACCESS_TIME : STATEMENT_TIME;
  });
  return time;
}

export class KernelCost {
  readonly #threadTime: number;
  #measured: (Estimate & { readonly sizes: Sizes }) | undefined;

  constructor(ir: KernelIR) {
    this.#threadTime = threadTimeOf(ir);
  }

  /** The bound that the code alone gives. Where that is infinite, only measuring can tell. */
  boundOf(step: Dispatch | IndirectDispatch): number {
    return step.kind === 'dispatch' ? Math.max(threadsOf(step), MIN_THREADS) * this.#threadTime : Infinity;
  }

  /** Gives nothing until a launch has been measured. */
  estimate(sizes: Sizes): Estimate | undefined {
    if (!this.#measured) return undefined;
    const { most, likely, sizes: before } = this.#measured;
    let passes = 1;
    for (let i = 1; i < sizes.length; i++) passes = Math.max(passes, sizes[i]! / before[i]!);
    const threads = Math.max(1, sizes[0]! / before[0]!);
    return { most: most * threads * passes, likely: likely * threads };
  }

  learn(sizes: Sizes, { most, likely }: Estimate): void {
    this.#measured = { sizes, likely, most: Math.max(most, (this.#measured?.most ?? 0) / MAX_FALL) };
  }
}
