import { analyzeUniformity } from '../analysis/uniformity.js';
import type { KernelIR, Operation, Statement, Value } from '../ir/nodes.js';
import { rewrite } from '../ir/rewrite.js';
import { visitStatements } from '../ir/walk.js';
import type { Steps } from '../steps.js';

/** A `break` fires when either part holds, or if `negated`, when either fails. */
interface Parts {
  readonly uniformFirst: readonly Value[];
  readonly negated: boolean;
}

/** Gives the uniform half of a test like `i < n && d < 4` a `break` of its own, so that it stays scalar. */
export function* splitExits(ir: KernelIR): Steps<KernelIR> {
  const definitions = new Map<Value, Operation>();
  const splits = new Map<Statement, Parts>();
  const tests = new Map<Statement, { test: Operation; negated: boolean }>();
  yield* visitStatements(ir.body.statements, (statement) => {
    if (statement.kind === 'op') definitions.set(statement.result, statement);
    if (statement.kind !== 'break') return;
    const outer = definitions.get(statement.condition);
    const negated = outer?.op === 'not';
    const test = negated ? definitions.get(outer.args[0]!) : outer;
    if (test?.op === (negated ? 'and' : 'or')) tests.set(statement, { test, negated });
  });
  if (tests.size === 0) return ir;
  const uniformity = yield* analyzeUniformity(ir);
  for (const [statement, { test, negated }] of tests) {
    const [left, right] = test.args.map((arg) => uniformity.isUniform(arg));
    if (left !== right)
      splits.set(statement, { uniformFirst: left ? test.args : test.args.toReversed(), negated });
  }
  if (splits.size === 0) return ir;

  return yield* rewrite(ir, (statement, rewriter) => {
    const parts = splits.get(statement);
    if (!parts || statement.kind !== 'break') return undefined;
    for (const part of rewriter.values(parts.uniformFirst)) {
      const condition = parts.negated ? rewriter.op('not', [part], statement.at) : part;
      rewriter.emit({ ...statement, condition, values: rewriter.values(statement.values) });
    }
    return [];
  });
}
