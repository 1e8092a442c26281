import type { Operation, Value, Variable } from '@lanewise/core/compiler';
import { unwrapped } from './arithmetic.js';
import { int } from './emitter.js';
import type { Frame } from './frame.js';
import { linearOf, minus, shift, type Linear } from './linear.js';
import { INT_MAX, INT_MIN } from './ranges.js';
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

export function stepOf(
  operations: ReadonlyMap<Value, Operation>,
  param: Variable,
  next: Value,
): number | undefined {
  const { op, args: [from, by] = [] } = operations.get(next) ?? {};
  if (param.type !== 'i32' || from !== param || by?.kind !== 'constant' || by.value === 0) return undefined;
  return op === 'add' ? by.value : op === 'sub' ? -by.value : undefined;
}

interface Limit {
  readonly end: Value;
  /** 1 if the counter stops short of `end`, and 0 if it reaches it. */
  readonly gap: number;
  /** The least that `end` and the counter can be for the test to mean what a signed one does. */
  readonly least: number;
}

function limitOf(
  operations: ReadonlyMap<Value, Operation>,
  { source, step }: Counter,
  exit: Value,
): Limit | undefined {
  let test = operations.get(exit);
  if (test?.op === 'and') {
    // A signed counter meets an unsigned end as `0 <= counter && end <= counter`.
    const [sign, rest] = test.args.map((arg) => operations.get(arg));
    const [zero, signed] = sign?.args ?? [];
    if (sign?.op !== 'le' || zero?.kind !== 'constant' || zero.value !== 0 || signed !== source)
      return undefined;
    test = rest?.op.endsWith('U') && step > 0 ? rest : undefined;
  }
  if (!test || !['lt', 'le', 'ltU', 'leU'].includes(test.op)) return undefined;
  const [counter, end] = step > 0 ? test.args.toReversed() : test.args;
  if (counter !== source) return undefined;
  return { end: end!, gap: test.op.startsWith('le') ? 1 : 0, least: test.op.endsWith('U') ? 0 : INT_MIN };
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
  const limit = limitOf(context.operations, counter, exit);
  const found = limit && frame.findShape(limit.end);
  const endShape = found && asAffine(found);
  if (endShape?.stride !== stride) return undefined;

  const { gap, least } = limit!;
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
  emitter.narrow(base, [emitter.rangeOfForm(low)[0], emitter.rangeOfForm(high)[1]]);
  const [leastEnd, greatestEnd] = emitter.rangeOfForm(furthest);
  emitter.narrow(base, step > 0 ? [INT_MIN, greatestEnd] : [leastEnd, INT_MAX]);
  frame.speculation?.counters.set(base, { low, high });
}
