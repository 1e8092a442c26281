import { isMeeting } from '../analysis/barriers.js';
import { hasEffect } from '../ir/effects.js';
import type { Block, Instruction, KernelIR, Leaf, Statement, Value, Variable } from '../ir/nodes.js';
import { blocksOf, forEachMerge, isControl } from '../ir/walk.js';
import { isDue, type Steps } from '../steps.js';

export function* removeDeadCode(ir: KernelIR): Steps<KernelIR> {
  return { ...ir, body: yield* withoutDeadCode(ir.body, (leaf) => !hasEffect(leaf, 'removable')) };
}

/** Loads and subgroup operations stay, so that fault can still be found with them. */
export function* removeDeadArithmetic(ir: KernelIR): Steps<KernelIR> {
  const isKept = (leaf: Instruction): boolean =>
    isMeeting(leaf) || hasEffect(leaf, 'reads') || !hasEffect(leaf, 'removable');
  return { ...ir, body: yield* withoutDeadCode(ir.body, isKept) };
}

/**
 * Removes what neither the block's yields nor a kept instruction depends on, down to single results and parameters.
 * Loops stay: they may not end.
 */
export function* withoutDeadCode<L extends Leaf>(
  block: Block<L>,
  isKept: (leaf: L) => boolean,
): Steps<Block<L>> {
  const wanted = [...block.yields];
  const needs: (readonly Value[])[] = [];
  yield* noteNeeds({ wanted, needs, isKept }, block.statements);
  const live = new Uint8Array(needs.length);
  for (let value = wanted.pop(); value; value = wanted.pop()) {
    if (value.kind === 'constant' || live[value.id]) continue;
    live[value.id] = 1;
    wanted.push(...(needs[value.id] ?? []));
    if (isDue()) yield;
  }
  return { ...(yield* sweep({ live, isKept }, { ...block, yields: [] }, [])), yields: block.yields };
}

interface Graph<L> {
  readonly wanted: Value[];
  /** These two are by the ids of variables. */
  readonly needs: (readonly Value[])[];
  readonly live: Uint8Array;
  readonly isKept: (leaf: L) => boolean;
}

/** Tells whether any of the statements stays for its own sake. An `if` around it then stays too. */
function* noteNeeds<L extends Leaf>(
  graph: Omit<Graph<L>, 'live'>,
  statements: readonly Statement<L>[],
): Steps<boolean> {
  const { wanted, needs, isKept } = graph;
  let anyStays = false;
  for (const statement of statements) {
    if (isDue()) yield;
    if (!isControl(statement)) {
      const { args, result } = statement;
      if (result) needs[result.id] = args;
      if (!isKept(statement)) continue;
      wanted.push(...(result ? [result] : args));
    } else {
      const condition = statement.kind === 'loop' ? [] : [statement.condition];
      let stays = statement.kind !== 'if';
      forEachMerge(statement, ({ id }, incoming) => (needs[id] = [...condition, ...incoming]));
      for (const inner of blocksOf(statement)) if (yield* noteNeeds(graph, inner.statements)) stays = true;
      if (!stays) continue;
      wanted.push(...condition);
    }
    anyStays = true;
  }
  return anyStays;
}

/** `targets` take the block's yields, and `exitTargets` the values of its `break`s. */
function* sweep<L extends Leaf>(
  graph: Pick<Graph<L>, 'live' | 'isKept'>,
  old: Block<L>,
  targets: readonly Variable[],
  exitTargets: readonly Variable[] = [],
): Steps<Block<L>> {
  const { live, isKept } = graph;
  /** The values that feed live `targets`. */
  function feeding<T extends Value>(values: readonly T[], targets: readonly Variable[]): T[] {
    return values.filter((_, index) => live[targets[index]!.id]);
  }

  const statements: Statement<L>[] = [];
  for (const statement of old.statements) {
    if (isDue()) yield;
    if (!isControl(statement)) {
      if (statement.result ? live[statement.result.id] : isKept(statement)) statements.push(statement);
    } else if (statement.kind === 'break') {
      statements.push({ ...statement, values: feeding(statement.values, exitTargets) });
    } else if (statement.kind === 'loop') {
      const { params, inits, body, results } = statement;
      statements.push({
        ...statement,
        params: feeding(params, params),
        inits: feeding(inits, params),
        body: yield* sweep(graph, body, params, results),
        results: feeding(results, results),
      });
    } else {
      const whenTrue = yield* sweep(graph, statement.whenTrue, statement.results);
      const whenFalse = yield* sweep(graph, statement.whenFalse, statement.results);
      const results = feeding(statement.results, statement.results);
      if (results.length + whenTrue.statements.length + whenFalse.statements.length > 0)
        statements.push({ ...statement, whenTrue, whenFalse, results });
    }
  }
  return { statements, yields: feeding(old.yields, targets) };
}
