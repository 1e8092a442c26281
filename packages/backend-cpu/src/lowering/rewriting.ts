import { blocksOf, isControl, operandsOf, type Value } from '@lanewise/core/compiler';
import type { VectorBlock, VectorInstruction, VectorStatement } from './program.js';

/** A copy of the statements without the instructions that `isUnwanted` names. It sees them last to first. */
export function without(
  statements: readonly VectorStatement[],
  isUnwanted: (instruction: VectorInstruction) => boolean,
  onUse: (value: Value) => void = (): void => {},
): VectorStatement[] {
  const kept: VectorStatement[] = [];
  for (const statement of statements.toReversed()) {
    if (!isControl(statement) && isUnwanted(statement)) continue;
    const [first, second] = blocksOf(statement).map((block): VectorBlock => {
      block.yields.forEach(onUse);
      return { ...block, statements: without(block.statements, isUnwanted, onUse) };
    });
    operandsOf(statement).forEach(onUse);
    if (statement.kind === 'if') kept.push({ ...statement, whenTrue: first!, whenFalse: second! });
    else kept.push(statement.kind === 'loop' ? { ...statement, body: first! } : statement);
  }
  return kept.toReversed();
}

/** Rewrites every list of statements, the innermost first. */
export function rewriteLists(
  statements: readonly VectorStatement[],
  rewrite: (list: readonly VectorStatement[]) => readonly VectorStatement[],
): readonly VectorStatement[] {
  const inside = (block: VectorBlock): VectorBlock => ({
    ...block,
    statements: rewriteLists(block.statements, rewrite),
  });
  return rewrite(
    statements.map((statement) => {
      if (statement.kind === 'loop') return { ...statement, body: inside(statement.body) };
      if (statement.kind !== 'if') return statement;
      return { ...statement, whenTrue: inside(statement.whenTrue), whenFalse: inside(statement.whenFalse) };
    }),
  );
}

/** The lowering computes some values in case they are needed, and the cost estimate must not count them. */
export function withoutUnused(statements: readonly VectorStatement[]): VectorStatement[] {
  const used = new Set<Value>();
  return without(
    statements,
    ({ kind, result }) => result !== undefined && kind !== 'update' && !used.has(result),
    (value) => used.add(value),
  );
}
