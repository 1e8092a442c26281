import { hasEffect } from '../ir/effects.js';
import type { Break, If, KernelIR, Statement } from '../ir/nodes.js';
import { errorAt, quoteSource } from '../ir/source.js';
import { isConstant } from '../ir/values.js';
import { exitsOf, someStatement } from '../ir/walk.js';
import { isDue, type Steps } from '../steps.js';
import { analyzeUniformity } from './uniformity.js';

export function containsBarrier(statements: readonly Statement[]): boolean {
  return someStatement(statements, (statement) => statement.kind === 'barrier');
}

export function usesSubgroups(ir: KernelIR): boolean {
  return someStatement(ir.body.statements, ({ kind }) => kind === 'subgroup');
}

export function usesBarriers(ir: KernelIR): boolean {
  return containsBarrier(ir.body.statements);
}

/** A subgroup's `size` and `lane` are only ids. */
export function isMeeting(statement: Statement): boolean {
  const isId = statement.kind === 'subgroup' && (statement.op === 'size' || statement.op === 'lane');
  return hasEffect(statement, 'meets') && !isId;
}

/** Whether the statements hold a barrier or a subgroup operation, which every thread of a group must reach. */
export function needsWholeGroup(statements: readonly Statement[]): boolean {
  return someStatement(statements, isMeeting);
}

/** Throws an `invalid-kernel` error at the first barrier or subgroup operation that only part of a group may reach. */
export function* checkBarriers(ir: KernelIR): Steps {
  if (!needsWholeGroup(ir.body.statements)) return;
  const uniformity = yield* analyzeUniformity(ir);
  const varies = (branch: If | Break): boolean => !uniformity.isUniform(branch.condition);

  /** `split` is the branch at which some threads have gone another way. */
  function* check(statements: readonly Statement[], split: If | Break | undefined): Steps {
    for (const statement of statements) {
      if (isDue()) yield;
      if (split && isMeeting(statement)) {
        const [subject, name] =
          statement.kind === 'barrier'
            ? ['barrier()', 'barrier()']
            : ['A subgroup operation', 'the operation'];
        const example =
          statement.kind === 'barrier' ? 'if (i < n) { ... } barrier();' : 'subgroupAdd(i < n ? x[i] : 0)';
        throw errorAt(
          'invalid-kernel',
          `${subject} must be reached by every thread of the group, but whether a thread gets here depends on ` +
            `a condition that varies between threads. Move ${name} out of the condition, and put only the ` +
            'work under it, in place of an early return, break or continue: ' +
            `\`${example}\`. A loop around ${name} must make the same number of passes ` +
            `in every thread.\n  the varying condition is in ${quoteSource(uniformity.originOf(split.condition) ?? split.at)}`,
          statement.at,
        );
      } else if (statement.kind === 'break') {
        if (varies(statement)) split ??= statement;
      } else if (statement.kind === 'if') {
        const inside = split ?? (varies(statement) ? statement : undefined);
        yield* check(statement.whenTrue.statements, inside);
        yield* check(statement.whenFalse.statements, inside);
      } else if (statement.kind === 'loop') {
        const exits = exitsOf(statement);
        // A thread that has left misses the whole of the next pass, if there can be one.
        const repeats = !exits.some((exit) => isConstant(exit.condition, 1));
        yield* check(statement.body.statements, split ?? (repeats ? exits.find(varies) : undefined));
      }
    }
  }

  yield* check(ir.body.statements, undefined);
}
