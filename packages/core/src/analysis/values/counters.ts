/** Loop parameters that move by steps, and the tests that stop them. */
import type { Loop, Operation, Statement, Value, Variable } from '../../ir/nodes.js';
import { exitsOf, resultsOf } from '../../ir/walk.js';
import { factsOf, orderOf, type Fact } from './conditions.js';
import type { DefinitionOf } from './definitions.js';
import { ANY, between, type Range } from './range.js';

/** The next value of a parameter is `operation`, which adds `by` to it or subtracts that. */
export interface Step {
  readonly operation: Operation;
  readonly by: Value;
  readonly sign: 1 | -1;
}

/** A pass that goes on has its counter at least `gap` short of `end`. */
export interface Limit {
  readonly end: Value;
  readonly gap: 0 | 1;
  readonly isUnsigned: boolean;
  readonly fact: Fact;
}

export function stepOf(definitionOf: DefinitionOf, param: Variable, next: Value): Step | undefined {
  const operation = definitionOf(next);
  if (operation?.kind !== 'op') return undefined;
  const { op, args } = operation;
  if (args[0] === param && (op === 'add' || op === 'sub'))
    return { operation, by: args[1]!, sign: op === 'add' ? 1 : -1 };
  return args[1] === param && op === 'add' ? { operation, by: args[0]!, sign: 1 } : undefined;
}

/** Those of the facts that hold back a counter which moves in `direction`. */
export function limitsIn(facts: readonly Fact[], counter: Value, direction: 1 | -1): Limit[] {
  return facts.flatMap((fact) => {
    const order = orderOf(fact);
    if (!order) return [];
    const { lesser, greater, gap, isUnsigned } = order;
    const [moving, end] = direction > 0 ? [lesser, greater] : [greater, lesser];
    return moving === counter ? [{ end, gap, isUnsigned, fact }] : [];
  });
}

/** What a pass that goes round again has found at its `break`s. */
export function passFacts(definitionOf: DefinitionOf, loop: Loop): Fact[] {
  return exitsOf(loop).flatMap(({ condition }) => factsOf(definitionOf, condition, false));
}

/** The range of a counter that starts in `first`, takes steps in `step`, and is held back by `end`. */
export function counterRange(first: Range, step: Range, end: Range, gap: 0 | 1): Pick<Range, 'low' | 'high'> {
  return step.low >= 0
    ? { low: first.low, high: Math.max(first.high, end.high - gap + step.high) }
    : { low: Math.min(first.low, end.low + gap + step.low), high: first.high };
}

/**
 * The ranges of a loop's i32 parameters, as far as they are known before its body is looked at. `rangeOf` is asked
 * about values from outside the loop.
 */
export function parameterRanges(loop: Loop, rangeOf: (value: Value) => Range): Range[] {
  const inside = new Map<Value, Statement>(loop.params.map((param) => [param, loop]));
  for (const statement of loop.body.statements)
    for (const result of resultsOf(statement)) inside.set(result, statement);
  const definitionOf: DefinitionOf = (value) =>
    inside.get(value)?.kind === 'op' ? inside.get(value) : undefined;
  const outerRange = (value: Value): Range => (inside.has(value) ? ANY : rangeOf(value));
  const facts = passFacts(definitionOf, loop);

  return loop.params.map((param, index) => {
    if (param.type !== 'i32') return ANY;
    const first = rangeOf(loop.inits[index]!);
    const next = loop.body.yields[index]!;
    const shift = definitionOf(next);
    if (shift?.kind === 'op' && (shift.op === 'shr' || shift.op === 'shrU') && shift.args[0] === param)
      return first.low >= 0 ? between(0, first.high) : ANY;
    const step = stepOf(definitionOf, param, next);
    const by = step?.sign === 1 ? outerRange(step.by) : ANY;
    if (by.low < 0 && by.high > 0) return ANY;
    const limit = limitsIn(facts, param, by.low >= 0 ? 1 : -1).find(({ isUnsigned }) => !isUnsigned);
    if (!limit) return ANY;
    const { low, high } = counterRange(first, by, outerRange(limit.end), limit.gap);
    return between(low, high);
  });
}
