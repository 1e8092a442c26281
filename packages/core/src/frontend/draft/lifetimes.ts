import type { Instruction, Value } from '../../ir/nodes.js';
import { isDue, type Steps } from '../../steps.js';
import type { Draft } from './draft.js';

/** Numbers a draft's statements in order, to tell which variables and jumps outlast a block. */
export class Lifetimes {
  readonly #lastUses = new Map<Value, number>();
  readonly #ends = new Map<Draft, number>();
  readonly #jumping = new Set<Draft>();
  #position = 0;
  #jumps = 0;

  static *find(draft: readonly Draft[]): Steps<Lifetimes> {
    const lifetimes = new Lifetimes();
    yield* lifetimes.#visitAll(draft);
    return lifetimes;
  }

  lastUse(variable: Value): number {
    return this.#lastUses.get(variable) ?? 0;
  }

  /** The position of the last thing inside a statement. */
  end(statement: Draft): number {
    return this.#ends.get(statement)!;
  }

  mayJump(statement: Draft): boolean {
    return this.#jumping.has(statement);
  }

  #use(values: readonly Value[]): void {
    this.#position++;
    for (const value of values) if (value.kind === 'variable') this.#lastUses.set(value, this.#position);
  }

  *#visitAll(statements: readonly Draft[]): Steps {
    for (const statement of statements) {
      if (isDue()) yield;
      const jumps = this.#jumps;
      if ('args' in statement) this.#use(statement.args);
      else yield* this.#visit(statement);
      this.#ends.set(statement, this.#position);
      if (this.#jumps > jumps) this.#jumping.add(statement);
    }
  }

  *#visit(statement: Exclude<Draft, Instruction>): Steps {
    if (statement.kind === 'branch') {
      this.#use([statement.condition]);
      for (const arm of statement.arms) yield* this.#visitAll(arm);
    } else if (statement.kind === 'dispatch') {
      this.#use(statement.cases.map(({ when }) => when));
      yield* this.#visitAll(statement.cases.map(({ exit }) => exit));
    } else if (statement.kind === 'repeat') {
      this.#use(statement.inits);
      yield* this.#visitAll(statement.body);
      this.#use(statement.next);
    } else if (statement.kind === 'exit') {
      yield* this.#visitAll(statement.prelude);
      this.#use(statement.assigns.map(([, value]) => value));
      if (statement.target) this.#jumps++;
    } else this.#use([]);
  }
}
