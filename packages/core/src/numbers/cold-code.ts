import { Definitions, isGuard } from '../analysis/values/definitions.js';
import type { Block, KernelIR, Operation, Value } from '../ir/nodes.js';
import { rewrite } from '../ir/rewrite.js';
import { blocksOf, forEachUse, operandsOf } from '../ir/walk.js';
import { removeDeadArithmetic } from '../passes/dead-code.js';

/** Moves the operations that only the wide arms of guards need into those arms, where they are seldom run. */
export function sinkColdCode(ir: KernelIR): KernelIR {
  const definitions = new Definitions(ir.body.statements);
  const isOperation = (value: Value): boolean => definitions.operationOf(value) !== undefined;
  const needed: Value[] = [];
  const collect = ({ statements, yields }: Block): void => {
    needed.push(...yields);
    for (const statement of statements) {
      if (statement.kind !== 'op') needed.push(...operandsOf(statement));
      blocksOf(statement)
        .slice(0, isGuard(definitions.of, statement) ? 1 : 2)
        .forEach(collect);
    }
  };
  collect(ir.body);
  const hot = definitions.ancestry(needed, isOperation);

  const sunk = rewrite(ir, (guard, rewriter) => {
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
    const whenTrue = rewriter.block(guard.whenTrue);
    const whenFalse = rewriter.nested(() => rewriter.repeating(cold, () => rewriter.inline(guard.whenFalse)));
    const results = rewriter.variablesLike(guard.results);
    rewriter.emit({ ...guard, condition, whenTrue, whenFalse, results });
    return results;
  });
  return removeDeadArithmetic(sunk);
}
