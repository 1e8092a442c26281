/** The last word on a kernel's arrays: a walk with a wrong guess may have made some that the kernel lacks. */
import type { ArrayInfo, Block, Statement } from '../ir/nodes.js';
import { errorAt, type SourcePosition } from '../ir/source.js';
import { ELEMENTS } from '../ir/values.js';
import { forEachStatement } from '../ir/walk.js';
import { MAX_LOCAL_BYTES, MAX_SHARED_BYTES } from './limits.js';

function renumber(block: Block, indices: ReadonlyMap<number, number>): Block {
  const statements = block.statements.map((statement): Statement => {
    if (statement.kind === 'loop') return { ...statement, body: renumber(statement.body, indices) };
    if (statement.kind === 'if') {
      return {
        ...statement,
        whenTrue: renumber(statement.whenTrue, indices),
        whenFalse: renumber(statement.whenFalse, indices),
      };
    }
    return 'array' in statement ? { ...statement, array: indices.get(statement.array)! } : statement;
  });
  return { statements, yields: block.yields };
}

/** Keeps the buffers and the other arrays that the body uses, and holds scratch memory to its limits. */
export function keepUsedArrays(
  body: Block,
  arrays: readonly ArrayInfo[],
  reservations: ReadonlyMap<number, SourcePosition>,
): { body: Block; arrays: ArrayInfo[] } {
  const used = new Set<number>();
  forEachStatement(body.statements, (statement) => {
    if ('array' in statement) used.add(statement.array);
  });
  const kept = [...arrays.entries()].filter(([index, { space }]) => space === 'buffer' || used.has(index));
  const bytes = { shared: 0, local: 0 };
  for (const [index, info] of kept) {
    if (info.space !== 'shared' && info.space !== 'local') continue;
    const limit = info.space === 'shared' ? MAX_SHARED_BYTES : MAX_LOCAL_BYTES;
    bytes[info.space] += info.length * ELEMENTS[info.element].bytes;
    if (bytes[info.space] <= limit) continue;
    const message = `The kernel's ${info.space} arrays come to ${bytes[info.space]} bytes with this one, and the limit is ${limit}. Work in smaller tiles, or use a buffer.`;
    throw errorAt('limit-exceeded', message, reservations.get(index)!);
  }
  return {
    body: renumber(body, new Map(kept.map(([old], index) => [old, index]))),
    arrays: kept.map(([, info]) => info),
  };
}
