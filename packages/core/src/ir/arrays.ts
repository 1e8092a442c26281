import type { ArrayInfo, KernelIR } from './nodes.js';
import { forEachStatement } from './walk.js';

/** A buffer has none until the launch. */
export function fixedLength(array: ArrayInfo): number | undefined {
  if (array.space === 'buffer') return undefined;
  return array.space === 'table' ? array.values.length : array.length;
}

/** The arrays whose elements a kernel touches, in order. */
export function accessedArrays(ir: KernelIR): number[] {
  const accessed = new Set<number>();
  forEachStatement(ir.body.statements, (statement) => {
    if ('array' in statement && statement.kind !== 'length') accessed.add(statement.array);
  });
  return [...accessed].sort((a, b) => a - b);
}
