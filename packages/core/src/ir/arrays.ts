import type { Steps } from '../steps.js';
import { hasEffect } from './effects.js';
import type { ArrayInfo, KernelIR, Statement } from './nodes.js';
import { forEachStatement, replaceStatements } from './walk.js';

/** A buffer has none until the launch. */
export function fixedLength(array: ArrayInfo): number | undefined {
  if (array.space === 'buffer') return undefined;
  return array.space === 'table' ? array.values.length : array.length;
}

/** The arrays of the instructions that have one of these effects. */
export function arraysWith(
  statements: readonly Statement[],
  ...effects: ('reads' | 'writes')[]
): Set<number> {
  const arrays = new Set<number>();
  forEachStatement(statements, (statement) => {
    if ('array' in statement && effects.some((effect) => hasEffect(statement, effect)))
      arrays.add(statement.array);
  });
  return arrays;
}

/** The arrays whose elements a kernel touches, in order. */
export function accessedArrays(ir: KernelIR): number[] {
  return [...arraysWith(ir.body.statements, 'reads', 'writes')].sort((a, b) => a - b);
}

/** The arrays whose elements a kernel reads. */
export function readArrays(ir: KernelIR): ReadonlySet<number> {
  return arraysWith(ir.body.statements, 'reads');
}

/** Stands for a number that no i32 can, where an index is needed. */
export const NO_INDEX: number = -(2 ** 31);

/** Keeps the buffers and the other arrays in `used`. What is written to the rest goes with them. */
function* keepArrays(ir: KernelIR, used: ReadonlySet<number>): Steps<KernelIR> {
  const kept = [...ir.arrays.entries()].filter(([index, { space }]) => space === 'buffer' || used.has(index));
  if (kept.length === ir.arrays.length) return ir;
  const numbers = new Map(kept.map(([old], index) => [old, index]));
  const body = yield* replaceStatements(ir.body, (statement: Statement) => {
    if (!('array' in statement)) return statement;
    return numbers.has(statement.array) ? { ...statement, array: numbers.get(statement.array)! } : [];
  });
  return { ...ir, arrays: kept.map(([, info]) => info), body };
}

export function withoutUnusedArrays(ir: KernelIR): Steps<KernelIR> {
  return keepArrays(ir, new Set(accessedArrays(ir)));
}

export function removeUnreadArrays(ir: KernelIR): Steps<KernelIR> {
  return keepArrays(ir, readArrays(ir));
}
