/** Turns a list of steps into a graph. */
import type { GraphNode } from '@lanewise/runtime';
import { WRITES, type View } from '@lanewise/runtime/internal';
import { lengthOf, type Step } from '../step.js';
import { Edges } from './edges.js';
import { Hazards } from './hazards.js';
import { Scopes } from './scopes.js';

export interface Order {
  readonly nodes: readonly GraphNode[];
  /** For each barrier's id, the node that stands for it. */
  readonly barriers: ReadonlyMap<number, number | undefined>;
}

/** The views that a body uses, and whether it may write each. */
type Uses = Map<View, boolean>;

const NO_BODIES: GraphNode['bodies'] = [];

export function orderOf(steps: readonly Step[]): Order {
  const edges = new Edges(steps.length);
  const barriers = new Map<number, number | undefined>();

  function orderBody(start: number, end: number, uses: Uses | undefined): GraphNode[] {
    const nodes: GraphNode[] = [];
    const hazards = new Hazards();
    const scopes = new Scopes();
    const use = (id: number, view: View, writes: boolean, found: number[]): void => {
      hazards.use(id, view, writes, found);
      if (uses && !uses.get(view)) uses.set(view, writes);
    };
    for (let id = start; id < end; id += lengthOf(steps[id]!)) {
      const step = steps[id]!;
      if (step.between) {
        const node = scopes.barrier(step.between, (earlier) => {
          const after = edges.connect(id, earlier);
          if (after.length < 2) return after[0];
          nodes.push({ id, after, bodies: NO_BODIES });
          return id;
        });
        barriers.set(id, node);
        continue;
      }
      const found: number[] = [];
      const { views, access } = step.operation;
      for (let i = 0; i < views.length; i++) use(id, views[i]!, (access[i]! & WRITES) !== 0, found);
      let bodies = NO_BODIES;
      if (step.bodies.length > 0) {
        const inner: Uses = new Map();
        let next = id + 1;
        bodies = step.bodies.map((length) => orderBody(next, (next += length), inner));
        // To a backend an `if` is a case, whose branch 0 is the else.
        if (step.kind === 'if') bodies = bodies.toReversed();
        for (const [view, writes] of inner) use(id, view, writes, found);
      }
      scopes.enter(id, step.scope, found);
      nodes.push({ id, after: edges.connect(id, found), bodies });
    }
    return nodes;
  }

  return { nodes: orderBody(0, steps.length, undefined), barriers };
}
