import type { Block, Leaf, Statement, Value, Variable } from '../ir/nodes.js';
import { isControl, resultsOf } from '../ir/walk.js';
import { isDue, type Steps } from '../steps.js';

/** How a C-like language spells things. The control flow is printed here, once for all of them. */
export interface Dialect<L extends Leaf> {
  /** The head of a loop that only `break` ends, such as `for (;;)`. */
  readonly endlessLoop: string;
  /** A name or a literal. */
  value(value: Value): string;
  /** A whole statement that declares `name`, with the type of `like`, so that it can be assigned later. */
  declare(name: string, like: Variable, initial?: string): string;
  instruction(instruction: L): readonly string[];
}

/** Otherwise the text of a long chain of `else if` grows with the square of its length. */
const MAX_INDENT = 24;

/** Prints statements as lines, indented by `depth` levels. */
export function* printStatements<L extends Leaf>(
  dialect: Dialect<L>,
  statements: readonly Statement<L>[],
  depth = 0,
): Steps<string[]> {
  const lines: string[] = [];
  const line = (text: string): unknown => lines.push('  '.repeat(Math.min(depth, MAX_INDENT)) + text);

  function declare(variables: readonly Variable[], values?: readonly Value[], prefix = ''): void {
    variables.forEach((variable, index) =>
      line(
        dialect.declare(prefix + dialect.value(variable), variable, values && dialect.value(values[index]!)),
      ),
    );
  }

  function assign(targets: readonly Variable[], values: readonly Value[]): void {
    targets.forEach((target, index) => {
      if (target !== values[index]) line(`${dialect.value(target)} = ${dialect.value(values[index]!)};`);
    });
  }

  /** Parameters change all at once, so where one feeds another they pass through temporaries. */
  function advance(params: readonly Variable[], next: readonly Value[]): void {
    const own = new Set<Value>(params);
    if (!next.some((value, index) => own.has(value) && value !== params[index])) return assign(params, next);
    declare(params, next, 'next_');
    for (const name of params.map((param) => dialect.value(param))) line(`${name} = next_${name};`);
  }

  /** `targets` take the block's yields, and `exitTargets` the values of its `break`s. */
  function* nested(
    block: Block<L>,
    targets: readonly Variable[],
    exitTargets: readonly Variable[] = [],
  ): Steps {
    depth++;
    yield* print(block.statements, exitTargets);
    advance(targets, block.yields);
    depth--;
  }

  function* print(list: readonly Statement<L>[], exitTargets: readonly Variable[]): Steps {
    for (const statement of list) {
      if (isDue()) yield;
      if (!isControl(statement)) {
        for (const text of dialect.instruction(statement)) line(text);
        continue;
      }
      declare(resultsOf(statement));
      if (statement.kind === 'loop') {
        declare(statement.params, statement.inits);
        line(`${dialect.endlessLoop} {`);
        yield* nested(statement.body, statement.params, statement.results);
      } else if (statement.kind === 'if') {
        const { condition, whenTrue, whenFalse, results } = statement;
        line(`if (${dialect.value(condition)}) {`);
        yield* nested(whenTrue, results);
        if (whenFalse.statements.length + results.length > 0) line('} else {');
        yield* nested(whenFalse, results);
      } else {
        line(`if (${dialect.value(statement.condition)}) {`);
        depth++;
        assign(exitTargets, statement.values);
        line('break;');
        depth--;
      }
      line('}');
    }
  }

  yield* print(statements, []);
  return lines;
}
