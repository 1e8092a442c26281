import { isControl } from '@lanewise/core/compiler';
import {
  andThen,
  isDue,
  mapBlocks,
  toSteps,
  withoutDeadCode,
  type Steps,
  type Work,
} from '@lanewise/core/stepwise';
import type { VectorBlock, VectorInstruction, VectorStatement } from './program.js';

/** A copy of the statements without the instructions that `isUnwanted` names. */
export function* without(
  statements: readonly VectorStatement[],
  isUnwanted: (instruction: VectorInstruction) => boolean,
): Steps<VectorStatement[]> {
  const inside = (block: VectorBlock): Steps<VectorBlock> =>
    andThen(without(block.statements, isUnwanted), (kept) => ({ ...block, statements: kept }));
  const kept: VectorStatement[] = [];
  for (const statement of statements) {
    if (isDue()) yield;
    if (!isControl(statement) && isUnwanted(statement)) continue;
    kept.push(isControl(statement) ? yield* mapBlocks(statement, inside) : statement);
  }
  return kept;
}

/** Rewrites every list of statements, the innermost first. */
export function* rewriteLists(
  statements: readonly VectorStatement[],
  rewrite: (list: readonly VectorStatement[]) => Work<readonly VectorStatement[]>,
): Steps<readonly VectorStatement[]> {
  const inside = (block: VectorBlock): Steps<VectorBlock> =>
    andThen(rewriteLists(block.statements, rewrite), (list) => ({ ...block, statements: list }));
  const rewritten: VectorStatement[] = [];
  for (const statement of statements)
    rewritten.push(isControl(statement) ? yield* mapBlocks(statement, inside) : statement);
  return yield* toSteps(rewrite(rewritten));
}

/** The lowering computes some values in case they are needed, and the cost estimate must not count them. */
export function* withoutUnused(statements: readonly VectorStatement[]): Steps<readonly VectorStatement[]> {
  const isKept = ({ kind, result }: VectorInstruction): boolean => !result || kind === 'update';
  return (yield* withoutDeadCode({ statements, yields: [] }, isKept)).statements;
}
