import { LanewiseError } from '@lanewise/core';
import {
  constant,
  fixedLength,
  hasEffect,
  resultsOf,
  someStatement,
  type KernelIR,
} from '@lanewise/core/compiler';
import { expandSubgroups, optimize, rewrite, tidy, type Steps } from '@lanewise/core/stepwise';
import type { Mode } from '@lanewise/runtime';
import { KEPT_OPS } from './expressions.js';

function refuseDoubles(ir: KernelIR): void {
  const hasDoubles =
    [...ir.arrays, ...ir.scalars].some(({ element }) => element === 'f64') ||
    someStatement(ir.body.statements, (statement) => resultsOf(statement).some(({ type }) => type === 'f64'));
  if (!hasDoubles) return;
  throw new LanewiseError(
    'unsupported',
    `kernel ${JSON.stringify(ir.name)} uses f64, which WGSL lacks. Use f32, or run it on the CPU or CUDA.`,
  );
}

/**
 * WGSL lets a stray access land anywhere in the buffer, or stop the thread. The checks are written as IR so that
 * the simplifier drops those that it can prove. A stray load reads element 0, and so needs no branch.
 */
function guardAccesses(ir: KernelIR): Steps<KernelIR> {
  return rewrite(ir, (statement, rewriter) => {
    if (!hasEffect(statement, 'indexes')) return undefined;
    const { array, at, result } = statement;
    const fixed = fixedLength(ir.arrays[array]!);
    const args = rewriter.values(statement.args);
    const length =
      fixed === undefined
        ? rewriter.define('i32', { kind: 'length', array, args: [], at })
        : constant('i32', fixed);
    const condition = rewriter.op('ltU', [args[0]!, length], at);
    const zeros = result ? [constant(result.type, 0)] : [];
    if (statement.kind === 'load') {
      const index = rewriter.op('select', [condition, args[0]!, constant('i32', 0)], at);
      return [rewriter.op('select', [condition, ...rewriter.instruction(statement, [index]), ...zeros], at)];
    }
    const whenTrue = rewriter.nested(() => rewriter.instruction(statement, args));
    return rewriter.branch(condition, whenTrue, zeros, at);
  });
}

/** All the work on a kernel that does not depend on how it is bound. */
export function* lower(ir: KernelIR, mode: Mode, subgroupSize: number): Steps<KernelIR> {
  refuseDoubles(ir);
  const silent = yield* rewrite(ir, ({ kind }) => (kind === 'log' ? [] : undefined));
  const optimized = yield* optimize(yield* expandSubgroups(silent, subgroupSize, ['ballot']), {
    kept: KEPT_OPS,
  });
  return mode === 'checked' ? yield* tidy(yield* guardAccesses(optimized)) : optimized;
}
