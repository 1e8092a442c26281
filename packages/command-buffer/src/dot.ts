import { dotLabel } from '@lanewise/runtime/internal';
import type { CommandKind, CommandNode } from './types.js';

const SHAPES: Readonly<Record<CommandKind, string>> = {
  launch: 'box',
  copy: 'ellipse',
  fill: 'ellipse',
  alloc: 'ellipse',
  nest: 'folder',
  if: 'diamond',
  case: 'diamond',
  for: 'hexagon',
  while: 'hexagon',
  barrier: 'underline',
};

function statementOf({ id, kind, name, scope, enabled }: CommandNode): string {
  const label = dotLabel(`${id}: ${name}`, ...(scope === 'main' ? [] : [`scope ${scope}`]));
  return `n${id} [label=${label}, shape=${SHAPES[kind]}${enabled ? '' : ', style=dashed, fontcolor=gray'}];`;
}

/** `nodes` are in the order of their ids. Each body is a cluster, which a dotted line joins to its command. */
export function toDot(name: string, nodes: readonly CommandNode[]): string {
  const lines = ['digraph {', `  label=${dotLabel(name)};`, '  compound=true;'];
  const edges: string[] = [];
  const open: CommandNode['parent'][] = [undefined];
  const line = (text: string): void => void lines.push('  '.repeat(open.length) + text);
  const closeDownTo = (isWanted: (body: CommandNode['parent']) => boolean): void => {
    while (!isWanted(open.at(-1))) {
      open.pop();
      line('}');
    }
  };
  const parents = new Map(nodes.map(({ id, parent }) => [id, parent]));
  for (const node of nodes) {
    const { id, parent, dependencies } = node;
    if (open.includes(parent)) closeDownTo((body) => body === parent);
    else {
      closeDownTo((body) => body === parents.get(parent!.id));
      line(`subgraph cluster${id} {`);
      open.push(parent);
      line(`label=${dotLabel(parent!.body)};`);
      edges.push(`  n${parent!.id} -> n${id} [lhead=cluster${id}, style=dotted];`);
    }
    line(statementOf(node));
    for (const earlier of dependencies) edges.push(`  n${earlier} -> n${id};`);
  }
  closeDownTo((body) => body === undefined);
  return [...lines, ...edges, '}', ''].join('\n');
}
