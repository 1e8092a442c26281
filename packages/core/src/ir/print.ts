import { finish, isDue, type Steps } from '../steps.js';
import type {
  ArrayInfo,
  Block,
  Instruction,
  KernelIR,
  Statement,
  TableArray,
  Value,
  Variable,
} from './nodes.js';
import { numberText } from './values.js';

/**
 * The IR as text. Two kernels print alike exactly when they differ only in source positions and variable
 * ids, so the text also serves as a cache key.
 */
export function printIR(ir: KernelIR): string {
  return `${finish(linesOfIR(ir, ({ values }) => values.map(numberText).join(', '))).join('\n')}\n`;
}

/** The lines of that text, with `contentsOf` a table in place of its elements. */
export function* linesOfIR(ir: KernelIR, contentsOf: (table: TableArray) => string): Steps<string[]> {
  const printer = new Printer();
  printer.lines.push(`kernel ${JSON.stringify(ir.name)} workgroup(${ir.workgroup.join(', ')}) {`);
  for (const [index, { name, element }] of ir.scalars.entries())
    printer.lines.push(`  $${index} ${JSON.stringify(name)}: ${element}`);
  for (const [index, array] of ir.arrays.entries()) {
    printer.lines.push(`  @${index} ${JSON.stringify(array.name)}: ${arrayType(array, contentsOf)}`);
    if (array.space === 'table') yield;
  }
  yield* printer.block(ir.body, '  ', 'yield');
  printer.lines.push('}');
  return printer.lines;
}

function arrayType(array: ArrayInfo, contentsOf: (table: TableArray) => string): string {
  switch (array.space) {
    case 'buffer':
      return `${array.access} ${array.element}[] memory(@${array.memory})`;
    case 'shared':
    case 'local':
      return `${array.space} ${array.element}[${array.length}]`;
    case 'table':
      return `table ${array.element} [${contentsOf(array)}]`;
  }
}

class Printer {
  readonly lines: string[] = [];
  readonly #numbers = new Map<Variable, number>();

  *block(block: Block, indent: string, ending: string): Steps {
    for (const statement of block.statements) {
      yield* this.#statement(statement, indent);
      if (isDue()) yield;
    }
    if (block.yields.length > 0) this.lines.push(`${indent}${ending} ${this.#values(block.yields)}`);
  }

  *#statement(statement: Statement, indent: string): Steps {
    const inner = `${indent}  `;
    switch (statement.kind) {
      case 'if': {
        const { results, condition, whenTrue, whenFalse } = statement;
        this.lines.push(`${indent}${this.#assign(results)}if ${this.#value(condition)} {`);
        yield* this.block(whenTrue, inner, 'yield');
        if (whenFalse.statements.length + whenFalse.yields.length > 0) {
          this.lines.push(`${indent}} else {`);
          yield* this.block(whenFalse, inner, 'yield');
        }
        this.lines.push(`${indent}}`);
        return;
      }
      case 'loop': {
        const results = this.#assign(statement.results);
        const params = statement.params.map(
          (param, index) => `${this.#typed(param)} = ${this.#value(statement.inits[index]!)}`,
        );
        this.lines.push(`${indent}${results}loop (${params.join(', ')}) {`);
        yield* this.block(statement.body, inner, 'next');
        this.lines.push(`${indent}}`);
        return;
      }
      case 'break': {
        const values = statement.values.length > 0 ? ` with ${this.#values(statement.values)}` : '';
        this.lines.push(`${indent}break if ${this.#value(statement.condition)}${values}`);
        return;
      }
      default: {
        const result = this.#assign(statement.result ? [statement.result] : []);
        this.lines.push(`${indent}${result}${this.#instruction(statement)}`);
      }
    }
  }

  #instruction(instruction: Instruction): string {
    const args = instruction.args.map((arg) => this.#value(arg));
    switch (instruction.kind) {
      case 'op':
        return `${instruction.op} ${args.join(', ')}`;
      case 'builtin':
        return `${instruction.name}.${'xyz'[instruction.axis]}`;
      case 'scalar':
        return `scalar $${instruction.index}`;
      case 'length':
      case 'clear':
        return `${instruction.kind} @${instruction.array}`;
      case 'load':
      case 'store':
      case 'atomic': {
        const name = instruction.kind === 'atomic' ? `atomic.${instruction.op}` : instruction.kind;
        return [`${name} @${instruction.array}[${args[0]}]`, ...args.slice(1)].join(', ');
      }
      case 'barrier':
        return 'barrier';
      case 'fail':
        return `fail ${instruction.site}`;
      case 'subgroup':
        return `subgroup.${instruction.op} ${args.join(', ')}`.trimEnd();
      case 'log': {
        const parts = instruction.parts.map((part) =>
          typeof part === 'string' ? JSON.stringify(part) : args.splice(0, part ?? 1).join(':'),
        );
        return `print(${parts.join(', ')})`;
      }
    }
  }

  #assign(results: readonly Variable[]): string {
    return results.length > 0 ? `${results.map((result) => this.#typed(result)).join(', ')} = ` : '';
  }

  #typed(variable: Variable): string {
    return `${this.#value(variable)}: ${variable.type}`;
  }

  #values(values: readonly Value[]): string {
    return values.map((value) => this.#value(value)).join(', ');
  }

  #value(value: Value): string {
    if (value.kind === 'variable') {
      if (!this.#numbers.has(value)) this.#numbers.set(value, this.#numbers.size);
      return `%${this.#numbers.get(value)}`;
    }
    if (value.type === 'bool') return value.value ? 'true' : 'false';
    return value.type === 'i32' ? String(value.value) : `${value.type}(${numberText(value.value)})`;
  }
}
