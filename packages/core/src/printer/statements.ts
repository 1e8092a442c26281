import type { Block, Control, Leaf, Statement, Value, Variable } from '../ir/nodes.js';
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
  const printer = new StatementPrinter(dialect, depth);
  yield* printer.print(statements, []);
  return printer.lines;
}

class StatementPrinter<L extends Leaf> {
  readonly lines: string[] = [];
  readonly #dialect: Dialect<L>;
  #depth: number;

  constructor(dialect: Dialect<L>, depth: number) {
    this.#dialect = dialect;
    this.#depth = depth;
  }

  *print(statements: readonly Statement<L>[], loopResults: readonly Variable[]): Steps {
    for (const statement of statements) {
      if (isDue()) yield;
      if (isControl(statement)) yield* this.#control(statement, loopResults);
      else for (const line of this.#dialect.instruction(statement)) this.#line(line);
    }
  }

  *#control(statement: Control<L>, loopResults: readonly Variable[]): Steps {
    this.#declare(resultsOf(statement));
    if (statement.kind === 'loop') {
      this.#declare(statement.params, statement.inits);
      this.#line(`${this.#dialect.endlessLoop} {`);
      yield* this.#block(statement.body, statement.params, statement.results);
      return this.#line('}');
    }
    this.#line(`if (${this.#dialect.value(statement.condition)}) {`);
    if (statement.kind === 'if') {
      const { whenTrue, whenFalse, results } = statement;
      yield* this.#block(whenTrue, results, []);
      if (whenFalse.statements.length + results.length > 0) this.#line('} else {');
      yield* this.#block(whenFalse, results, []);
    } else {
      this.#depth++;
      this.#assign(loopResults, statement.values);
      this.#line('break;');
      this.#depth--;
    }
    this.#line('}');
  }

  /** `targets` take the block's yields. They change all at once, so where one feeds another they pass through temporaries. */
  *#block(
    { statements, yields }: Block<L>,
    targets: readonly Variable[],
    loopResults: readonly Variable[],
  ): Steps {
    this.#depth++;
    yield* this.print(statements, loopResults);
    const own = new Set<Value>(targets);
    if (yields.some((value, index) => own.has(value) && value !== targets[index])) {
      this.#declare(targets, yields, 'next_');
      for (const name of targets.map((target) => this.#dialect.value(target)))
        this.#line(`${name} = next_${name};`);
    } else this.#assign(targets, yields);
    this.#depth--;
  }

  #declare(variables: readonly Variable[], values?: readonly Value[], prefix = ''): void {
    const dialect = this.#dialect;
    variables.forEach((variable, index) => {
      const initial = values && dialect.value(values[index]!);
      this.#line(dialect.declare(prefix + dialect.value(variable), variable, initial));
    });
  }

  #assign(targets: readonly Variable[], values: readonly Value[]): void {
    targets.forEach((target, index) => {
      if (target !== values[index])
        this.#line(`${this.#dialect.value(target)} = ${this.#dialect.value(values[index]!)};`);
    });
  }

  #line(text: string): void {
    this.lines.push('  '.repeat(Math.min(this.#depth, MAX_INDENT)) + text);
  }
}
