/** Keeps `c[i] += a[k] * b[k]` in a register for the length of its loop. */
import {
  Definitions,
  ELEMENTS,
  forEachStatement,
  forEachUse,
  hasEffect,
  memoryOf,
  someStatement,
  termsKey,
  type KernelIR,
  type Load,
  type Loop,
  type Statement,
  type Store,
  type Value,
} from '@lanewise/core/compiler';
import { rewrite, tidy, type Rewriter, type Steps } from '@lanewise/core/stepwise';
import { indexForm } from '../lowering/index-forms.js';
import { countedLoops, type CountedLoop } from '../lowering/counted-loops.js';

/** As many as fit in registers. */
const MAX_TOTALS = 16;

/** An element that each pass of a loop loads and then stores, and that nothing else in the loop can touch. */
interface Total {
  readonly load: Load;
  readonly store: Store;
}

export function* keepRunningTotals(ir: KernelIR): Steps<KernelIR> {
  if (!someStatement(ir.body.statements, ({ kind }) => kind === 'loop')) return ir;
  const definitions = yield* Definitions.find(ir.body.statements);
  const plans = new Map<Statement, [CountedLoop, Total[]]>();
  for (const [loop, counted] of countedLoops(definitions)) {
    const totals = totalsIn(ir, definitions, loop, counted.rest);
    if (totals.length > 0) plans.set(loop, [counted, totals]);
  }
  if (plans.size === 0) return ir;
  return yield* tidy(
    yield* rewrite(ir, (loop, rewriter) =>
      loop.kind === 'loop' && plans.has(loop) ? carry(loop, ...plans.get(loop)!, rewriter) : undefined,
    ),
  );
}

function totalsIn(ir: KernelIR, definitions: Definitions, loop: Loop, pass: readonly Statement[]): Total[] {
  if (
    !pass.some(({ kind }) => kind === 'store') ||
    someStatement(pass, (one) => hasEffect(one, 'synchronises'))
  )
    return [];
  const accesses = new Map<number, Extract<Statement, { array: number }>[]>();
  forEachStatement(pass, (one) => {
    if (!('array' in one)) return;
    const memory = memoryOf(ir, one.array);
    (accesses.get(memory) ?? accesses.set(memory, []).get(memory)!).push(one);
  });
  return [...accesses.values()].flatMap((all) => {
    const [{ array }] = all as [Load];
    const isFixed = (one: (typeof all)[number]): boolean =>
      hasEffect(one, 'indexes') &&
      one.array === array &&
      pass.includes(one) &&
      definitions.isBefore(one.args[0]!, loop);
    if (all.length > 2 * MAX_TOTALS || ELEMENTS[ir.arrays[array]!.element].bytes < 4 || !all.every(isFixed))
      return [];
    // Elements are surely apart if their indices differ by a constant.
    const forms = all.map(({ args }) => indexForm(definitions, args[0]!));
    if (new Set(forms.map(termsKey)).size > 1) return [];
    return all.flatMap((load, at) => {
      const [first, store, other] = all.filter(
        (_, one) => (forms[one]!.offset | 0) === (forms[at]!.offset | 0),
      );
      const isTotal = load === first && load.kind === 'load' && store?.kind === 'store' && !other;
      return isTotal && feedsOnlyItsStore(loop, { load, store }) ? { load, store } : [];
    });
  });
}

/** Out of bounds, each pass loads 0 and the store is lost. A register would count on, so nothing else may see it. */
function feedsOnlyItsStore({ body }: Loop, { load, store }: Total): boolean {
  const fed = new Set<Value>([load.result]);
  const isFed = (value: Value): boolean => fed.has(value);
  let isSeen = false;
  for (const statement of body.statements) {
    if (statement.kind === 'op' && statement.args.some(isFed)) fed.add(statement.result);
    else if (statement !== store) forEachUse([statement], (value) => (isSeen ||= isFed(value)));
  }
  return !isSeen && !body.yields.some(isFed);
}

/** A loop that makes no pass touches no element. */
function* carry(
  loop: Loop,
  { test, exit, rest }: CountedLoop,
  totals: readonly Total[],
  rewriter: Rewriter,
): Steps<Value[]> {
  rewriter.bind(loop.params, rewriter.values(loop.inits));
  yield* rewriter.statements([test]);
  const isEmpty = rewriter.value(exit.condition);
  const untouched = rewriter.values(exit.values);
  const carried = totals.map(({ load }) => load.result);
  const stays = (one: Statement): boolean => totals.every(({ load, store }) => one !== load && one !== store);
  const passes = yield* rewriter.nested(function* () {
    for (const { load } of totals) rewriter.bind([load.result], rewriter.instruction(load));
    const results = yield* rewriter.copy({
      ...loop,
      params: [...loop.params, ...carried],
      inits: [...loop.inits, ...carried],
      body: {
        statements: [test, { ...exit, values: [...exit.values, ...carried] }, ...rest.filter(stays)],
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
