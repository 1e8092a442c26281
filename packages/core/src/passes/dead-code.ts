import { isMeeting } from '../analysis/barriers.js';
import { hasEffect } from '../ir/effects.js';
import type { Block, Instruction, KernelIR, Leaf, Statement, Value } from '../ir/nodes.js';
import { blocksOf, exitsOf, forEachMerge, isControl } from '../ir/walk.js';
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
  const graph: Graph<L> = { live: new Set(block.yields), needs: new Map(), isKept };
  const { live, needs } = graph;
  yield* noteNeeds(graph, block.statements);
  // A set's iterator also reaches the members that are added on the way.
  for (const node of live) {
    for (const needed of needs.get(node) ?? []) live.add(needed);
    if (isDue()) yield;
  }
  return yield* sweep(live, block, block.yields);
}

type Node = Value | Statement<Leaf>;

interface Graph<L> {
  readonly live: Set<Node>;
  readonly needs: Map<Node, readonly Node[]>;
  readonly isKept: (leaf: L) => boolean;
}

/** A statement that stays keeps its `parent`. A result's `if` stays for the result's own sake. */
function* noteNeeds<L extends Leaf>(
  graph: Graph<L>,
  statements: readonly Statement<L>[],
  parent?: Node,
): Steps {
  const { live, needs, isKept } = graph;
  const note = (statement: Statement<L>, operands: readonly Value[]): void => {
    if (statement.kind !== 'if') live.add(statement);
    needs.set(statement, parent ? [parent, ...operands] : operands);
  };
  for (const statement of statements) {
    if (isDue()) yield;
    if (!isControl(statement)) {
      if (isKept(statement)) note(statement, statement.args);
      else needs.set(statement.result!, statement.args);
    } else if (statement.kind !== 'break') {
      const deciders = statement.kind === 'if' ? [statement] : exitsOf(statement);
      note(
        statement,
        deciders.map(({ condition }) => condition),
      );
      forEachMerge(statement, (merged, incoming) => needs.set(merged, [statement, ...incoming]));
      for (const inner of blocksOf(statement)) yield* noteNeeds(graph, inner.statements, statement);
    }
  }
}

/** `targets` take the block's yields, and `exitTargets` the values of its `break`s. */
function* sweep<L extends Leaf>(
  live: ReadonlySet<Node>,
  old: Block<L>,
  targets: readonly Value[],
  exitTargets: readonly Value[] = [],
): Steps<Block<L>> {
  /** The values that feed live `targets`. */
  function feeding<T extends Value>(values: readonly T[], targets: readonly Value[]): T[] {
    return values.filter((_, index) => live.has(targets[index]!));
  }

  const statements: Statement<L>[] = [];
  for (const statement of old.statements) {
    if (isDue()) yield;
    if (!isControl(statement)) {
      if (live.has(statement) || live.has(statement.result!)) statements.push(statement);
    } else if (statement.kind === 'break') {
      statements.push({ ...statement, values: feeding(statement.values, exitTargets) });
    } else if (statement.kind === 'loop') {
      const { params, inits, body, results } = statement;
      statements.push({
        ...statement,
        params: feeding(params, params),
        inits: feeding(inits, params),
        body: yield* sweep(live, body, params, results),
        results: feeding(results, results),
      });
    } else if (live.has(statement)) {
      const { whenTrue, whenFalse, results } = statement;
      statements.push({
        ...statement,
        whenTrue: yield* sweep(live, whenTrue, results),
        whenFalse: yield* sweep(live, whenFalse, results),
        results: feeding(results, results),
      });
    }
  }
  return { statements, yields: feeding(old.yields, targets) };
}
