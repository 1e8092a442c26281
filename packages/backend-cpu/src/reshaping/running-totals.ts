import {
  Definitions,
  ELEMENTS,
  forEachStatement,
  forEachUse,
  type Break,
  hasEffect,
  memoryOf,
  someStatement,
  type KernelIR,
  type Load,
  type Loop,
  type Statement,
  type Store,
  type Value,
} from '@lanewise/core/compiler';
import { rewrite, tidy, type Rewriter, type Steps } from '@lanewise/core/stepwise';

/** An element that each pass of a loop loads and then stores, and that nothing else in the loop can touch. */
interface Total {
  readonly load: Load;
  readonly store: Store;
}

/** Keeps `c[i] += a[k] * b[k]` in a register for the length of its loop. */
export function* keepRunningTotals(ir: KernelIR): Steps<KernelIR> {
  if (!someStatement(ir.body.statements, ({ kind }) => kind === 'loop')) return ir;
  const definitions = yield* Definitions.find(ir.body.statements);
  const totals = new Map<Statement, Total[]>();
  for (const loop of definitions.statements) {
    const found = loop.kind === 'loop' ? totalsIn(ir, definitions, loop) : [];
    if (found.length > 0) totals.set(loop, found);
  }
  if (totals.size === 0) return ir;
  return yield* tidy(
    yield* rewrite(ir, (loop, rewriter) =>
      loop.kind === 'loop' && totals.has(loop) ? carry(loop, totals.get(loop)!, rewriter) : undefined,
    ),
  );
}

function totalsIn(ir: KernelIR, definitions: Definitions, loop: Loop): Total[] {
  const { statements } = loop.body;
  const [test, exit, ...rest] = statements;
  if (test?.kind !== 'op' || exit?.kind !== 'break' || !rest.some(({ kind }) => kind === 'store')) return [];
  if (
    rest.some(({ kind }) => kind === 'break') ||
    someStatement(rest, (one) => hasEffect(one, 'synchronises'))
  )
    return [];
  const accesses = new Map<number, Statement[]>();
  forEachStatement(rest, (one) => {
    if (!('array' in one)) return;
    const memory = memoryOf(ir, one.array);
    accesses.set(memory, [...(accesses.get(memory)?.slice(0, 2) ?? []), one]);
  });
  return [...accesses.values()].flatMap(([load, store, other]) => {
    if (load?.kind !== 'load' || store?.kind !== 'store' || other || load.array !== store.array) return [];
    const [index] = load.args as [Value];
    const isFixed = index === store.args[0] && definitions.isBefore(index, loop);
    const isExact = ELEMENTS[ir.arrays[load.array]!.element].bytes >= 4;
    return isFixed &&
      isExact &&
      rest.includes(load) &&
      rest.includes(store) &&
      feedsOnlyItsStore(loop, { load, store })
      ? { load, store }
      : [];
  });
}

/** Out of bounds, each pass loads 0 and the store is lost. A register would count on, so nothing else may see it. */
function feedsOnlyItsStore({ body }: Loop, { load, store }: Total): boolean {
  const fed = new Set<Value>([load.result]);
  const isFed = (value: Value): boolean => fed.has(value);
  for (const statement of body.statements) {
    if (statement.kind === 'op' && statement.args.some(isFed)) fed.add(statement.result);
    else if (statement !== store && reads(statement, isFed)) return false;
  }
  return !body.yields.some(isFed);
}

function reads(statement: Statement, isFed: (value: Value) => boolean): boolean {
  let found = false;
  forEachUse([statement], (value) => (found ||= isFed(value)));
  return found;
}

/** A loop that makes no pass touches no element. */
function* carry(loop: Loop, totals: readonly Total[], rewriter: Rewriter): Steps<Value[]> {
  const [test, exit] = loop.body.statements as [Statement, Break];
  rewriter.bind(loop.params, rewriter.values(loop.inits));
  yield* rewriter.statements([test]);
  const [isEmpty, untouched] = [rewriter.value(exit.condition), rewriter.values(exit.values)];
  const carried = totals.map(({ load }) => load.result);
  const isMoved = (one: Statement): boolean =>
    totals.some(({ load, store }) => one === load || one === store);
  const passes = yield* rewriter.nested(function* () {
    for (const { load } of totals) rewriter.bind([load.result], rewriter.instruction(load));
    const statements = loop.body.statements.filter((one) => !isMoved(one));
    const results = yield* rewriter.copy({
      ...loop,
      params: [...loop.params, ...carried],
      inits: [...loop.inits, ...carried],
      body: {
        statements: statements.with(1, { ...exit, values: [...exit.values, ...carried] }),
        yields: [...loop.body.yields, ...totals.map(({ store }) => store.args[1]!)],
      },
      results: [...loop.results, ...carried],
    });
    for (const [at, { store }] of totals.entries())
      rewriter.instruction(store, [rewriter.value(store.args[0]!), results[loop.results.length + at]!]);
    return results.slice(0, loop.results.length);
  });
  return rewriter.branch(rewriter.op('not', [isEmpty], exit.at), passes, untouched, loop.at);
}
