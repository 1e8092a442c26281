import type { KernelIR, Value } from '../ir/nodes.js';
import { rewrite } from '../ir/rewrite.js';
import { constant } from '../ir/values.js';
import { forEachStatement, resultsOf } from '../ir/walk.js';

/**
 * A load that the kernel tests for `undefined` may be out of bounds with no fault, so it is made only where it is
 * in bounds. `boundsTests` has the test for each load's result, and `ir` has lost those that nothing reads.
 * The loads of `idleProbes` are dropped.
 */
export function guardTestedLoads(
  ir: KernelIR,
  boundsTests: ReadonlyMap<Value, Value>,
  idleProbes: ReadonlySet<Value>,
): KernelIR {
  const defined = new Set<Value | undefined>();
  const tested = new Set<Value>();
  forEachStatement(ir.body.statements, (statement) => {
    for (const result of resultsOf(statement)) defined.add(result);
    if (statement.kind === 'load' && defined.has(boundsTests.get(statement.result)))
      tested.add(statement.result);
  });
  if (tested.size + idleProbes.size === 0) return ir;

  return rewrite(ir, (statement, rewriter) => {
    if (statement.kind === 'op' && statement.op === 'isOutside')
      return [rewriter.op('leU', rewriter.values(statement.args).toReversed(), statement.at)];
    if (statement.kind === 'load' && idleProbes.has(statement.result)) return [];
    if (statement.kind !== 'load' || !tested.has(statement.result)) return undefined;
    const { result, at } = statement;
    const condition = rewriter.op('not', [rewriter.value(boundsTests.get(result)!)], at);
    const whenTrue = rewriter.nested(() => rewriter.copy(statement));
    const results = rewriter.variablesLike([result]);
    const whenFalse = { statements: [], yields: [constant(result.type, 0)] };
    rewriter.emit({ kind: 'if', condition, whenTrue, whenFalse, results, at });
    return results;
  });
}
