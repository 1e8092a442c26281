/** Bounds for an index such as `(y + k) * width`, so that a loop over `k` is checked once and not in each pass. */
import {
  constant,
  int,
  INT_MAX,
  INT_MIN,
  isConstant,
  isModest,
  linearOf,
  minus,
  offsetOnly,
  plus,
  shift,
  variablesOf,
  type Linear,
  type OpName,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import type { Emitter } from './emitter.js';
import { lanesOf } from './program.js';

/** What a loop's counter stays between. */
export interface CounterBounds {
  readonly low: Linear;
  readonly high: Linear;
}

export interface DerivedBounds extends CounterBounds {
  /** The bounds hold if none of these is negative. They rule out wrapping. */
  readonly conditions: readonly Linear[];
}

interface Knowledge {
  readonly counters: ReadonlyMap<Variable, CounterBounds>;
  isKnownEarly(value: Value): boolean;
}

/** An index seldom takes more steps than this from its counters. */
const MAX_DEPTH = 8;
/** An offset from a table with so narrow a range is as well bounded as a counter. */
const MAX_SMALL_RANGE = 16;
/** A product that is below this in f32 fits in an i32, whatever was rounded. */
const SAFE_PRODUCT = 2 ** 31 - 2 ** 12;

/** For sums, clamps and quotients of counters, and their products with a value that is known early. The bounds are known early. */
export function derivedBounds(
  emitter: Emitter,
  known: Knowledge,
  product: Variable,
): DerivedBounds | undefined {
  const conditions: Linear[] = [];

  function fitting(low: Linear, high: Linear): CounterBounds | undefined {
    conditions.push(shift(low, -INT_MIN), minus(offsetOnly(INT_MAX), high));
    return isModest(low) && isModest(high) ? { low, high } : undefined;
  }

  function times({ low, high }: CounterBounds, factor: Value): CounterBounds {
    const float = (value: Value): Value => emitter.operation('toFloat', [value], 'f32');
    const [first, last] = [low, high].map((end) => {
      const value = emitter.evaluate(end);
      if (isConstant(value, 0)) return value;
      const size = emitter.op('abs', emitter.op('mul', float(value), float(factor)));
      const fits = emitter.op('lt', size, constant('f32', SAFE_PRODUCT));
      conditions.push(linearOf(emitter.op('select', fits, int(0), int(-1))));
      return emitter.op('mul', value, factor);
    }) as [Value, Value];
    return { low: linearOf(emitter.op('min', first, last)), high: linearOf(emitter.op('max', first, last)) };
  }

  function divided(op: OpName, { low, high }: CounterBounds, divisor: Value): CounterBounds {
    const last = shift(linearOf(divisor), -1);
    conditions.push(low, last);
    if (op === 'rem' || op === 'remU') return { low: offsetOnly(0), high: last };
    const quotientAt = (end: Linear): Linear => linearOf(emitter.op(op, emitter.evaluate(end), divisor));
    return { low: quotientAt(low), high: quotientAt(high) };
  }

  function boundsOf(value: Value, depth: number): CounterBounds | undefined {
    if (value.kind === 'constant' || known.isKnownEarly(value))
      return { low: linearOf(value), high: linearOf(value) };
    const counter = known.counters.get(value);
    if (counter) {
      const isEarly = [counter.low, counter.high]
        .flatMap(variablesOf)
        .every((end) => known.isKnownEarly(end));
      return isEarly ? fitting(counter.low, counter.high) : undefined;
    }
    const recipe = emitter.recipes.get(value);
    const { low, high } = emitter.range(value);
    if (recipe?.kind !== 'op' && high - low <= MAX_SMALL_RANGE)
      return { low: offsetOnly(low), high: offsetOnly(high) };
    if (depth === MAX_DEPTH || recipe?.kind !== 'op' || lanesOf(value) > 1) return undefined;
    const [a, b] = recipe.args as [Value, Value];
    if (recipe.op === 'mul') {
      const [moving, factor] = known.isKnownEarly(a) ? [b, a] : [a, b];
      const bounds = known.isKnownEarly(factor) ? boundsOf(moving, depth + 1) : undefined;
      return bounds && times(bounds, factor);
    }
    const { op } = recipe;
    if (['div', 'divU', 'rem', 'remU'].includes(op)) {
      const bounds = known.isKnownEarly(b) ? boundsOf(a, depth + 1) : undefined;
      return bounds && divided(op, bounds, b);
    }
    if (op !== 'add' && op !== 'min' && op !== 'max') return undefined;
    const left = boundsOf(a, depth + 1);
    const right = left && boundsOf(b, depth + 1);
    const join = (x: Linear, y: Linear): Linear =>
      op === 'add' ? plus(x, y) : linearOf(emitter.op(op, emitter.evaluate(x), emitter.evaluate(y)));
    return right && fitting(join(left.low, right.low), join(left.high, right.high));
  }

  const bounds = boundsOf(product, 0);
  return bounds && { ...bounds, conditions };
}
