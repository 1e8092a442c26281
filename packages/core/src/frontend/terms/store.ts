import type { Value } from '../../ir/nodes.js';
import type { Cell } from './scopes.js';
import { UNDEFINED, type Term } from './terms.js';

interface Link<Self> {
  readonly previous: Self | undefined;
  readonly depth: number;
}

interface Fact extends Link<Fact> {
  readonly value: Value;
  readonly answer: boolean;
}

/** How the conditions on the way to some place came out, newest first. */
export type Facts = Fact | undefined;

interface Write extends Link<Write> {
  readonly cell: Cell;
  readonly term: Term;
  readonly replaced: Term | undefined;
  readonly facts: Facts;
}

/** The values of all cells on one path, as the chain of writes that led there. */
export type State = Write | undefined;

/** A write to it only carries a new fact. */
const NO_CELL: Cell = { name: '' };

function depthOf(link: Link<unknown> | undefined): number {
  return link?.depth ?? 0;
}

export function commonAncestor<L extends Link<L>>(a: L | undefined, b: L | undefined): L | undefined {
  while (a !== b) {
    if (depthOf(a) >= depthOf(b)) a = a!.previous;
    else b = b!.previous;
  }
  return a;
}

/** The last write to each cell since `ancestor`, in the order of their first writes. */
export function changesSince(ancestor: State, state: State): Map<Cell, Term> {
  return new Map(writesSince(ancestor, state).map(({ cell, term }) => [cell, term]));
}

function writesSince(ancestor: State, state: State): Write[] {
  const writes: Write[] = [];
  for (let write = state; write !== ancestor; write = write!.previous) {
    if (write!.cell !== NO_CELL) writes.push(write!);
  }
  return writes.toReversed();
}

/** Moving between two paths costs only as much as they differ, however many variables there are. */
export class Store {
  readonly #values = new Map<Cell, Term | undefined>();
  #state: State;

  get state(): State {
    return this.#state;
  }

  /** Gives nothing for a cell that this path has not created. */
  read(cell: Cell): Term | undefined {
    return this.#values.get(cell);
  }

  write(cell: Cell, term: Term, facts: Facts = this.#state?.facts): void {
    const previous = this.#state;
    this.#state = { cell, term, replaced: this.read(cell), previous, depth: depthOf(previous) + 1, facts };
    this.#values.set(cell, term);
  }

  /** Goes on from `state`, along the path on which a condition has this answer. */
  assume(state: State, value: Value, answer: boolean): void {
    this.restore(state);
    const previous = state?.facts;
    this.write(NO_CELL, UNDEFINED, { value, answer, previous, depth: depthOf(previous) + 1 });
  }

  restore(state: State): void {
    const ancestor = commonAncestor(this.#state, state);
    for (let write = this.#state; write !== ancestor; write = write!.previous) {
      this.#values.set(write!.cell, write!.replaced);
    }
    for (const { cell, term } of writesSince(ancestor, state)) this.#values.set(cell, term);
    this.#state = state;
  }
}
