import type { KernelIR, Statement } from '../ir/nodes.js';
import { someStatement } from '../ir/walk.js';

export function usesSubgroups(ir: KernelIR): boolean {
  return someStatement(ir.body.statements, ({ kind }) => kind === 'subgroup');
}

/** Whether the statement is a subgroup operation in which threads meet. `size` and `lane` are only ids. */
export function isCollective(statement: Statement): boolean {
  return statement.kind === 'subgroup' && statement.op !== 'size' && statement.op !== 'lane';
}
