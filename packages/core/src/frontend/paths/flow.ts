/** Paths that part and meet. Each keeps its own state, so types merge only where paths really do. */
import type { Value } from '../../ir/nodes.js';
import { FALSE, isConstant, sameValue, TRUE } from '../../ir/values.js';
import { andThen, finish, toSteps, type Steps, type Work } from '../../steps.js';
import type { Draft, Edge, Exit, Target } from '../draft/draft.js';
import { assemble, layoutOf, partsOf, partTypes, slotKey } from '../scalars/layouts.js';
import type { Cell } from '../terms/scopes.js';
import { changesSince, commonAncestor, type State } from '../terms/store.js';
import {
  isNumeric,
  isSameTerm,
  optionsOf,
  UNDEFINED,
  type Choice,
  type Single,
  type Term,
} from '../terms/terms.js';
import type { Compilation } from './compilation.js';
import { narrowed } from './narrowing.js';

/** A condition, and the state in which each answer leaves the variables. */
export interface Test {
  readonly when: Value;
  readonly whenTrue: State;
  readonly whenFalse: State;
}

export function plainTest(c: Compilation, when: Value): Test {
  return { when, whenTrue: c.store.state, whenFalse: c.store.state };
}

export function createTarget(c: Compilation): Target {
  return { label: { kind: 'label', at: c.at }, edges: [] };
}

function createEdge(c: Compilation, term: Term, target?: Target): Edge {
  const { state } = c.store;
  const exit: Exit = {
    kind: 'exit',
    prelude: [],
    assigns: [],
    target: target?.label,
    facts: state?.facts,
    at: c.at,
  };
  const edge = { exit, state, term };
  if (target) {
    target.edges.push(edge);
    c.jumps.push(target);
  }
  return edge;
}

/** Ends the current path. Without a target, it goes on to the merge that follows. */
export function leave(c: Compilation, term: Term, target?: Target): Edge {
  const edge = createEdge(c, term, target);
  c.append(edge.exit);
  return edge;
}

/**
 * A chain such as `nearest(nearest(a, b), c)` has a condition for every object at every link. Reading a field
 * through the halves needs none of them, and shares the selects of the links before.
 */
function withHalves(c: Compilation, merged: Choice, incoming: readonly { exit: Exit; term: Term }[]): Choice {
  const options = incoming.flatMap(({ term }) => optionsOf(term));
  const areDistinct = options.length > 2 && options.length === merged.options.length;
  if (incoming.length !== 2 || !areDistinct || !options.some(({ term }) => term.kind === 'aggregate'))
    return merged;
  const halves = incoming.map(({ term }, half) => {
    const when = c.variable('bool');
    incoming.forEach(({ exit }, edge) => exit.assigns.push([when, edge === half ? TRUE : FALSE]));
    return { when, term };
  });
  return { ...merged, halves };
}

/** One term for what each of several exits holds. */
export function mergeTerms(
  c: Compilation,
  incoming: readonly { exit: Exit; term: Term }[],
  blend: boolean,
): Term {
  const first = incoming[0]!.term;
  if (incoming.every(({ term }) => isSameTerm(term, first))) return first;
  const layout = layoutOf(
    c,
    incoming.map(({ term }) => term),
    blend,
  );
  const parts = incoming.map(({ exit, term }) => c.into(exit.prelude, () => partsOf(c, layout, term)));
  const merged = assemble(
    layout,
    partTypes(layout).map((type, i) => {
      const given = parts.flatMap((values) => values[i] ?? []);
      if (given.every((value) => sameValue(value, given[0]!))) return given[0]!;
      const variable = c.variable(type);
      parts.forEach((values, edge) => values[i] && incoming[edge]!.exit.assigns.push([variable, values[i]]));
      c.merges.set(
        variable,
        incoming.map(({ exit }, edge) => ({ exit, value: parts[edge]![i] })),
      );
      return variable;
    }),
  );
  return merged.kind === 'choice' ? withHalves(c, merged, incoming) : merged;
}

/** Makes the current state that of all the edges together. */
export function mergeStates(c: Compilation, edges: readonly Edge[]): void {
  const fork = edges.map(({ state }) => state).reduce(commonAncestor);
  const changes = edges.map(({ state }) => changesSince(fork, state));
  c.store.restore(fork);
  const cells = new Set<Cell>(changes.flatMap((changed) => [...changed.keys()]));
  c.spend((cells.size * edges.length) >> 3);
  for (const cell of cells) {
    const before = c.store.read(cell);
    const incoming = edges.flatMap(({ exit, state }, i) => {
      const term = changes[i]!.get(cell) ?? before;
      return term ? [{ exit, term: narrowed(c, term, state?.facts) }] : [];
    });
    // A variable that every path assigns is a `?:` in other words, and a minifier will make it one.
    const kept = before !== undefined && changes.some((changed) => !changed.has(cell));
    const blend = kept && optionsOf(before).some(({ term }) => isNumeric(term));
    c.store.write(cell, mergeTerms(c, incoming, blend));
  }
}

/** Gives the merged value, or nothing if no path arrives. */
function join(c: Compilation, edges: readonly Edge[]): Term | undefined {
  if (edges.length === 0) return undefined;
  if (edges.length === 1) c.store.restore(edges[0]!.state);
  else mergeStates(c, edges);
  return mergeTerms(c, edges, false);
}

/** Places a target. `current` is the value of the path that runs into it, if one does. */
export function arrive(c: Compilation, target: Target, current: Term | undefined): Term | undefined {
  if (target.edges.length === 0) return current;
  c.at = target.label.at;
  const edges = current ? [...target.edges, leave(c, current)] : target.edges;
  c.append(target.label);
  return join(c, edges);
}

/** As `arrive`, for statements. Tells whether any path goes on. */
export function resume(c: Compilation, target: Target, reached: boolean): boolean {
  return arrive(c, target, reached ? UNDEFINED : undefined) !== undefined;
}

/** Gives its value, or nothing if it always jumps. */
type Arm = () => Work<Term | undefined>;

/** An arm that a constant condition rules out is not walked at all. */
export function branch(
  c: Compilation,
  test: Test,
  whenTrue: () => Work<Term>,
  whenFalse: () => Work<Term>,
): Steps<Term>;
export function branch(c: Compilation, test: Test, whenTrue: Arm, whenFalse: Arm): Steps<Term | undefined>;
export function* branch(c: Compilation, test: Test, whenTrue: Arm, whenFalse: Arm): Steps<Term | undefined> {
  const { at } = c;
  if (test.when.kind === 'constant') {
    c.store.restore(test.when.value ? test.whenTrue : test.whenFalse);
    return yield* toSteps(test.when.value ? whenTrue() : whenFalse());
  }
  const arms: [Draft[], Draft[]] = [[], []];
  const walk = (arm: Arm, answer: boolean): Steps<Edge | undefined> =>
    c.into(arms[answer ? 0 : 1], () => {
      c.store.assume(answer ? test.whenTrue : test.whenFalse, test.when, answer);
      c.at = at;
      return andThen(toSteps(arm()), (term) => term && leave(c, term));
    });
  const first = yield* walk(whenTrue, true);
  const second = yield* walk(whenFalse, false);
  c.at = at;
  c.append({
    kind: 'branch',
    condition: test.when,
    arms,
    jumpingArm: !first === !second ? undefined : first ? 1 : 0,
    at,
  });
  return join(c, [first ?? [], second ?? []].flat());
}

/** Ends the current path with a jump to the one target whose condition holds. */
export function dispatch(c: Compilation, cases: readonly { when: Value; target: Target }[]): void {
  const possible = cases.filter(({ when }) => !isConstant(when, 0));
  const { state } = c.store;
  const exits = possible.map(({ when, target }) => {
    c.store.assume(state, when, true);
    return { when, exit: createEdge(c, UNDEFINED, target).exit };
  });
  c.append({ kind: 'dispatch', cases: exits, at: c.at });
}

/** As `distribute`, for a use that may be long. */
export function* distributeChoice(
  c: Compilation,
  { options }: Choice,
  use: (term: Single) => Work<Term>,
): Steps<Term> {
  const { at } = c;
  const useOption = (index: number): Steps<Term> => {
    const { term } = options[index]!;
    c.at = at;
    return c.within({ site: c.place.site.at(isNumeric(term) ? index : slotKey(term)) }, () =>
      toSteps(use(term)),
    );
  };
  if (options.length === 2)
    return yield* branch(
      c,
      plainTest(c, options[0]!.when),
      () => useOption(0),
      () => useOption(1),
    );
  const end = createTarget(c);
  const cases = options.map(({ when }) => ({ when, target: createTarget(c) }));
  dispatch(c, cases);
  for (const [index, { target }] of cases.entries())
    if (resume(c, target, false)) leave(c, yield* useOption(index), end);
  return arrive(c, end, undefined)!;
}

/** Uses each thing that a term can be on a path of its own, and merges the results. */
export function distribute(c: Compilation, term: Term, use: (term: Single) => Term): Term {
  return term.kind === 'choice' ? finish(distributeChoice(c, term, use)) : use(term);
}
