import type { Value, Variable } from '@lanewise/core/compiler';
import { int } from './emitter.js';
import type { Frame } from './frame.js';
import { linearOf, minus, offsetOnly, shift, type Linear } from './linear.js';
import { INT_MAX, INT_MIN } from './ranges.js';

/** A uniform loop parameter that changes by `step` in each pass. */
export interface Counter {
  readonly variable: Variable;
  readonly first: Value;
  readonly step: number;
}

/**
 * Learns from a `break` that has just been passed what a counter stays between, so that an access which
 * depends on it can be checked once, for the whole loop.
 */
export function boundCounter(frame: Frame, counter: Counter, exitCondition: Value): void {
  const { emitter, speculation } = frame;
  const { variable, first, step } = counter;
  const limit = limitOf(frame, counter, exitCondition);
  if (!limit || step === 0) return;

  // Past this the next step would wrap, and the counter would no longer move one way.
  const headroom = step > 0 ? minus(offsetOnly(INT_MAX - step), limit) : shift(limit, step - INT_MIN);
  const [least, greatest] = emitter.rangeOfForm(limit);
  if (emitter.rangeOfForm(headroom)[0] >= 0) {
    emitter.narrow(
      variable,
      step > 0 ? [emitter.rangeOf(first)[0], greatest] : [least, emitter.rangeOf(first)[1]],
    );
  }

  let last = limit;
  if (Math.abs(step) > 1) {
    const distance = emitter.evaluate(
      step > 0 ? minus(limit, linearOf(first)) : minus(linearOf(first), limit),
    );
    const overshoot = emitter.op('remU', distance, int(Math.abs(step)));
    const bound = emitter.op(step > 0 ? 'sub' : 'add', emitter.evaluate(limit), overshoot);
    last = linearOf(bound);
    if (bound.kind === 'constant' && emitter.rangeOfForm(headroom)[0] >= 0) {
      emitter.narrow(variable, step > 0 ? [INT_MIN, bound.value] : [bound.value, INT_MAX]);
    }
  }
  const [low, high] = step > 0 ? [linearOf(first), last] : [last, linearOf(first)];
  speculation?.counters.set(variable, { low, high, conditions: [headroom] });
}

/** The furthest that the counter can be when the loop goes on. */
function limitOf({ emitter }: Frame, { variable, step }: Counter, exitCondition: Value): Linear | undefined {
  const test = exitCondition.kind === 'variable' ? emitter.recipes.get(exitCondition) : undefined;
  if (test?.kind !== 'op' || (test.op !== 'lt' && test.op !== 'le')) return undefined;
  const [lesser, greater] = test.args as [Value, Value];
  const gap = test.op === 'le' ? 1 : 0;
  if (step > 0 && greater === variable) return shift(linearOf(lesser), -gap);
  return step < 0 && lesser === variable ? shift(linearOf(greater), gap) : undefined;
}
