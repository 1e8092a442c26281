import { hasEffect } from '../ir/effects.js';
import type { Instruction, KernelIR, Load, Value, Variable } from '../ir/nodes.js';
import type { SourcePosition } from '../ir/source.js';
import { forEachMerge, isControl, visitStatements } from '../ir/walk.js';
import { isDue, type Steps } from '../steps.js';

export interface Uniformity {
  /**
   * Whether all the threads of a group that compute `value` get the same. A loop's counter is uniform even
   * when threads leave the loop at different times; the loop's results are not.
   */
  isUniform(value: Value): boolean;
  /** Where a varying bool was first computed, traced back through the flags that only carry it. */
  originOf(condition: Value): SourcePosition | undefined;
}

/** `loadVaries` serves a target that takes more loads to vary than the language does. */
export function* analyzeUniformity(ir: KernelIR, loadVaries?: (load: Load) => boolean): Steps<Uniformity> {
  const dependents = new Map<Value, Variable[]>();
  const positions = new Map<Value, SourcePosition>();
  /** Each varying variable, and the one that made it so. */
  const causes = new Map<Value, Value | undefined>();

  function flow(from: Value, to: Variable): void {
    if (from.kind === 'constant') return;
    const known = dependents.get(from);
    if (known) known.push(to);
    else dependents.set(from, [to]);
  }

  yield* visitStatements(ir.body.statements, (statement) => {
    if (isControl(statement)) {
      forEachMerge(statement, (merged, incoming, conditions) => {
        for (const source of [...conditions, ...incoming]) flow(source, merged);
      });
    } else if (statement.result) {
      positions.set(statement.result, statement.at);
      if (alwaysVaries(ir, statement) || (statement.kind === 'load' && loadVaries?.(statement)))
        causes.set(statement.result, undefined);
      for (const arg of statement.args) flow(arg, statement.result);
    }
  });

  // A map's iterator also reaches the entries that are added on the way.
  for (const varying of causes.keys()) {
    if (isDue()) yield;
    for (const dependent of dependents.get(varying) ?? []) {
      if (!causes.has(dependent)) causes.set(dependent, varying);
    }
  }

  return {
    isUniform: (value) => !causes.has(value),
    originOf(condition) {
      let origin = condition;
      for (let cause = causes.get(origin); cause?.type === 'bool'; cause = causes.get(origin)) origin = cause;
      return positions.get(origin);
    },
  };
}

function alwaysVaries(ir: KernelIR, instruction: Instruction): boolean {
  if (instruction.kind === 'builtin')
    return instruction.name === 'localId' || instruction.name === 'globalId';
  if (instruction.kind === 'load') return ir.arrays[instruction.array]!.space === 'local';
  return hasEffect(instruction, 'varies') && instruction.op !== 'size';
}
