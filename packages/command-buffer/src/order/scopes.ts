import type { Step } from '../step.js';

interface Scope {
  /** What its next node must wait for. */
  fence: number | undefined;
  /** Together with `fence`, these end only when all of its nodes so far have. */
  open: number[];
}

/** Past this many, a barrier that leaves a scope stands for its open nodes from then on. That keeps the work linear. */
const MAX_OPEN = 128;

/** The order that barriers add within one body. */
export class Scopes {
  readonly #scopes = new Map<string, Scope>();

  /** Adds to `found` what the node must wait for. */
  enter(node: number, name: string, found: number[]): void {
    const { fence, open } = this.#named(name);
    if (fence !== undefined) found.push(fence);
    open.push(node);
  }

  /** `join` gives one node that ends after all of those that it is given, if there are any. */
  barrier(
    { from, to }: NonNullable<Step['between']>,
    join: (nodes: number[]) => number | undefined,
  ): number | undefined {
    const sources = from.map((name) => this.#named(name));
    const targets = new Set(to.map((name) => this.#named(name)));
    const fences = [...sources, ...targets].flatMap(({ fence }) => fence ?? []);
    const node = join([...fences, ...sources.flatMap(({ open }) => open)]);
    for (const source of sources) {
      if (targets.has(source)) source.open = [];
      else if (source.open.length > MAX_OPEN) source.open = [node!];
    }
    for (const target of targets) target.fence = node;
    return node;
  }

  #named(name: string): Scope {
    let scope = this.#scopes.get(name);
    if (!scope) this.#scopes.set(name, (scope = { fence: undefined, open: [] }));
    return scope;
  }
}
