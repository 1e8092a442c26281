/** Conditions. `a && (x = f())` has assigned `x` wherever it is true, so each answer gets its own state. */
import type { Expression, LogicalExpression, LogicalOperator } from 'acorn';
import { andThen, type Steps } from '../../steps.js';
import type { Draft, Edge } from '../draft/draft.js';
import { discard } from '../draft/tested-loads.js';
import { isAbsent } from '../operators/comparisons.js';
import { knownTruth, toBig, toNumber, truthOf } from '../operators/operands.js';
import type { Compilation } from '../paths/compilation.js';
import { branch, leave, mergeStates, mergeTerms, plainTest, type Test } from '../paths/flow.js';
import type { State } from '../terms/store.js';
import { bool, narrow, optionsOf, UNDEFINED, type Bool, type Single, type Term } from '../terms/terms.js';

/** A test, with the value of the expression that was tested. */
export interface Tested extends Test {
  readonly term: Term;
}

function stateFor(test: Test, answer: boolean): State {
  return answer ? test.whenTrue : test.whenFalse;
}

/** The value of a tested expression, given its truth. */
function valueFor(term: Term, answer: boolean): Term {
  return term.kind === 'bool' ? bool(answer) : narrow(term, (option) => knownTruth(option) !== !answer);
}

function* testValue(c: Compilation, node: Expression): Steps<Tested> {
  const term = yield* c.evaluate(node);
  c.locate(node);
  return { ...plainTest(c, truthOf(c, term)), term };
}

function* testLogical(c: Compilation, node: LogicalExpression): Steps<Tested> {
  const first = yield* test(c, node.left);
  const goesOn = node.operator === '&&';
  if (first.when.kind === 'constant') {
    if (Boolean(first.when.value) !== goesOn) return first;
    c.store.restore(stateFor(first, goesOn));
    return yield* test(c, node.right);
  }
  const [long, short]: [Draft[], Draft[]] = [[], []];
  const take = (answer: boolean): void => c.store.assume(stateFor(first, answer), first.when, answer);
  take(goesOn);
  const second = yield* c.into(long, () => test(c, node.right));
  const at = c.locate(node);
  const neverStops = second.when.kind === 'constant' && Boolean(second.when.value) === goesOn;
  const edge = (arm: Draft[], answer: boolean, term: Term, stopped: Test): Edge => {
    take(answer);
    return { ...c.into(arm, () => leave(c, term)), state: stateFor(stopped, !goesOn) };
  };
  const edges = [
    edge(long, goesOn, second.term, neverStops ? first : second),
    edge(short, !goesOn, valueFor(first.term, !goesOn), first),
  ];
  c.append({
    kind: 'branch',
    condition: first.when,
    arms: goesOn ? [long, short] : [short, long],
    jumpingArm: undefined,
    at,
  });
  const answers = [bool(second.when), bool(!goesOn)];
  const answer = mergeTerms(
    c,
    edges.map(({ exit }, i) => ({ exit, term: answers[i]! })),
    false,
  ) as Bool;
  const term = edges.every((edge) => edge.term.kind === 'bool') ? answer : mergeTerms(c, edges, false);
  mergeStates(c, edges);
  const stopped = c.store.state;
  const wentOn = stateFor(second, goesOn);
  return { when: answer.ir, term, whenTrue: goesOn ? wentOn : stopped, whenFalse: goesOn ? stopped : wentOn };
}

function* testNode(c: Compilation, node: Expression): Steps<Tested> {
  if (node.type === 'LogicalExpression' && node.operator !== '??') return yield* testLogical(c, node);
  if (node.type === 'SequenceExpression') {
    for (const effect of node.expressions.slice(0, -1))
      yield* c.tolerating(() => andThen(c.evaluate(effect), (term) => discard(c, effect, term)));
    return yield* test(c, node.expressions.at(-1)!);
  }
  if (node.type !== 'UnaryExpression' || node.operator !== '!') return yield* testValue(c, node);
  const { when, whenTrue, whenFalse } = yield* test(c, node.argument);
  const opposite = c.not(when);
  return { when: opposite, term: bool(opposite), whenTrue: whenFalse, whenFalse: whenTrue };
}

/** The caller must go on from one of the two states, as `branch` does. */
export function test(c: Compilation, node: Expression): Steps<Tested> {
  return c.descend(node, testNode);
}

/** The value of a test, on the path where both of its answers meet again. */
export function* rejoin(c: Compilation, tested: Tested): Steps<Term> {
  if (tested.whenTrue === tested.whenFalse) c.store.restore(tested.whenTrue);
  else
    yield* branch(
      c,
      tested,
      () => UNDEFINED,
      () => UNDEFINED,
    );
  return tested.term;
}

/** Gives `term`, or evaluates a replacement where it is absent. */
export function* orElse(
  c: Compilation,
  term: Term,
  kinds: 'undefined' | 'nullish',
  replace: () => Steps<Term>,
): Steps<Term> {
  const isGone = (option: Single): boolean =>
    option.kind === 'undefined' || (kinds === 'nullish' && option.kind === 'null');
  if (optionsOf(term).every((option) => isGone(option.term))) return yield* replace();
  return yield* branch(c, plainTest(c, isAbsent(c, term, kinds)), replace, () => {
    const present = narrow(term, (option) => !isGone(option) && option.kind !== 'outOfBounds');
    if (present.kind === 'bigint') return toBig(c, present);
    return present.kind === 'number' ? toNumber(c, present) : present;
  });
}

/** `left && right()` or `left || right()`, as a value. */
export function* shortCircuit(
  c: Compilation,
  operator: Exclude<LogicalOperator, '??'>,
  left: Tested,
  right: () => Steps<Term>,
): Steps<Term> {
  return operator === '&&'
    ? yield* branch(c, left, right, () => valueFor(left.term, false))
    : yield* branch(c, left, () => valueFor(left.term, true), right);
}
