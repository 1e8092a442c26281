/** What WGSL needs around barriers, beyond what the kernel language does. */
import {
  containsBarrier,
  firstFreeId,
  hasEffect,
  isConstant,
  isControl,
  memoryOf,
  needsWholeGroup,
  someStatement,
  writtenArrays,
  type Block,
  type Break,
  type If,
  type Instruction,
  type KernelIR,
  type Leaf,
  type Statement,
  type Variable,
} from '@lanewise/core/compiler';
import { analyzeUniformity, isDue, mapBlocks, type Steps } from '@lanewise/core/stepwise';
import type { Slot } from './memory.js';

/** Passes a condition that all threads share through `workgroupUniformLoad`, so that WGSL knows it too. */
interface Agree extends Leaf {
  readonly kind: 'agree';
  readonly result: Variable;
}

/** A bare `break`, which shows WGSL that a loop has no second pass. */
interface Leave extends Leaf {
  readonly kind: 'leave';
}

export type WgslInstruction = Instruction | Agree | Leave;

/**
 * WGSL takes any load from writable memory to vary, and rejects a barrier that depends on one. So each such
 * condition that decides whether threads meet is made provably uniform.
 */
export function* proveUniformity(ir: KernelIR, slots: readonly Slot[]): Steps<Block<WgslInstruction>> {
  if (!needsWholeGroup(ir.body.statements)) return ir.body;
  const writable = new Set(slots.flatMap((slot) => (slot.writable ? slot.arrays : [])));
  const known = yield* analyzeUniformity(ir);
  const provable = yield* analyzeUniformity(
    ir,
    (load) => writable.has(load.array) || ir.arrays[load.array]!.space === 'shared',
  );
  let nextId = firstFreeId(ir.body);

  function* block({ statements: old, yields }: Block): Steps<Block<WgslInstruction>> {
    const statements: Statement<WgslInstruction>[] = [];
    const agreed = ({ condition, at }: If | Break): If['condition'] => {
      if (provable.isUniform(condition)) return condition;
      const result: Variable = { kind: 'variable', id: nextId++, type: 'bool' };
      statements.push({ kind: 'agree', args: [condition], result, at });
      return result;
    };
    let together = true;
    for (const statement of old) {
      if (isDue()) yield;
      if (statement.kind === 'break') {
        together &&= known.isUniform(statement.condition);
        const condition = together ? agreed(statement) : statement.condition;
        statements.push({ ...statement, condition });
        if (isConstant(condition, 1)) statements.push({ kind: 'leave', args: [], at: statement.at });
      } else if (!isControl(statement) || !needsWholeGroup([statement])) statements.push(statement);
      else {
        const decided = statement.kind === 'if' ? { ...statement, condition: agreed(statement) } : statement;
        statements.push(yield* mapBlocks(decided, block));
      }
    }
    return { statements, yields };
  }

  return yield* block(ir.body);
}

/** Whether some buffer that is written may be touched on both sides of a barrier. */
export function barriersOrderBuffers(ir: KernelIR): boolean {
  const written = writtenArrays(ir);
  const touched = new Set<number>();
  let beforeBarrier = new Set<number>();
  const memoryTouched = (statement: Statement): number | undefined => {
    if (!hasEffect(statement, 'indexes')) return undefined;
    const { array } = statement;
    return ir.arrays[array]!.space === 'buffer' && written.has(array) ? memoryOf(ir, array) : undefined;
  };
  return someStatement(ir.body.statements, (statement) => {
    if (statement.kind === 'barrier') beforeBarrier = new Set(touched);
    if (statement.kind === 'loop' && containsBarrier(statement.body.statements)) {
      return someStatement(statement.body.statements, (inner) => memoryTouched(inner) !== undefined);
    }
    const memory = memoryTouched(statement);
    if (memory === undefined) return false;
    touched.add(memory);
    return beforeBarrier.has(memory);
  });
}
