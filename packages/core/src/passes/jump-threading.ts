import { needsWholeGroup } from '../analysis/barriers.js';
import type { Block, If, KernelIR, Statement, Value } from '../ir/nodes.js';
import { rewrite, type Rewriter } from '../ir/rewrite.js';
import { blocksOf } from '../ir/walk.js';
import { isDue, mapSteps, type Steps } from '../steps.js';

/** Each `if` of a chain may double the paths through it. */
const MAX_CHAIN = 5;

type Truths = ReadonlyMap<Value, boolean>;

/**
 * Moves an `if` into the arms of the one before it, when they settle its condition and no code is copied.
 * That undoes the flags that `a && b[i]` and early exits leave.
 */
export function* threadJumps(ir: KernelIR): Steps<KernelIR> {
  const chains = new Map<Statement, readonly If[]>();
  yield* findChains(ir.body, chains);
  if (chains.size === 0) return ir;

  const followers = new Set<Statement>([...chains.values()].flatMap((chain) => chain.slice(1)));
  return yield* rewrite(ir, function* (statement, rewriter) {
    if (statement.kind !== 'if') return undefined;
    const chain = chains.get(statement);
    if (chain) yield* emitChain(chain, new Map(), rewriter);
    return chain || followers.has(statement) ? rewriter.values(statement.results) : undefined;
  });
}

function* findChains({ statements }: Block, chains: Map<Statement, readonly If[]>): Steps {
  let chain: If[] = [];
  for (const statement of statements) {
    if (isDue()) yield;
    for (const block of blocksOf(statement)) yield* findChains(block, chains);
    if (statement.kind !== 'if') chain = [];
    else if (!canFollow(chain, statement)) chain = [statement];
    else {
      chain.push(statement);
      chains.set(chain[0]!, chain);
    }
  }
}

function canFollow(chain: readonly If[], next: If): boolean {
  const linked = chain.some(
    ({ condition, results }) => condition === next.condition || results.some((r) => r === next.condition),
  );
  if (!linked || chain.length === MAX_CHAIN) return false;
  const placed = new Set<Block>();
  const placesOnce = (rest: readonly If[], truths: Truths): boolean =>
    rest.length === 0 ||
    pathsThrough(rest[0]!, truths).every(({ arm, after }) => {
      if (placed.has(arm) && arm.statements.length > 0) return false;
      placed.add(arm);
      return placesOnce(rest.slice(1), after);
    });
  // A barrier or a subgroup operation must not come to stand under another condition.
  return placesOnce([...chain, next], new Map()) && !needsWholeGroup([next]);
}

function truthOf(value: Value, truths: Truths): boolean | undefined {
  return value.kind === 'constant' ? value.value !== 0 : truths.get(value);
}

/** The arms that may run, the true one first, and what is known after each. */
function pathsThrough(branch: If, truths: Truths): { arm: Block; after: Truths }[] {
  const settled = truthOf(branch.condition, truths);
  return (settled === undefined ? [true, false] : [settled]).map((truth) => {
    const arm = truth ? branch.whenTrue : branch.whenFalse;
    const after = new Map(truths).set(branch.condition, truth);
    branch.results.forEach((result, index) => {
      const yielded = result.type === 'bool' ? truthOf(arm.yields[index]!, after) : undefined;
      if (yielded !== undefined) after.set(result, yielded);
    });
    return { arm, after };
  });
}

/** Emits the chain as nested branches, and binds the results of all its members. */
function* emitChain(chain: readonly If[], truths: Truths, rewriter: Rewriter): Steps {
  const [first, ...rest] = chain;
  if (!first) return;
  const carried = chain.flatMap((member) => member.results);
  const follow = function* ({ arm, after }: { arm: Block; after: Truths }): Steps<Value[]> {
    rewriter.bind(first.results, yield* rewriter.inline(arm));
    yield* emitChain(rest, after, rewriter);
    return rewriter.values(carried);
  };
  const paths = pathsThrough(first, truths);
  if (paths.length === 1) {
    yield* follow(paths[0]!);
    return;
  }
  const condition = rewriter.value(first.condition);
  const [whenTrue, whenFalse] = yield* mapSteps(paths, (path) => rewriter.nested(() => follow(path)));
  rewriter.bind(carried, rewriter.branch(condition, whenTrue!, whenFalse!, first.at));
}
