import { mapSteps, type Steps, type Work } from '../steps.js';
import { hasEffect } from './effects.js';
import type { ArrayInfo, Block, KernelIR, Statement } from './nodes.js';
import { forEachStatement, isControl, mapBlocks } from './walk.js';

/** A buffer has none until the launch. */
export function fixedLength(array: ArrayInfo): number | undefined {
  if (array.space === 'buffer') return undefined;
  return array.space === 'table' ? array.values.length : array.length;
}

/** The arrays whose elements a kernel touches, in order. */
export function accessedArrays(ir: KernelIR): number[] {
  const accessed = new Set<number>();
  forEachStatement(ir.body.statements, (statement) => {
    if (hasEffect(statement, 'reads') || hasEffect(statement, 'writes')) accessed.add(statement.array);
  });
  return [...accessed].sort((a, b) => a - b);
}

/** The arrays whose elements a kernel reads. */
export function readArrays(ir: KernelIR): ReadonlySet<number> {
  const read = new Set<number>();
  forEachStatement(ir.body.statements, (statement) => {
    if (hasEffect(statement, 'reads')) read.add(statement.array);
  });
  return read;
}

/** Stands for a number that no i32 can, where an index is needed. */
export const NO_INDEX: number = -(2 ** 31);

function* renumber(block: Block, indices: ReadonlyMap<number, number>): Steps<Block> {
  const statements = yield* mapSteps(block.statements, (statement): Work<Statement> => {
    if (isControl(statement)) return mapBlocks(statement, (inner) => renumber(inner, indices));
    return 'array' in statement ? { ...statement, array: indices.get(statement.array)! } : statement;
  });
  return { statements, yields: block.yields };
}

/** Keeps the buffers, and the other arrays that the body uses. */
export function* withoutUnusedArrays(ir: KernelIR): Steps<KernelIR> {
  const used = new Set(accessedArrays(ir));
  const kept = [...ir.arrays.entries()].filter(([index, { space }]) => space === 'buffer' || used.has(index));
  if (kept.length === ir.arrays.length) return ir;
  const body = yield* renumber(ir.body, new Map(kept.map(([old], index) => [old, index])));
  return { ...ir, arrays: kept.map(([, info]) => info), body };
}
