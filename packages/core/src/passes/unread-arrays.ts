import { readArrays } from '../ir/arrays.js';
import type { KernelIR } from '../ir/nodes.js';
import { rewrite } from '../ir/rewrite.js';
import type { Steps } from '../steps.js';

/** Drops the tables and the shared and local arrays that nothing reads. Buffers keep their numbers. */
export function* removeUnreadArrays(ir: KernelIR): Steps<KernelIR> {
  const read = readArrays(ir);
  const kept = [...ir.arrays.keys()].filter(
    (array) => read.has(array) || ir.arrays[array]!.space === 'buffer',
  );
  if (kept.length === ir.arrays.length) return ir;
  const numbers = new Map(kept.map((old, array) => [old, array]));
  const { body } = yield* rewrite(ir, (statement, rewriter) => {
    if (!('array' in statement)) return undefined;
    const array = numbers.get(statement.array);
    return array === undefined ? [] : rewriter.instruction({ ...statement, array });
  });
  return { ...ir, arrays: kept.map((array) => ir.arrays[array]!), body };
}
