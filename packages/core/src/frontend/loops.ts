import type { DoWhileStatement, ForOfStatement, ForStatement, Node, WhileStatement } from 'acorn';
import type { Value, Variable } from '../ir/nodes.js';
import { constant } from '../ir/values.js';
import { bind } from './assignments.js';
import { handOver } from './carried-objects.js';
import type { Compilation } from './compilation.js';
import { test } from './conditions.js';
import type { Draft } from './draft.js';
import { branch, createTarget, leave, plainTest, resume, type Target, type Test } from './flow.js';
import { assemble, partsOf, partTypes, type Layout } from './layouts.js';
import { MAX_LOOP_DEPTH } from './limits.js';
import { headerLayout, LoopNest, type LoopHeader } from './loop-types.js';
import { iterableLength, readMember } from './members.js';
import { truthOf } from './operands.js';
import { applyBinary } from './operators.js';
import type { Site } from './sites.js';
import { changesSince } from './store.js';
import { isSameTerm, literal, optionsOf, UNDEFINED, type Cell, type Term } from './terms.js';
import { inBlock } from './variables.js';

/** A table of numbers up to this long is unrolled, so that its elements stay literals. */
const MAX_UNROLLED_TABLE = 32;

/** Walks one pass, and tells whether any path goes round again. */
type Pass = (breakTo: Target) => boolean;

interface Carried {
  readonly layout: Layout;
  readonly params: readonly Variable[];
}

function valuesFor(c: Compilation, { layout, params }: Carried, term: Term | undefined): Value[] {
  const parts = term ? partsOf(c, layout, term) : [];
  return params.map(({ type }, i) => parts[i] ?? constant(type, 0));
}

/** Emits the loop under the present guesses. Tells whether the walk found no new cell or kind of value. */
function walkOnce(c: Compilation, nest: LoopNest, site: Site, pass: () => boolean): boolean {
  const { at, store } = c;
  const header = site.own((): LoopHeader => new Map());
  const entry = store.state;
  const carried = new Map<Cell, Carried>();
  const inits: Value[] = [];
  for (const [cell, arrivals] of header) {
    const initial = store.read(cell);
    const layout = headerLayout(c, arrivals, initial);
    const params = partTypes(c, layout).map((type) => c.variable(type));
    carried.set(cell, { layout, params });
    inits.push(...valuesFor(c, { layout, params }, initial));
    store.write(cell, assemble(layout, params));
  }
  const body: Draft[] = [];
  let isComplete = true;
  const next = c.into(body, () => {
    const terms = new Map<Cell, Term>();
    if (pass()) {
      c.at = at;
      const end = store.state;
      store.restore(entry);
      const changed = [...changesSince(entry, end)].filter(([cell, term]) => {
        const initial = store.read(cell);
        return initial && (header.has(cell) || !isSameTerm(initial, term));
      });
      store.restore(end);
      const handover = handOver(c, site, new Map(changed));
      for (const copy of handover.copies) {
        if (!copy.isCopy) nest.discover();
        copy.isCopy = true;
      }
      for (const [cell, term] of handover.terms) {
        const lesson = nest.learn(c, header, cell, carried.get(cell)?.layout, term);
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

function repeat(c: Compilation, node: Node, pass: Pass): boolean {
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
  const [undo, jumps] = [c.checkpoint(), c.jumps.length];
  for (;;) {
    const isComplete = walkOnce(c, nest, site, () =>
      c.within({ site, loops: nest, loopDepth }, () => pass(breakTo)),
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

/** Leaves the loop unless the test holds. Tells whether any path stays. */
function guard(c: Compilation, condition: Test, breakTo: Target): boolean {
  return (
    branch(
      c,
      condition,
      () => UNDEFINED,
      () => void leave(c, UNDEFINED, breakTo),
    ) !== undefined
  );
}

function runBody(c: Compilation, labels: readonly string[], breakTo: Target, body: () => boolean): boolean {
  const continueTo = createTarget(c);
  const enclosing = { kind: 'loop', labels, breakTo, continueTo, outer: c.place.enclosing } as const;
  return resume(c, continueTo, c.within({ enclosing }, body));
}

export function executeLoop(
  c: Compilation,
  node: ForStatement | WhileStatement | DoWhileStatement,
  labels: readonly string[],
): boolean {
  const { init, update } = node.type === 'ForStatement' ? node : {};
  return inBlock(c, node, init ? [init] : [], () => {
    if (init?.type === 'VariableDeclaration') c.execute(init);
    else if (init) c.evaluate(init);
    return repeat(c, node, (breakTo) => {
      const stays = (): boolean =>
        !node.test || (c.tolerating(() => guard(c, test(c, node.test!), breakTo)) ?? true);
      const body = (): boolean => runBody(c, labels, breakTo, () => c.execute(node.body));
      if (node.type === 'DoWhileStatement') return body() && stays();
      if (!stays() || !body()) return false;
      if (update) c.tolerating(() => c.evaluate(update));
      return true;
    });
  });
}

export function executeForOf(c: Compilation, node: ForOfStatement, labels: readonly string[]): boolean {
  const list = c.evaluate(node.right);
  c.locate(node.right);
  const length = iterableLength(c, list);
  const { left } = node;
  const visit = (index: Term, breakTo: Target): boolean =>
    inBlock(c, node, [left], () => {
      c.locate(node.right);
      const item = readMember(c, list, index);
      if (left.type === 'VariableDeclaration') bind(c, left.declarations[0]!.id, 'declare', item);
      else bind(c, left, 'assign', item);
      return runBody(c, labels, breakTo, () => c.execute(node.body));
    });
  const isLoaded = optionsOf(list).every(
    ({ term }) =>
      term.kind === 'memory' || (term.kind === 'table' && term.numbers && term.length > MAX_UNROLLED_TABLE),
  );
  if (length.kind === 'literal' && !isLoaded) {
    const breakTo = createTarget(c);
    let reached = true;
    for (let index = 0; reached && index < length.value; index++) {
      reached = c.within({ site: c.place.site.at(node, index) }, () => visit(literal(index), breakTo));
    }
    return resume(c, breakTo, reached);
  }
  const counter = c.place.site.at(node, 'counter').own((): Cell => ({ name: 'index' }));
  c.store.write(counter, literal(0));
  return repeat(c, node, (breakTo) => {
    const index = c.store.read(counter)!;
    if (
      !guard(c, plainTest(c, truthOf(c, applyBinary(c, '<', index, length))), breakTo) ||
      !visit(index, breakTo)
    )
      return false;
    c.store.write(counter, applyBinary(c, '+', index, literal(1)));
    return true;
  });
}
