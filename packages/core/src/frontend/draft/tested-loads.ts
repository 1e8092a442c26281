import type { Expression } from 'acorn';
import type { KernelIR, Statement, Value } from '../../ir/nodes.js';
import { rewrite } from '../../ir/rewrite.js';
import { constant } from '../../ir/values.js';
import { resultsOf, someStatement, visitStatements } from '../../ir/walk.js';
import type { Steps } from '../../steps.js';
import type { Term } from '../terms/terms.js';
import type { Emitter } from './emitter.js';

/** Notes that the kernel asks whether a number is `undefined`, with a log of nothing that keeps the answer alive. */
export function tested(e: Emitter, isUndefined: Value): Value {
  if (isUndefined.kind === 'variable') e.append({ kind: 'log', parts: [], args: [isUndefined], at: e.at });
  return isUndefined;
}

/** A bare load is what a minifier leaves of a test whose answer did not matter. */
export function discard(e: Emitter, node: Expression, term: Term): void {
  const last = node.type === 'SequenceExpression' ? node.expressions.at(-1)! : node;
  if (last.type === 'MemberExpression' && (term.kind === 'number' || term.kind === 'bigint'))
    tested(e, term.isUndefined);
}

function isNote(statement: Statement): boolean {
  return statement.kind === 'log' && statement.parts.length === 0 && statement.args.length > 0;
}

/**
 * A load that the kernel tests for `undefined` may be out of bounds with no fault, so it is made only where it is
 * in bounds. `boundsTests` has the test for each load's result, and `ir` has lost those that nothing reads.
 * The loads of `idleProbes` are dropped.
 */
export function* guardTestedLoads(
  ir: KernelIR,
  boundsTests: ReadonlyMap<Value, Value>,
  idleProbes: ReadonlySet<Value>,
): Steps<KernelIR> {
  const defined = new Set<Value | undefined>();
  const guarded = new Set<Value>();
  yield* visitStatements(ir.body.statements, (statement) => {
    for (const result of resultsOf(statement)) defined.add(result);
    if (statement.kind === 'load' && defined.has(boundsTests.get(statement.result)))
      guarded.add(statement.result);
  });
  if (idleProbes.size === 0 && !someStatement(ir.body.statements, isNote)) return ir;

  return yield* rewrite(ir, (statement, rewriter) => {
    if (statement.kind === 'op' && statement.op === 'isOutside')
      return [rewriter.op('leU', rewriter.values(statement.args).toReversed(), statement.at)];
    if (isNote(statement) || (statement.kind === 'load' && idleProbes.has(statement.result))) return [];
    if (statement.kind !== 'load' || !guarded.has(statement.result)) return undefined;
    const { result, at } = statement;
    const condition = rewriter.op('not', [rewriter.value(boundsTests.get(result)!)], at);
    const whenTrue = rewriter.nested(() => rewriter.instruction(statement));
    const results = rewriter.variablesLike([result]);
    const whenFalse = { statements: [], yields: [constant(result.type, 0)] };
    rewriter.emit({ kind: 'if', condition, whenTrue, whenFalse, results, at });
    return results;
  });
}
