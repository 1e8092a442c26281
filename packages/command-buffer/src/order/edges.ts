/** The search for implied edges may follow this many edges, and so many more for each that it is offered. */
const FIRST_CREDIT = 2 ** 22;
const CREDIT_PER_EDGE = 32;
const NONE: readonly number[] = [];

/** Drops the edges that others imply. When the search runs out of credit one may stay, which changes no result. */
export class Edges {
  /** With the implied ones, which are short cuts for the search. */
  readonly #offered: (readonly number[])[];
  readonly #isAwaited: Uint8Array;
  /** The last node on whose behalf each node was reached, and was looked for. Nodes count from 1 here. */
  readonly #reached: Int32Array;
  readonly #sought: Int32Array;
  #credit = FIRST_CREDIT;

  constructor(nodes: number) {
    this.#offered = Array<readonly number[]>(nodes).fill(NONE);
    this.#isAwaited = new Uint8Array(nodes);
    this.#reached = new Int32Array(nodes);
    this.#sought = new Int32Array(nodes);
  }

  /** Gives those of `found` that `node` must wait for, in order. `found` may hold repeats and `node` itself. */
  connect(node: number, found: readonly number[]): readonly number[] {
    const [reached, stamp] = [this.#reached, node + 1];
    const offered: number[] = [];
    for (const earlier of found) {
      if (earlier === node || reached[earlier] === stamp) continue;
      reached[earlier] = stamp;
      offered.push(earlier);
    }
    this.#offered[node] = offered;
    this.#credit += CREDIT_PER_EDGE * offered.length;
    const needed =
      offered.length > 1
        ? this.#notImplied(
            offered.sort((a, b) => a - b),
            stamp,
          )
        : offered;
    for (const earlier of needed) this.#isAwaited[earlier] = 1;
    return needed;
  }

  #notImplied(offered: readonly number[], stamp: number): readonly number[] {
    const [reached, sought] = [this.#reached, this.#sought];
    const doubtful = offered.filter((earlier, i) => i < offered.length - 1 && this.#isAwaited[earlier]);
    for (const earlier of doubtful) sought[earlier] = stamp;
    let left = doubtful.length;
    const frontier = offered.toReversed();
    for (let at = 0; at < frontier.length && left > 0 && this.#credit > 0; at++) {
      const further = this.#offered[frontier[at]!]!;
      this.#credit -= further.length + 1;
      for (const earlier of further) {
        if (sought[earlier] === stamp) {
          sought[earlier] = -stamp;
          left--;
        }
        if (earlier <= doubtful[0]! || reached[earlier] === stamp) continue;
        reached[earlier] = stamp;
        frontier.push(earlier);
      }
    }
    return left === doubtful.length ? offered : offered.filter((earlier) => sought[earlier] !== -stamp);
  }
}
