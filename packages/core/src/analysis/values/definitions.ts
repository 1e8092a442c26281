import type { If, Loop, Operation, Statement, Value, Variable } from '../../ir/nodes.js';
import { blocksOf, forEachMerge, isControl } from '../../ir/walk.js';
import { isDue, type Steps } from '../../steps.js';

/** Finds the statement that defines a value. */
export type DefinitionOf = (value: Value) => Statement | undefined;

/** Where each variable of some code comes from. */
export class Definitions {
  /** At any depth, in program order, a parent before its children. */
  readonly statements: Statement[] = [];
  readonly #definitions = new Map<Value, Statement>();
  readonly #spans = new Map<Statement, { start: number; end: number }>();
  readonly #incoming = new Map<Value, readonly Value[]>();

  static *find(statements: readonly Statement[]): Steps<Definitions> {
    const definitions = new Definitions();
    yield* definitions.#visit(statements);
    return definitions;
  }

  /** A loop defines its parameters and its results. */
  readonly of: DefinitionOf = (value) => this.#definitions.get(value);

  operationOf(value: Value): Operation | undefined {
    const statement = this.#definitions.get(value);
    return statement?.kind === 'op' ? statement : undefined;
  }

  /** What a result of an `if` or a loop can be, or a parameter: its first value and its next. */
  incoming(value: Value): readonly Value[] | undefined {
    return this.#incoming.get(value);
  }

  /** The values that it is computed or chosen from. */
  sourcesOf(value: Value): readonly Value[] {
    const statement = this.#definitions.get(value);
    return this.#incoming.get(value) ?? (statement && 'args' in statement ? statement.args : []);
  }

  /** The loop of which it is a parameter. */
  loopOf(value: Value): Loop | undefined {
    const statement = this.#definitions.get(value);
    return statement?.kind === 'loop' && statement.params.includes(value as Variable) ? statement : undefined;
  }

  /** The statement's place in `statements`, and the place after the last one inside it. */
  spanOf(statement: Statement): { readonly start: number; readonly end: number } {
    return this.#spans.get(statement)!;
  }

  inOrder<S extends Statement>(statements: Iterable<S>): S[] {
    return [...statements].toSorted((a, b) => this.spanOf(a).start - this.spanOf(b).start);
  }

  /** Whether the value is there before the statement starts. */
  isBefore(value: Value, statement: Statement): boolean {
    const definition = this.#definitions.get(value);
    return !definition || this.spanOf(definition).start < this.spanOf(statement).start;
  }

  /** The values that `roots` come from, and those themselves, as far as `follows` lets the search go. */
  ancestry(roots: readonly Value[], follows: (value: Variable) => boolean): Set<Value> {
    const found = new Set(roots);
    // A set's iterator also reaches the members that are added on the way.
    for (const value of found) {
      if (value.kind === 'variable' && follows(value))
        for (const source of this.sourcesOf(value)) found.add(source);
    }
    return found;
  }

  /** Gives a test of whether anything in a value's `ancestry` is wanted. It remembers, so that a long chain is walked once. */
  searchFor(
    isWanted: (value: Value) => boolean,
    follows: (value: Variable) => boolean,
  ): (root: Value) => boolean {
    const known = new Map<Value, boolean>();
    return (root) => {
      const readers = new Map<Value, Value | undefined>([[root, undefined]]);
      for (const value of readers.keys()) {
        if (known.get(value) ?? isWanted(value)) {
          for (let step: Value | undefined = value; step; step = readers.get(step)) known.set(step, true);
          return true;
        }
        if (known.has(value) || value.kind === 'constant' || !follows(value)) continue;
        for (const source of this.sourcesOf(value)) if (!readers.has(source)) readers.set(source, value);
      }
      for (const value of readers.keys()) known.set(value, false);
      return false;
    };
  }

  *#visit(statements: readonly Statement[]): Steps {
    for (const statement of statements) {
      if (isDue()) yield;
      const span = { start: this.statements.push(statement) - 1, end: 0 };
      this.#spans.set(statement, span);
      if (isControl(statement)) {
        forEachMerge(statement, (merged, incoming) => {
          this.#definitions.set(merged, statement);
          this.#incoming.set(merged, incoming);
        });
        for (const block of blocksOf(statement)) yield* this.#visit(block.statements);
      } else if (statement.result) this.#definitions.set(statement.result, statement);
      span.end = this.statements.length;
    }
  }
}

/** Whether it is an `if` whose first arm nearly always runs, and whose second leads to the same with wide numbers. */
export function isGuard(definitionOf: DefinitionOf, statement: { readonly kind: string }): boolean {
  const test = statement.kind === 'if' ? definitionOf((statement as If).condition) : undefined;
  return test?.kind === 'op' && test.op === 'usually';
}
