import type { Block, Control, Leaf, Statement, Value, Variable } from '../ir/nodes.js';
import { isControl, resultsOf } from '../ir/walk.js';
import { isDue, type Steps } from '../steps.js';

/** One variable of the target language. */
export interface Register {
  readonly name: string;
  readonly type: string;
}

/** How a C-like language spells things. The control flow is printed here, once for all of them. */
export interface Dialect<L extends Leaf> {
  /** The head of a loop that only `break` ends, such as `for (;;)`. */
  readonly endlessLoop: string;
  /** Usually one; a vector wider than the machine's takes several. */
  registers(variable: Variable): readonly Register[];
  /** An expression for each register of `target`. */
  read(value: Value, target: Variable): readonly string[];
  condition(value: Value): string;
  /** A whole statement that declares a variable which can be assigned later. */
  declare(register: Register, initial?: string): string;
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
    const dialect = this.#dialect;
    this.#declare(resultsOf(statement));
    if (statement.kind === 'loop') {
      const { params, inits, body, results } = statement;
      for (const [register, text] of this.#pairs(params, inits)) this.#line(dialect.declare(register, text));
      this.#line(`${dialect.endlessLoop} {`);
      yield* this.#block(body, params, results);
      return this.#line('}');
    }
    this.#line(`if (${dialect.condition(statement.condition)}) {`);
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

  *#block(block: Block<L>, targets: readonly Variable[], loopResults: readonly Variable[]): Steps {
    this.#depth++;
    yield* this.print(block.statements, loopResults);
    this.#advance(targets, block.yields);
    this.#depth--;
  }

  /** Parameters change all at once, so where one feeds another they pass through temporaries. */
  #advance(params: readonly Variable[], next: readonly Value[]): void {
    const own = new Set<Value>(params);
    if (!next.some((value, index) => own.has(value) && value !== params[index])) {
      this.#assign(params, next);
      return;
    }
    const pairs = this.#pairs(params, next);
    for (const [{ name, type }, text] of pairs) {
      this.#line(this.#dialect.declare({ name: `next_${name}`, type }, text));
    }
    for (const [{ name }] of pairs) this.#line(`${name} = next_${name};`);
  }

  #declare(variables: readonly Variable[]): void {
    for (const register of variables.flatMap((variable) => this.#dialect.registers(variable))) {
      this.#line(this.#dialect.declare(register));
    }
  }

  #assign(targets: readonly Variable[], values: readonly Value[]): void {
    for (const [{ name }, text] of this.#pairs(targets, values)) {
      if (name !== text) this.#line(`${name} = ${text};`);
    }
  }

  #pairs(targets: readonly Variable[], values: readonly Value[]): [Register, string][] {
    return targets.flatMap((target, index) => {
      const texts = this.#dialect.read(values[index]!, target);
      return this.#dialect
        .registers(target)
        .map((register, part): [Register, string] => [register, texts[part]!]);
    });
  }

  #line(text: string): void {
    this.lines.push('  '.repeat(Math.min(this.#depth, MAX_INDENT)) + text);
  }
}
