/** Nothing waits for the test before a `fail`, so estimates of time are made without it. */
import { mayFail, rewrite, tidy, type KernelIR } from '@lanewise/core/compiler';
import { failingCase } from './expectations.js';
import type { VectorProgram } from './program.js';
import { rewriteLists, withoutUnused } from './rewriting.js';

export function kernelWithoutFailures(ir: KernelIR): KernelIR {
  return mayFail(ir) ? tidy(rewrite(ir, ({ kind }) => (kind === 'fail' ? [] : undefined))) : ir;
}

export function programWithoutFailures(program: VectorProgram): VectorProgram {
  if (!mayFail(program.kernel)) return program;
  const body = rewriteLists(program.body, (list) =>
    list.filter((statement) => statement.kind !== 'if' || failingCase(statement) === undefined),
  );
  return { ...program, body: withoutUnused(body) };
}
