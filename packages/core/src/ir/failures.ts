import type { LanewiseError } from '../errors.js';
import type { Fail, KernelIR } from './nodes.js';
import { errorAt } from './source.js';
import { forEachStatement, someStatement } from './walk.js';

export function mayFail(ir: KernelIR): boolean {
  return someStatement(ir.body.statements, ({ kind }) => kind === 'fail');
}

/** The error of a launch in which a thread reached the `fail` with this `site`. */
export function failureOf(ir: KernelIR, site: number): LanewiseError {
  let reached: Fail | undefined;
  forEachStatement(ir.body.statements, (statement) => {
    if (statement.kind === 'fail' && statement.site === site) reached = statement;
  });
  return errorAt(reached!.code, reached!.message, reached!.at);
}
