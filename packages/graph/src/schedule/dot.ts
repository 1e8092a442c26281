import { dotLabel } from '@lanewise/runtime/internal';
import { describeTensor } from '../tensor/operation.js';
import type { Schedule } from './schedule.js';

/** A node for each buffer. Outputs have a double border, and what the host computes is dashed. */
export function toDot(schedule: Schedule): string {
  const { leaves, steps, outputs } = schedule;
  const ids = new Map(
    [...leaves, ...steps.map(({ output }) => output)].map((tensor, id) => [tensor, `n${id}`]),
  );
  const places = new Map(outputs.map((tensor, place) => [tensor, place]));
  const lines = leaves.map(
    (leaf) => `${ids.get(leaf)} [label=${dotLabel(leaf.operation.name, describeTensor(leaf))}];`,
  );
  for (const { name, output, inputs, host } of steps) {
    const notes = [
      ...(host ? ['on the host'] : []),
      ...(places.has(output) ? [`output ${places.get(output)}`] : []),
    ];
    const looks = `${host ? ', style=dashed' : ''}${places.has(output) ? ', peripheries=2' : ''}`;
    lines.push(
      `${ids.get(output)} [label=${dotLabel(name, describeTensor(output), ...notes)}, shape=box${looks}];`,
    );
    for (const input of new Set(inputs.map((tensor) => schedule.ownerOf(tensor))))
      lines.push(`${ids.get(input)} -> ${ids.get(output)};`);
  }
  return `digraph {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
}
