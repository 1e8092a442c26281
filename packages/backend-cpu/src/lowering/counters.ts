import {
  ANY,
  Definitions,
  parameterRanges,
  type Leaf,
  type Loop,
  type Range,
  factsOf,
  int,
  INT_MAX,
  INT_MIN,
  limitsIn,
  linearOf,
  minus,
  range,
  shift,
  type Limit,
  type Linear,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { unwrapped } from './arithmetic.js';
import { constantStep } from './counted-loops.js';
import type { Frame } from './frame.js';
import { affine, asAffine } from './shapes.js';

/** A loop parameter that changes by a constant in each pass. */
export interface Counter {
  /** The kernel's own variable. */
  readonly source: Variable;
  readonly step: number;
  /** Its first lane, now and when the loop began. */
  readonly base: Variable;
  readonly first: Value;
  readonly stride: number;
}

/** As far as the ranges of its counters tell. */
export function mostPasses<L extends Leaf>(frame: Frame, loop: Loop<L>): number {
  const rangeOf = (value: Value): Range => {
    const shape = frame.findShape(value);
    return shape && shape.kind !== 'spaced' && shape.kind !== 'stairs'
      ? frame.emitter.range(frame.valueOf(shape))
      : ANY;
  };
  const passes = parameterRanges(loop as Loop, rangeOf).map(({ low, high }, index) => {
    const step = constantStep(frame.context.definitions, loop.params[index]!, loop.body.yields[index]!);
    return step ? Math.floor((high - low) / Math.abs(step)) : Infinity;
  });
  return Math.min(...passes);
}

/** The limit that is all that a `break` tests. */
function limitOf({ of }: Definitions, { source, step }: Counter, exit: Value): Limit | undefined {
  const facts = factsOf(of, exit, false);
  return limitsIn(facts, source, step > 0 ? 1 : -1).find(({ fact }) => fact.test === of(exit));
}

export interface CountedExit {
  /** A scalar. */
  readonly test: Value;
  /**
   * Learns what the counter stays between, so that an access that depends on it is checked once for the loop.
   * That holds only past the `break`, so the values that the `break` gives must be written first.
   */
  pass(): void;
}

/** If `exit` ends the count in all lanes at once, and nothing wraps. */
export function countedExit(frame: Frame, counter: Counter, exit: Value): CountedExit | undefined {
  const { emitter, context } = frame;
  const { base, first, step, stride } = counter;
  const limit = limitOf(context.definitions, counter, exit);
  const found = limit && frame.findShape(limit.end);
  const endShape = found && asAffine(found);
  if (endShape?.stride !== stride) return undefined;

  const { gap, isUnsigned } = limit!;
  // From here up, the test means what a signed one does.
  const least = isUnsigned ? 0 : INT_MIN;
  const end = emitter.evaluate(endShape.base);
  const furthest = shift(linearOf(end), -Math.sign(step) * gap);
  const values = [linearOf(first), linearOf(end), shift(furthest, step)];
  if (
    !frame.establish(
      values.flatMap((value) => unwrapped(frame, affine(value, stride), least)),
      true,
    )
  )
    return undefined;
  const test = emitter.op(gap ? 'le' : 'lt', ...(step > 0 ? [end, base] : [base, end]));
  return { test, pass: () => boundCounter(frame, counter, furthest) };
}

function boundCounter(frame: Frame, { base, first, step }: Counter, furthest: Linear): void {
  const { emitter } = frame;
  let last = furthest;
  if (Math.abs(step) > 1) {
    const distance = emitter.evaluate(
      step > 0 ? minus(furthest, linearOf(first)) : minus(linearOf(first), furthest),
    );
    const overshoot = emitter.op('remU', distance, int(Math.abs(step)));
    last = linearOf(emitter.op(step > 0 ? 'sub' : 'add', emitter.evaluate(furthest), overshoot));
  }
  const [low, high] = step > 0 ? [linearOf(first), last] : [last, linearOf(first)];
  emitter.narrow(base, range(emitter.rangeOfForm(low).low, emitter.rangeOfForm(high).high));
  const ends = emitter.rangeOfForm(furthest);
  emitter.narrow(base, step > 0 ? range(INT_MIN, ends.high) : range(ends.low, INT_MAX));
  frame.speculation?.counters.set(base, { low, high });
}
