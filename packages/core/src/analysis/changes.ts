import { memoryOf, writtenArrays } from '../ir/aliases.js';
import { hasEffect } from '../ir/effects.js';
import type { KernelIR, Statement } from '../ir/nodes.js';
import { forEachStatement } from '../ir/walk.js';

/** Tells which memories, as `memoryOf` numbers them, may look different to a thread after a statement. */
export type Changes = (statement: Statement) => ReadonlySet<number>;

export function changesIn(ir: KernelIR): Changes {
  /** What other threads can change. */
  const communal = [...writtenArrays(ir)].filter((array) => ir.arrays[array]!.space !== 'local');
  return (statement) => {
    const changed = new Set<number>();
    let synchronises = false;
    forEachStatement([statement], (inner) => {
      if (hasEffect(inner, 'writes')) changed.add(memoryOf(ir, inner.array));
      synchronises ||= hasEffect(inner, 'synchronises');
    });
    if (synchronises) for (const array of communal) changed.add(memoryOf(ir, array));
    return changed;
  };
}
