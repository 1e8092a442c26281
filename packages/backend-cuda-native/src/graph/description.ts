/** Writes a graph's nodes in the form that `GraphDescription` in `addon/batch.h` describes. */
import type { Handle } from '../addon.js';
import { StepWriter, type StepKind } from '../step-writer.js';

/** A step of the same family can take another's place in an executable graph. */
const FAMILIES: Partial<Record<StepKind, number>> = {
  launch: 1,
  copy: 2,
  set1: 3,
  set2: 3,
  set4: 3,
  if: 4,
  while: 5,
};

export class GraphDescription {
  /** Each step becomes a node in `body` that waits for `after`, and is then what `after` holds. */
  readonly steps = new StepWriter((kind) => this.#addNode(kind));
  /** 0 is the graph itself. The bodies of conditional nodes follow in the order of those. */
  body = 0;
  after: readonly number[] = [];
  /** Those that may be unloaded before the graph is destroyed. */
  readonly modules = new Set<Handle>();
  readonly #layout: number[] = [];
  #nodes = 0;
  #bodies = 1;
  #conditions = 0;
  #newConditions = 0;
  #setConditions = 0;

  get encoded(): [layout: Uint32Array, steps: Uint32Array, words: number, modules: Handle[]] {
    return [Uint32Array.from(this.#layout), ...this.steps.encoded, [...this.modules]];
  }

  /** A condition for one conditional node of the current body. */
  createCondition(): number {
    this.#newConditions++;
    return this.#conditions++;
  }

  /** Says that the next launch's first `count` parameters are conditions. */
  willSet(count: number): void {
    this.#setConditions = count;
  }

  /** Adds a conditional node, and calls `fill` to add at least one node to its body. */
  conditional(kind: 'if' | 'while', condition: number, fill: () => void): void {
    this.steps.graphNode(kind, condition);
    const { body, after } = this;
    this.body = this.#bodies++;
    this.after = [];
    fill();
    this.body = body;
    this.after = after;
  }

  /** Leaves at most one node in `after`. */
  join(): void {
    if (this.after.length > 1) this.steps.graphNode('join', 0);
  }

  #addNode(kind: StepKind): void {
    const [layout, after] = [this.#layout, this.after];
    layout.push(FAMILIES[kind] ?? 0, this.body, this.#newConditions, this.#setConditions, after.length);
    for (const earlier of after) layout.push(earlier);
    this.#newConditions = this.#setConditions = 0;
    this.after = [this.#nodes++];
  }
}
