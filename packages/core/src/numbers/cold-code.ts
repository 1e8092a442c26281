import { Definitions, isGuard } from '../analysis/values/definitions.js';
import type { Block, KernelIR, Operation, Value } from '../ir/nodes.js';
import { rewrite } from '../ir/rewrite.js';
import { blocksOf, forEachUse, operandsOf } from '../ir/walk.js';
import { removeDeadArithmetic } from '../passes/dead-code.js';
import { isDue, type Steps } from '../steps.js';

/** Moves the operations that only the wide arms of guards need into those arms, where they are seldom run. */
export function* sinkColdCode(ir: KernelIR): Steps<KernelIR> {
  const definitions = yield* Definitions.find(ir.body.statements);
  const isOperation = (value: Value): boolean => definitions.operationOf(value) !== undefined;
  const needed: Value[] = [];
  const collect = function* ({ statements, yields }: Block): Steps {
    needed.push(...yields);
    for (const statement of statements) {
      if (isDue()) yield;
      if (statement.kind !== 'op') needed.push(...operandsOf(statement));
      for (const block of blocksOf(statement).slice(0, isGuard(definitions.of, statement) ? 1 : 2))
        yield* collect(block);
    }
  };
  yield* collect(ir.body);
  const hot = definitions.ancestry(needed, isOperation);

  const sunk = yield* rewrite(ir, function* (guard, rewriter) {
    if (guard.kind !== 'if' || !isGuard(definitions.of, guard)) return undefined;
    const read = [...guard.whenFalse.yields];
    forEachUse(guard.whenFalse.statements, (value) => read.push(value));
    const isCold = (value: Value): boolean =>
      !hot.has(value) && isOperation(value) && definitions.isBefore(value, guard);
    const cold = definitions.inOrder(
      [...definitions.ancestry(read, isCold)]
        .filter(isCold)
        .map((value) => definitions.of(value) as Operation),
    );
    const condition = rewriter.value(guard.condition);
    const whenTrue = yield* rewriter.block(guard.whenTrue);
    const whenFalse = yield* rewriter.nested(() =>
      rewriter.repeating(cold, () => rewriter.inline(guard.whenFalse)),
    );
    return rewriter.branch(condition, whenTrue, whenFalse, guard.at);
  });
  return yield* removeDeadArithmetic(sunk);
}
