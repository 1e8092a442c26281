import type { KernelIR, Operation, Statement, Value } from '../ir/nodes.js';
import { rewrite } from '../ir/rewrite.js';
import { someStatement } from '../ir/walk.js';
import { inverseOf } from './simplify/algebra.js';

function isBackwards(statement: Statement): boolean {
  return (
    statement.kind === 'if' &&
    statement.whenTrue.statements.length === 0 &&
    statement.whenFalse.statements.length > 0
  );
}

/** Turns `if (i >= n) {} else { work }`, which an early return leaves, into `if (i < n) { work }`. */
export function putEmptyArmsLast(ir: KernelIR): KernelIR {
  if (!someStatement(ir.body.statements, isBackwards)) return ir;
  const definitions = new Map<Value, Operation>();
  return rewrite(ir, (statement, rewriter) => {
    if (statement.kind === 'op') definitions.set(statement.result, statement);
    if (statement.kind !== 'if' || !isBackwards(statement)) return undefined;
    const test = definitions.get(statement.condition);
    const { op, args } = (test && inverseOf(test.op, test.args)) ?? {
      op: 'not',
      args: [statement.condition],
    };
    const condition = rewriter.op(op, rewriter.values(args), statement.at);
    const whenTrue = rewriter.block(statement.whenFalse);
    const whenFalse = rewriter.block(statement.whenTrue);
    const results = rewriter.variablesLike(statement.results);
    rewriter.emit({ ...statement, condition, whenTrue, whenFalse, results });
    return results;
  });
}
