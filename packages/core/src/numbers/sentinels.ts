import { Definitions } from '../analysis/values/definitions.js';
import type { KernelIR, Statement, Value } from '../ir/nodes.js';
import { rewrite } from '../ir/rewrite.js';
import { constant } from '../ir/values.js';
import { someStatement } from '../ir/walk.js';
import type { Steps } from '../steps.js';
import { isNumber } from './forms.js';

/**
 * A running maximum of u32 data may start at -1, which must not win an `atomicMax`. Any other negative number keeps its
 * bits there, since keys such as `(score << 16) | index` are negative in JavaScript.
 */
export function* settleSentinels(ir: KernelIR): Steps<KernelIR> {
  const isUnsignedMax = (statement: Statement): boolean =>
    statement.kind === 'atomic' && statement.op === 'max' && ir.arrays[statement.array]!.element === 'u32';
  if (!someStatement(ir.body.statements, isUnsignedMax)) return ir;
  const definitions = yield* Definitions.find(ir.body.statements);
  const isChoice = (value: Value): boolean =>
    isNumber(value) &&
    (definitions.incoming(value) !== undefined ||
      ['select', 'max'].includes(definitions.operationOf(value)?.op ?? ''));

  return yield* rewrite(ir, (statement, rewriter) => {
    if (statement.kind !== 'atomic' || !isUnsignedMax(statement)) return undefined;
    const { args, at } = statement;
    const bits = definitions.operationOf(args[1]!);
    if (bits?.op !== 'wrapToInt') return undefined;
    const op = rewriter.emitter(at);
    let number = rewriter.value(bits.args[0]!);
    for (const source of definitions.ancestry(bits.args, isChoice)) {
      if (source.kind !== 'constant' || !(source.value < 0)) continue;
      number = op('select', op('eq', number, source), constant('f64', 0), number);
    }
    return rewriter.instruction(statement, [rewriter.value(args[0]!), op('wrapToInt', number)]);
  });
}
