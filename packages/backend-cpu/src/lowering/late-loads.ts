import { isControl, operandsOf } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import { lanesOf, type StridedLoad, type VectorStatement } from './program.js';
import { rewriteLists } from './rewriting.js';

/**
 * Moves each scalar load down to its first use. A bounds check between the two is a branch, and a compiler
 * folds a load into the instruction that uses it only within one block.
 */
export function delayScalarLoads(statements: readonly VectorStatement[]): Steps<readonly VectorStatement[]> {
  return rewriteLists(statements, function* (list) {
    const ordered: VectorStatement[] = [];
    const waiting = new Map<unknown, StridedLoad>();
    const release = (result: unknown): void => {
      const load = waiting.get(result);
      if (load) ordered.push(load);
      waiting.delete(result);
    };
    for (const statement of list) {
      if (isDue()) yield;
      const mayWrite = isControl(statement) || statement.kind === 'update' || !statement.result;
      for (const result of mayWrite ? waiting.keys() : operandsOf(statement)) release(result);
      if (statement.kind === 'load' && lanesOf(statement.result) === 1)
        waiting.set(statement.result, statement);
      else ordered.push(statement);
    }
    return [...ordered, ...waiting.values()];
  });
}
