import { usesBarriers } from '../analysis/barriers.js';
import { writtenArrays } from '../ir/aliases.js';
import { hasEffect } from '../ir/effects.js';
import type { Block, KernelIR, Statement } from '../ir/nodes.js';
import { isControl, mapBlocks, someStatement } from '../ir/walk.js';
import { isDue, type Steps } from '../steps.js';

/** Drops a barrier when no thread can affect another between it and the one before, or an end of the kernel. */
export function* removeIdleBarriers(ir: KernelIR): Steps<KernelIR> {
  if (!usesBarriers(ir)) return ir;
  const written = writtenArrays(ir);
  const isCommunal = (statement: Statement): boolean => {
    if (!hasEffect(statement, 'indexes')) return statement.kind === 'log';
    return written.has(statement.array) && ir.arrays[statement.array]!.space !== 'local';
  };
  const communicates = (statement: Statement): boolean => someStatement([statement], isCommunal);

  /** `idle` says that nothing has been communicated since the last barrier. */
  function* block(old: Block, idle: boolean): Steps<Block> {
    const statements: Statement[] = [];
    for (const statement of old.statements) {
      if (isDue()) yield;
      if (statement.kind === 'barrier') {
        if (!idle) statements.push(statement);
        idle = true;
        continue;
      }
      const inside = (inner: Block): Steps<Block> => block(inner, idle && statement.kind === 'if');
      statements.push(isControl(statement) ? yield* mapBlocks(statement, inside) : statement);
      idle &&= !communicates(statement);
    }
    return { statements, yields: old.yields };
  }

  const { statements } = yield* block(ir.body, true);
  const last = statements.findLastIndex(communicates);
  const kept = statements.filter((statement, index) => index < last || statement.kind !== 'barrier');
  return { ...ir, body: { statements: kept, yields: [] } };
}
