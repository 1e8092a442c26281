/** Finds the threads along an axis that guards such as `if (i > k)` leave anything to do, so that the rest are not visited. */
import {
  factsOf,
  hasEffect,
  int,
  isControl,
  orderOf,
  someStatement,
  type Builtin,
  type Definitions,
  type Emit,
  type Fact,
  type Instruction,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';

/** Positions from `begin` to just below `end`. It is empty if they are out of order. */
export type Stretch = readonly [begin: Value, end: Value];

/** How the code in front of a walk along the axis sees the values inside it. */
export interface AxisView {
  readonly definitions: Definitions;
  readonly op: Emit;
  /** A value that is there already, and is the same all along the axis. */
  known(value: Value): Value | undefined;
  /** Writes a pure instruction or a load on such values, if that is safe and its result is the same all along too. */
  compute(instruction: Instruction, args: readonly Value[]): Value | undefined;
  /** What an id adds to the position, if it rises with that. */
  offsetOf(id: Builtin): Value | undefined;
}

interface View extends AxisView {
  steady(value: Value): Value | undefined;
  factsOf(condition: Value, answer: boolean): Fact[];
}

/** `sign * position + rest` */
interface Moving {
  readonly sign: 1 | -1;
  readonly rest: Value;
}

/** Within these, no sum below wraps. A guard that is beyond them trims nothing. */
const MAX_POSITION = 2 ** 30;
const MAX_REST = 2 ** 28;
const MAX_LIMIT = 2 ** 30 + 2 ** 29;
/** A guard is seldom more steps away from the ids and arguments, or more levels deep. */
const MAX_DEPTH = 12;

/** A part of `whole`, whose ends are at least 0, outside which the statements do nothing. */
export function activeRange(view: AxisView, statements: readonly Statement[], whole: Stretch): Stretch {
  const { definitions } = view;
  const computed = new Map<Value, Value | undefined>();
  // Facts lead into the arms that `&&` and `||` leave. What was computed there is out of reach now.
  const entered = new Set<Statement>();
  function enter(value: Value): Statement | undefined {
    const definition = definitions.of(value);
    if (definition?.kind === 'if') entered.add(definition);
    return definition;
  }
  const isInReach = (value: Value): boolean =>
    ![...entered].some((branch) => isInside(definitions, value, branch));
  function steady(value: Value, depth = 0): Value | undefined {
    if (value.kind === 'constant') return value;
    if (computed.has(value) || depth === MAX_DEPTH) return computed.get(value);
    let made = isInReach(value) ? view.known(value) : undefined;
    const definition = definitions.of(value);
    if (!made && definition && (hasEffect(definition, 'pure') || definition.kind === 'load')) {
      const args = definition.args.flatMap((arg) => steady(arg, depth + 1) ?? []);
      if (args.length === definition.args.length) made = view.compute(definition, args);
    }
    return computed.set(value, made).get(value);
  }
  const inner: View = { ...view, steady, factsOf: (condition, answer) => factsOf(enter, condition, answer) };
  const [begin, end] = activeIn(inner, statements, whole, 0) ?? [whole[0], whole[0]];
  return [view.op('min', begin, whole[1]), view.op('max', end, whole[0])];
}

/** Whether the value is defined in one of the statement's blocks. */
function isInside(definitions: Definitions, value: Value, statement: Statement): boolean {
  const { start, end } = definitions.spanOf(statement);
  const place = definitions.spanOf(definitions.of(value) ?? statement).start;
  return place > start && place < end;
}

/** A loop counts, as it may not end. So does a shuffle, which hands values to other threads. */
function acts(statement: Statement): boolean {
  if (statement.kind === 'subgroup') return true;
  return isControl(statement) ? statement.kind !== 'if' : !hasEffect(statement, 'removable');
}

function activeIn(
  view: View,
  statements: readonly Statement[],
  within: Stretch,
  depth: number,
): Stretch | undefined {
  const acting = statements.filter((statement) => someStatement([statement], acts));
  if (acting.length === 0) return undefined;
  const branches = acting.filter((statement) => statement.kind === 'if');
  if (branches.length < acting.length || depth === MAX_DEPTH) return within;
  return branches
    .flatMap(({ condition, whenTrue, whenFalse }) =>
      [whenTrue, whenFalse].flatMap((arm) => {
        if (!someStatement(arm.statements, acts)) return [];
        const facts = view.factsOf(condition, arm === whenTrue);
        const guarded = facts.reduce((stretch, fact) => restricted(view, stretch, fact), within);
        return [activeIn(view, arm.statements, guarded, depth + 1)!];
      }),
    )
    .reduce((a, b) => [view.op('min', a[0], b[0]), view.op('max', a[1], b[1])]);
}

function movingOf(view: View, value: Value, depth = 0): Moving | undefined {
  const definition = view.definitions.of(value);
  if (definition?.kind === 'builtin') {
    const rest = view.offsetOf(definition);
    return rest && { sign: 1, rest };
  }
  if (definition?.kind !== 'op' || depth === MAX_DEPTH) return undefined;
  const { op, args } = definition;
  if (op !== 'add' && op !== 'sub') return undefined;
  const [left, right] = args.map((arg) => view.steady(arg));
  const inner = (left ?? right) && movingOf(view, args[right ? 0 : 1]!, depth + 1);
  if (!inner) return undefined;
  if (right) return { sign: inner.sign, rest: view.op(op, inner.rest, right) };
  return { sign: op === 'add' ? inner.sign : (-inner.sign as 1 | -1), rest: view.op(op, left!, inner.rest) };
}

function restricted(view: View, stretch: Stretch, fact: Fact): Stretch {
  const { op } = view;
  const [begin, end] = stretch;
  const { test, truth } = fact;
  const [left, right] = test.args.map((arg) => view.steady(arg));
  if (left && right) {
    const answer = op(test.op, left, right);
    return [begin, truth ? op('select', answer, end, int(0)) : op('select', answer, int(0), end)];
  }
  const [limit, other] = right ? [right, test.args[0]!] : [left, test.args[1]!];
  const moving = limit?.type === 'i32' ? movingOf(view, other) : undefined;
  if (!limit || !moving) return stretch;

  const { sign, rest } = moving;
  const order = orderOf(fact);
  const safety = [
    op('le', end, int(MAX_POSITION)),
    op('leU', op('add', rest, int(MAX_REST)), int(2 * MAX_REST)),
  ];
  if (order?.isUnsigned) {
    const least = sign > 0 ? op('add', begin, rest) : op('add', op('sub', rest, end), int(1));
    safety.push(op('le', int(0), least), op('le', int(0), limit));
  }
  const isSafe = safety.reduce((all, one) => op('and', all, one));
  const near = op('max', op('min', limit, int(MAX_LIMIT)), int(-MAX_LIMIT));
  /** The position at which the two sides are equal. */
  const meeting = sign > 0 ? op('sub', near, rest) : op('sub', rest, near);
  const from = (position: Value): Value => op('max', begin, op('select', isSafe, position, begin));
  const below = (position: Value): Value => op('min', end, op('select', isSafe, position, end));
  const past = (by: number): Value => op('add', meeting, int(by));

  if (order)
    return (order.lesser === other) === sign > 0
      ? [begin, below(past(1 - order.gap))]
      : [from(past(order.gap)), end];
  if ((test.op === 'eq') === truth) return [from(meeting), below(past(1))];
  return [
    from(op('select', op('eq', meeting, begin), past(1), begin)),
    below(op('select', op('eq', past(1), end), meeting, end)),
  ];
}
