import type { DoWhileStatement, Expression, ForOfStatement, ForStatement, Node, WhileStatement } from 'acorn';
import type { Value, Variable } from '../../ir/nodes.js';
import { constant, isConstant } from '../../ir/values.js';
import { andThen, everyStep, toSteps, type Steps } from '../../steps.js';
import type { Draft, Target } from '../draft/draft.js';
import { MAX_LOOP_DEPTH } from '../limits.js';
import { enter, handOver } from '../objects/carried-objects.js';
import { iterableLength, readMember } from '../objects/members.js';
import { truthOf } from '../operators/operands.js';
import { applyBinary } from '../operators/operators.js';
import type { Compilation } from '../paths/compilation.js';
import { branch, createTarget, leave, plainTest, resume, type Test } from '../paths/flow.js';
import { headerLayout, LoopNest, type LoopHeader } from '../paths/loop-types.js';
import { narrowed } from '../paths/narrowing.js';
import { assemble, partsOf, partTypes, type Layout } from '../scalars/layouts.js';
import { lexicalBindings, type Cell } from '../terms/scopes.js';
import type { Site } from '../terms/sites.js';
import { changesSince } from '../terms/store.js';
import { isNullish, isSameTerm, literal, narrow, optionsOf, UNDEFINED, type Term } from '../terms/terms.js';
import { bind } from './assignments.js';
import { test } from './conditions.js';
import { inBlock, initialize, inScope } from './variables.js';

/** A table of numbers up to this long is unrolled, so that its elements stay literals. */
const MAX_UNROLLED_TABLE = 32;

/** Leaves the loop unless the test holds, and tells whether any path stays. A sure test holds the first time. */
type Guard = (condition: Test, isSure: boolean) => Steps<boolean>;

interface LoopForm {
  /** Walks one pass, and tells whether any path goes round again. `sure` is 0, or what `countSure` gave. */
  readonly pass: (breakTo: Target, guard: Guard, sure: number) => Steps<boolean>;
  /** How many of the tests at the top, from the first on, are known to hold as the loop starts. */
  readonly countSure: () => Steps<number>;
}

interface Carried {
  readonly layout: Layout;
  readonly params: readonly Variable[];
}

function valuesFor(c: Compilation, { layout, params }: Carried, term: Term | undefined): Value[] {
  const parts = term ? partsOf(c, layout, term) : [];
  return params.map(({ type }, i) => parts[i] ?? constant(type, 0));
}

/** The cells that start as undefined or null, and are neither once a pass has ended. */
function filledByPasses(c: Compilation, header: LoopHeader): Cell[] {
  return [...header].flatMap(([cell, { others }]) => {
    const initial = c.store.read(cell);
    const startsEmpty = initial && optionsOf(initial).some(({ term }) => isNullish(term));
    return startsEmpty && !others.has('undefined') && !others.has('null') ? [cell] : [];
  });
}

/** Made as a pass starts. `filled` cells have a value by the time that a sure test fails. */
function guardOf(c: Compilation, breakTo: Target, filled: readonly Cell[]): Guard {
  const starts = filled.map((cell) => [cell, c.store.read(cell)] as const);
  const exit = (isSure: boolean): undefined => {
    for (const [cell, term] of isSure ? starts : []) {
      if (term && c.store.read(cell) === term)
        c.store.write(
          cell,
          narrow(term, (option) => !isNullish(option)),
        );
    }
    leave(c, UNDEFINED, breakTo);
  };
  return (condition, isSure) =>
    andThen(
      branch(
        c,
        condition,
        () => UNDEFINED,
        () => exit(isSure),
      ),
      (term) => term !== undefined,
    );
}

/** Emits the loop under the present guesses. Tells whether the walk found no new cell or kind of value. */
function* walkOnce(
  c: Compilation,
  nest: LoopNest,
  site: Site,
  header: LoopHeader,
  pass: () => Steps<boolean>,
): Steps<boolean> {
  const { at, store } = c;
  const entry = store.state;
  const carried = new Map<Cell, Carried>();
  const inits: Value[] = [];
  for (const [cell, arrivals] of header) {
    const held = store.read(cell);
    const initial = held && enter(c, site, cell, arrivals, narrowed(c, held));
    const layout = headerLayout(arrivals, initial);
    const params = partTypes(layout).map((type) => c.variable(type));
    carried.set(cell, { layout, params });
    inits.push(...valuesFor(c, { layout, params }, initial));
    store.write(cell, assemble(layout, params));
  }
  const body: Draft[] = [];
  let isComplete = true;
  const next = yield* c.into(body, function* () {
    const terms = new Map<Cell, Term>();
    if (yield* pass()) {
      c.at = at;
      const end = store.state;
      store.restore(entry);
      const changed = [...changesSince(entry, end)].filter(([cell, term]) => {
        const initial = store.read(cell);
        return initial && (header.has(cell) || !isSameTerm(initial, term));
      });
      store.restore(end);
      for (const [cell, term] of handOver(c, site, changed)) {
        const lesson = nest.learn(header, cell, carried.get(cell)?.layout, term);
        if (lesson === 'fits') terms.set(cell, term);
        isComplete &&= lesson !== 'new';
      }
    }
    return [...carried].flatMap(([cell, slots]) => valuesFor(c, slots, terms.get(cell)));
  });
  c.append({
    kind: 'repeat',
    params: [...carried.values()].flatMap(({ params }) => params),
    inits,
    body,
    next,
    at,
  });
  return isComplete;
}

function* repeat(c: Compilation, node: Node, { pass, countSure }: LoopForm): Steps<boolean> {
  const outer = c.place.loops;
  const nest = outer ?? new LoopNest();
  const site = c.place.site.at(node, 'loop');
  c.locate(node);
  const loopDepth = c.place.loopDepth + 1;
  if (loopDepth > MAX_LOOP_DEPTH) {
    throw c.tooLarge(
      `Loops are nested more than ${MAX_LOOP_DEPTH} deep here. Count through several dimensions with one index.`,
    );
  }
  const breakTo = createTarget(c);
  const undo = c.checkpoint();
  const jumps = c.jumps.length;
  const header = site.own((): LoopHeader => new Map());
  for (;;) {
    const filled = filledByPasses(c, header);
    const sure = filled.length > 0 ? yield* c.within({ site: site.at('entry') }, countSure) : 0;
    undo();
    const isComplete = yield* walkOnce(c, nest, site, header, () =>
      c.within({ site, loops: nest, loopDepth }, () => pass(breakTo, guardOf(c, breakTo, filled), sure)),
    );
    if (outer ? isComplete : nest.settle()) break;
    undo();
  }
  if (!outer && nest.fault) throw nest.fault;
  const { enclosing, frame } = c.place;
  const exits = new Set([breakTo, frame!.returnTo]);
  for (let next = enclosing; next; next = next.outer) exits.add(next.breakTo).add(next.continueTo ?? breakTo);
  if (!c.jumps.slice(jumps).some((target) => exits.has(target))) {
    throw c.invalidAt(node, 'This loop never ends. Give it a condition that can fail, or a `break`.');
  }
  return resume(c, breakTo, false);
}

function* runBody(
  c: Compilation,
  labels: readonly string[],
  breakTo: Target,
  body: () => Steps<boolean>,
): Steps<boolean> {
  const continueTo = createTarget(c);
  const enclosing = { kind: 'loop', labels, breakTo, continueTo, outer: c.place.enclosing } as const;
  return resume(c, continueTo, yield* c.within({ enclosing }, body));
}

/** A minifier moves a loop's first `break` into its test, behind `&&`. */
function conjunctsOf(node: Expression): Expression[] {
  const parts: Expression[] = [];
  let rest = node;
  for (; rest.type === 'LogicalExpression' && rest.operator === '&&'; rest = rest.left)
    parts.push(rest.right);
  return [rest, ...parts.toReversed()];
}

export function executeLoop(
  c: Compilation,
  node: ForStatement | WhileStatement | DoWhileStatement,
  labels: readonly string[],
): Steps<boolean> {
  const init = node.type === 'ForStatement' ? node.init : undefined;
  return inBlock(c, node, init ? [init] : [], function* () {
    if (init?.type === 'VariableDeclaration') yield* c.execute(init);
    else if (init) yield* c.evaluate(init);
    return yield* withOwnCopies(c, init, () => executePasses(c, node, labels));
  });
}

/** The passes have their own copies of what a `for` declares with `let`, which a closure in its initializer never sees. */
function* withOwnCopies(
  c: Compilation,
  init: ForStatement['init'],
  run: () => Steps<boolean>,
): Steps<boolean> {
  if (init?.type !== 'VariableDeclaration' || init.kind !== 'let') return yield* run();
  const firsts = lexicalBindings([init]).map(
    ({ name }) => [name, c.store.read(c.place.scope!.find(name)!)] as const,
  );
  return yield* inScope(
    c,
    init,
    () => lexicalBindings([init]),
    () => {
      for (const [name, term] of firsts) if (term) initialize(c, name, term);
      return run();
    },
  );
}

function executePasses(
  c: Compilation,
  node: ForStatement | WhileStatement | DoWhileStatement,
  labels: readonly string[],
): Steps<boolean> {
  const update = node.type === 'ForStatement' ? node.update : undefined;
  const parts = node.test ? conjunctsOf(node.test) : [];
  const pass: LoopForm['pass'] = function* (breakTo, guard, sure) {
    const stays = (): Steps<boolean> =>
      everyStep(sure > 0 || !node.test ? parts : [node.test], (part, index) => {
        const holds = (): Steps<boolean> => andThen(test(c, part), (tested) => guard(tested, index < sure));
        return andThen(c.tolerating(holds), (goesOn) => goesOn ?? true);
      });
    const body = (): Steps<boolean> => runBody(c, labels, breakTo, () => c.execute(node.body));
    if (node.type === 'DoWhileStatement') return (yield* body()) && (yield* stays());
    if (!(yield* stays()) || !(yield* body())) return false;
    if (update) yield* c.tolerating(() => c.evaluate(update));
    return true;
  };
  const countSure = function* (): Steps<number> {
    if (node.type === 'DoWhileStatement') return 0;
    for (const [index, part] of parts.entries()) {
      const { when, whenTrue } = yield* test(c, part);
      c.store.restore(whenTrue);
      if (!isConstant(when, 1)) return index;
    }
    return parts.length;
  };
  return repeat(c, node, { pass, countSure });
}

export function* executeForOf(
  c: Compilation,
  node: ForOfStatement,
  labels: readonly string[],
): Steps<boolean> {
  const list = yield* c.evaluate(node.right);
  c.locate(node.right);
  const length = iterableLength(c, list);
  const { left } = node;
  const visit = (index: Term, breakTo: Target): Steps<boolean> =>
    inBlock(c, node, [left], function* () {
      c.locate(node.right);
      const item = readMember(c, list, index);
      if (left.type === 'VariableDeclaration') yield* bind(c, left.declarations[0]!.id, 'declare', item);
      else yield* bind(c, left, 'assign', item);
      return yield* runBody(c, labels, breakTo, () => c.execute(node.body));
    });
  const isLoaded = optionsOf(list).every(
    ({ term }) =>
      term.kind === 'memory' || (term.kind === 'table' && term.numbers && term.length > MAX_UNROLLED_TABLE),
  );
  if (length.kind === 'literal' && !isLoaded) {
    const breakTo = createTarget(c);
    let reached = true;
    for (let index = 0; reached && index < length.value; index++) {
      reached = yield* c.within({ site: c.place.site.at(node, index) }, () => visit(literal(index), breakTo));
    }
    return resume(c, breakTo, reached);
  }
  const counter = c.place.site.at(node, 'counter').own((): Cell => ({ name: 'index' }));
  c.store.write(counter, literal(0));
  const pass: LoopForm['pass'] = function* (breakTo, guard, sure) {
    const index = c.store.read(counter)!;
    if (
      !(yield* guard(plainTest(c, truthOf(c, applyBinary(c, '<', index, length))), sure > 0)) ||
      !(yield* visit(index, breakTo))
    )
      return false;
    c.store.write(counter, applyBinary(c, '+', index, literal(1)));
    return true;
  };
  return yield* repeat(c, node, {
    pass,
    countSure: () => toSteps(Number(length.kind === 'literal' && length.value > 0)),
  });
}
