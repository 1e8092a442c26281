import type { Cell, Term } from './terms.js';

interface Write {
  readonly cell: Cell;
  readonly term: Term;
  readonly replaced: Term | undefined;
  readonly previous: State;
  readonly depth: number;
}

/** The values of all cells on one path, as the chain of writes that led there. */
export type State = Write | undefined;

function depthOf(state: State): number {
  return state?.depth ?? 0;
}

export function commonAncestor(a: State, b: State): State {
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
  for (let write = state; write !== ancestor; write = write!.previous) writes.push(write!);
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

  write(cell: Cell, term: Term): void {
    const previous = this.#state;
    this.#state = { cell, term, replaced: this.read(cell), previous, depth: depthOf(previous) + 1 };
    this.#values.set(cell, term);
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
