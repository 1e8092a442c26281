import type { GraphNode } from '@lanewise/runtime';
import type { Order } from './order/order.js';
import { bodyName, type Step } from './step.js';
import type { CommandBarrier, CommandNode } from './types.js';

export function listNodes(steps: readonly Step[], order: Order, off: ReadonlySet<number>): CommandNode[] {
  const listed: CommandNode[] = [];
  const visit = (nodes: readonly GraphNode[], parent: CommandNode['parent']): void => {
    for (const { id, after, bodies } of nodes) {
      const step = steps[id]!;
      const { kind, operation, scope } = step;
      listed.push({
        id,
        kind,
        name: operation.name,
        scope,
        enabled: !off.has(id),
        dependencies: [...after],
        parent,
      });
      (kind === 'if' ? bodies.toReversed() : bodies).forEach((body, i) =>
        visit(body, { id, body: bodyName(step, i) }),
      );
    }
  };
  visit(order.nodes, undefined);
  return listed;
}

export function listBarriers(steps: readonly Step[], { barriers }: Order): CommandBarrier[] {
  return Array.from(barriers, ([id, node]) => {
    const { from, to } = steps[id]!.between!;
    return { id, from: [...from], to: [...to], node };
  });
}
