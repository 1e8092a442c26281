import type { LanewiseError } from '@lanewise/core';
import type { Allocation } from '../memory/allocation.js';
import { Poison } from '../memory/poison.js';
import type { Operation } from '../operation.js';
import { replacesView } from '../scheduling/dependencies.js';
import { OVERWRITES, READS } from '../scheduling/task.js';
import type { GraphNode } from './graph.js';
import type { Recorded } from './executable.js';

/** Follows the poison of earlier failures through a graph, which may replace a value before it reads it. */
export class PoisonFlow {
  /** The first failure whose poison some path through the graph reads. */
  cause: LanewiseError | undefined = undefined;
  readonly #recorded: Recorded;
  /** What is left of the poison on this path. */
  #left = new Map<Allocation, Poison>();

  constructor(recorded: Recorded) {
    this.#recorded = recorded;
    this.#follow(recorded.nodes);
  }

  /** For after a run: cleans what every path has replaced. */
  commit(): void {
    for (const [allocation, poison] of this.#left) allocation.poison = poison;
  }

  #follow(nodes: readonly GraphNode[]): void {
    const { operations, switchedOff } = this.#recorded;
    for (const { id, bodies } of nodes) {
      if (switchedOff.has(id)) continue;
      const operation = operations[id]!;
      const { command } = operation;
      const isLoop = command?.kind === 'loop';
      if (isLoop) this.#follow(bodies[0]!);
      this.#apply(operation);
      const isCertain = isLoop ? !command.flag && command.maxPasses > 0 : bodies.length === 1;
      for (const body of isLoop ? bodies.slice(1) : bodies) {
        const before = this.#left;
        if (!isCertain) this.#left = new Map([...before].map(([key, poison]) => [key, Poison.copy(poison)]));
        this.#follow(body);
        this.#left = before;
      }
    }
  }

  #apply(operation: Operation): void {
    const { views, access } = operation;
    const replaced = views.filter(({ allocation, start, end }, i) => {
      const cause = (this.#left.get(allocation) ?? allocation.poison)?.causeWithin(start, end);
      if (!cause) return false;
      if (replacesView(operation, i)) return true;
      if (access[i]! & READS) this.cause ??= cause;
      return (access[i]! & OVERWRITES) !== 0;
    });
    for (const { allocation, start, end } of replaced) {
      if (!this.#left.has(allocation)) this.#left.set(allocation, Poison.copy(allocation.poison!));
      this.#left.get(allocation)!.clear(start, end);
    }
  }
}
