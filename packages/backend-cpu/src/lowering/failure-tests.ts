/** Nothing waits for the test before a `fail`, so estimates of time are made without it. */
import { mayFail, type KernelIR } from '@lanewise/core/compiler';
import { rewrite, tidy, type Steps } from '@lanewise/core/stepwise';
import { failingCase } from './expectations.js';
import type { VectorProgram } from './program.js';
import { rewriteLists, withoutUnused } from './rewriting.js';

export function* kernelWithoutFailures(ir: KernelIR): Steps<KernelIR> {
  return mayFail(ir) ? yield* tidy(yield* rewrite(ir, ({ kind }) => (kind === 'fail' ? [] : undefined))) : ir;
}

export function* programWithoutFailures(program: VectorProgram): Steps<VectorProgram> {
  if (!mayFail(program.kernel)) return program;
  const body = yield* rewriteLists(program.body, (list) =>
    list.filter((statement) => statement.kind !== 'if' || failingCase(statement) === undefined),
  );
  return { ...program, body: yield* withoutUnused(body) };
}
