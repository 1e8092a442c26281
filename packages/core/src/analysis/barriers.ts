import type { Break, If, KernelIR, Statement } from '../ir/nodes.js';
import { errorAt, quoteSource } from '../ir/source.js';
import { isConstant } from '../ir/values.js';
import { someStatement } from '../ir/walk.js';
import { analyzeUniformity } from './uniformity.js';

export function containsBarrier(statements: readonly Statement[]): boolean {
  return someStatement(statements, (statement) => statement.kind === 'barrier');
}

export function usesBarriers(ir: KernelIR): boolean {
  return containsBarrier(ir.body.statements);
}

/** Throws an `invalid-kernel` error at the first barrier that only part of a group may reach. */
export function checkBarriers(ir: KernelIR): void {
  if (!usesBarriers(ir)) return;
  const uniformity = analyzeUniformity(ir);
  const varies = (branch: If | Break): boolean => !uniformity.isUniform(branch.condition);

  /** `split` is the branch at which some threads have gone another way. */
  function check(statements: readonly Statement[], split: If | Break | undefined): void {
    for (const statement of statements) {
      if (statement.kind === 'barrier' && split) {
        throw errorAt(
          'invalid-kernel',
          'barrier() must be reached by every thread of the group, but whether a thread gets here depends on ' +
            'a condition that varies between threads. Move barrier() out of the condition, and put only the ' +
            'work under it, in place of an early return, break or continue: ' +
            '`if (i < n) { ... } barrier();`. A loop around barrier() must make the same number of passes ' +
            `in every thread.\n  the varying condition is in ${quoteSource(uniformity.originOf(split.condition) ?? split.at)}`,
          statement.at,
        );
      } else if (statement.kind === 'break') {
        if (varies(statement)) split ??= statement;
      } else if (statement.kind === 'if') {
        const inside = split ?? (varies(statement) ? statement : undefined);
        check(statement.whenTrue.statements, inside);
        check(statement.whenFalse.statements, inside);
      } else if (statement.kind === 'loop') {
        const exits = statement.body.statements.filter((inner) => inner.kind === 'break');
        // A thread that has left misses the whole of the next pass, if there can be one.
        const repeats = !exits.some((exit) => isConstant(exit.condition, 1));
        check(statement.body.statements, split ?? (repeats ? exits.find(varies) : undefined));
      }
    }
  }

  check(ir.body.statements, undefined);
}
