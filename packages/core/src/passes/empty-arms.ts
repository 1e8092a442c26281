import { isGuard } from '../analysis/values/definitions.js';
import type { KernelIR, Operation, Statement, Value } from '../ir/nodes.js';
import { rewrite, type Rewriter } from '../ir/rewrite.js';
import type { SourcePosition } from '../ir/source.js';
import { someStatement } from '../ir/walk.js';
import type { Steps } from '../steps.js';
import { inverseOf } from './simplify/algebra.js';

/** How far into a tree of `and` and `or` a negation is carried. */
const MAX_DEPTH = 6;

function isBackwards(statement: Statement): boolean {
  return (
    statement.kind === 'if' &&
    statement.whenTrue.statements.length === 0 &&
    statement.whenFalse.statements.length > 0
  );
}

/** Turns `if (i >= n) {} else { work }`, which an early return leaves, into `if (i < n) { work }`. */
export function* putEmptyArmsLast(ir: KernelIR): Steps<KernelIR> {
  if (!someStatement(ir.body.statements, isBackwards)) return ir;
  const definitions = new Map<Value, Operation>();

  /** Whether the condition's opposite can be written without `not`. */
  function hasOpposite(condition: Value, depth: number): boolean {
    const test = definitions.get(condition);
    if (!test || depth > MAX_DEPTH) return false;
    if (test.op === 'and' || test.op === 'or') return test.args.every((arg) => hasOpposite(arg, depth + 1));
    return inverseOf(test.op, test.args) !== undefined;
  }

  function opposite(condition: Value, at: SourcePosition, rewriter: Rewriter): Value {
    const { op, args } = definitions.get(condition)!;
    const inverse = inverseOf(op, args);
    if (inverse) return rewriter.op(inverse.op, rewriter.values(inverse.args), at);
    return rewriter.op(
      op === 'and' ? 'or' : 'and',
      args.map((arg) => opposite(arg, at, rewriter)),
      at,
    );
  }

  return yield* rewrite(ir, function* (statement, rewriter) {
    if (statement.kind === 'op') definitions.set(statement.result, statement);
    if (statement.kind !== 'if' || !isBackwards(statement)) return undefined;
    if (isGuard((value) => definitions.get(value), statement)) return undefined;
    const condition = hasOpposite(statement.condition, 0)
      ? opposite(statement.condition, statement.at, rewriter)
      : rewriter.op('not', [rewriter.value(statement.condition)], statement.at);
    const whenTrue = yield* rewriter.block(statement.whenFalse);
    return rewriter.branch(condition, whenTrue, yield* rewriter.block(statement.whenTrue), statement.at);
  });
}
