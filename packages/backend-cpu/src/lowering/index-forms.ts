import { applyLinear, linearOf, type Definitions, type Linear, type Value } from '@lanewise/core/compiler';

/** An index seldom takes more sums than this, and a tree of them doubles at each level. */
const MAX_DEPTH = 8;

/** An index of the kernel as a sum of the values that are no sums themselves. It is right in its low 32 bits. */
export function indexForm(definitions: Definitions, index: Value, depth = 0): Linear {
  const operation = depth < MAX_DEPTH ? definitions.operationOf(index) : undefined;
  if (!operation || !['add', 'sub', 'mul', 'shl'].includes(operation.op)) return linearOf(index);
  const [a, b] = operation.args.map((arg) => indexForm(definitions, arg, depth + 1));
  return applyLinear(operation.op, a!, b) ?? linearOf(index);
}
