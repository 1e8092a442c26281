import type { LanewiseError } from '@lanewise/core';
import type { Allocation } from '../memory/allocation.js';
import { Poison } from '../memory/poison.js';
import type { Operation } from '../operation.js';
import { replacesView } from '../scheduling/dependencies.js';
import { OVERWRITES, READS } from '../scheduling/task.js';
import type { GraphNode } from './graph.js';
import type { Recorded } from './executable.js';

type Layer = Map<Allocation, Poison>;

/** Follows the poison of earlier failures through a graph, which may replace a value before it reads it. */
export class PoisonFlow {
  /** The first failure whose poison some path through the graph reads. */
  cause: LanewiseError | undefined = undefined;
  readonly #recorded: Recorded;
  /** What the path has left of the poison: a layer for the graph, and one for each open body that may not run. */
  readonly #layers: Layer[] = [new Map()];

  constructor(recorded: Recorded) {
    this.#recorded = recorded;
    this.#follow(recorded.nodes);
  }

  /** For after a run: cleans what every path has replaced. */
  commit(): void {
    for (const [allocation, poison] of this.#layers[0]!) allocation.poison = poison;
  }

  #follow(nodes: readonly GraphNode[]): void {
    const { operations, switchedOff } = this.#recorded;
    for (const { id, bodies } of nodes) {
      if (switchedOff.has(id)) continue;
      const operation = operations[id]!;
      const { command } = operation;
      if (command?.kind === 'loop') this.#follow(bodies[0]!);
      this.#apply(operation);
      if (command?.kind !== 'loop') this.#followOneOf(bodies);
      else this.#followOneOf(!command.flag && command.maxPasses > 0 ? [bodies[1]!] : [bodies[1]!, []]);
    }
  }

  #followOneOf(bodies: GraphNode['bodies']): void {
    const outcomes = bodies.map((body) => {
      this.#layers.push(new Map());
      this.#follow(body);
      return this.#layers.pop()!;
    });
    for (const allocation of outcomes[0]?.keys() ?? []) {
      if (!outcomes.every((layer) => layer.has(allocation))) continue;
      const left = outcomes.map((layer) => layer.get(allocation)!);
      this.#layers.at(-1)!.set(allocation, Poison.union(left[0]!, ...left.slice(1)));
    }
  }

  #apply(operation: Operation): void {
    const { views, access } = operation;
    const replaced = views.filter(({ allocation, start, end }, i) => {
      const cause = this.#poisonOf(allocation)?.causeWithin(start, end);
      if (!cause) return false;
      if (replacesView(operation, i)) return true;
      if (access[i]! & READS) this.cause ??= cause;
      return (access[i]! & OVERWRITES) !== 0;
    });
    const layer = this.#layers.at(-1)!;
    for (const { allocation, start, end } of replaced) {
      if (!layer.has(allocation)) layer.set(allocation, Poison.union(this.#poisonOf(allocation)!));
      layer.get(allocation)!.clear(start, end);
    }
  }

  #poisonOf(allocation: Allocation): Poison | undefined {
    return this.#layers.findLast((layer) => layer.has(allocation))?.get(allocation) ?? allocation.poison;
  }
}
