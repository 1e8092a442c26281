import { isCollective } from '../analysis/subgroups.js';
import type { Block, If, KernelIR, Statement, Value } from '../ir/nodes.js';
import { isDue, type Steps } from '../steps.js';

/** Removes what no effect depends on, down to single results and parameters. Loops stay: they may not end. */
export function* removeDeadCode(ir: KernelIR): Steps<KernelIR> {
  return { ...ir, body: yield* sweep(yield* findLive(ir, false), ir.body) };
}

/** The same, but loads and subgroup operations stay, so that fault can still be found with them. */
export function* removeDeadArithmetic(ir: KernelIR): Steps<KernelIR> {
  return { ...ir, body: yield* sweep(yield* findLive(ir, true), ir.body) };
}

type Node = Value | Statement;

interface Graph {
  readonly live: Set<Node>;
  readonly needs: Map<Node, readonly Node[]>;
  readonly keepChecked: boolean;
}

/** A statement that stays keeps the `if` around it. A result's `if` stays for the result's own sake. */
function* noteNeeds(graph: Graph, statements: readonly Statement[], parent: If | undefined): Steps {
  const { live, needs, keepChecked } = graph;
  const keep = (statement: Statement, operands: readonly Value[]): void => {
    live.add(statement);
    needs.set(statement, parent ? [parent, ...operands] : operands);
  };
  for (const statement of statements) {
    if (isDue()) yield;
    if (statement.kind === 'if') {
      const { condition, whenTrue, whenFalse, results } = statement;
      needs.set(statement, parent ? [parent, condition] : [condition]);
      results.forEach((result, index) =>
        needs.set(result, [statement, whenTrue.yields[index]!, whenFalse.yields[index]!]),
      );
      yield* noteNeeds(graph, whenTrue.statements, statement);
      yield* noteNeeds(graph, whenFalse.statements, statement);
    } else if (statement.kind === 'loop') {
      const { params, inits, body, results } = statement;
      const exits = body.statements.filter((inner) => inner.kind === 'break');
      keep(
        statement,
        exits.map((exit) => exit.condition),
      );
      params.forEach((param, index) => needs.set(param, [inits[index]!, body.yields[index]!]));
      results.forEach((result, index) =>
        needs.set(
          result,
          exits.map((exit) => exit.values[index]!),
        ),
      );
      yield* noteNeeds(graph, body.statements, undefined);
    } else if (statement.kind !== 'break') {
      const isChecked = statement.kind === 'load' || isCollective(statement);
      if (!statement.result || statement.kind === 'atomic' || (keepChecked && isChecked)) {
        keep(statement, statement.args);
      } else {
        needs.set(statement.result, statement.args);
      }
    }
  }
}

function* findLive(ir: KernelIR, keepChecked: boolean): Steps<ReadonlySet<Node>> {
  const live = new Set<Node>();
  const needs = new Map<Node, readonly Node[]>();

  yield* noteNeeds({ live, needs, keepChecked }, ir.body.statements, undefined);
  // A set's iterator also reaches the members that are added on the way.
  for (const node of live) {
    for (const needed of needs.get(node) ?? []) live.add(needed);
    if (isDue()) yield;
  }
  return live;
}

/** `targets` take the block's yields, and `exitTargets` the values of its `break`s. */
function* sweep(
  live: ReadonlySet<Node>,
  old: Block,
  targets: readonly Value[] = [],
  exitTargets: readonly Value[] = [],
): Steps<Block> {
  /** The values that feed live `targets`. */
  function feeding<T extends Value>(values: readonly T[], targets: readonly Value[]): T[] {
    return values.filter((_, index) => live.has(targets[index]!));
  }

  const statements: Statement[] = [];
  for (const statement of old.statements) {
    if (isDue()) yield;
    if (statement.kind === 'break') {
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
    } else if (statement.kind === 'if') {
      if (!live.has(statement)) continue;
      const { whenTrue, whenFalse, results } = statement;
      statements.push({
        ...statement,
        whenTrue: yield* sweep(live, whenTrue, results),
        whenFalse: yield* sweep(live, whenFalse, results),
        results: feeding(results, results),
      });
    } else if (live.has(statement) || live.has(statement.result!)) {
      statements.push(statement);
    }
  }
  return { statements, yields: feeding(old.yields, targets) };
}
