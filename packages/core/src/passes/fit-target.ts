import { ELEMENTS } from '../ir/elements.js';
import type { ArrayInfo, KernelIR, Value } from '../ir/nodes.js';
import type { Emit, OpName, OptionalOp } from '../ir/ops.js';
import { rewrite } from '../ir/rewrite.js';
import { someStatement } from '../ir/walk.js';
import type { Steps } from '../steps.js';
import { EXPANSIONS } from './expansions.js';

function asBits(array: ArrayInfo): ArrayInfo {
  const { coding } = ELEMENTS[array.element];
  if (!coding) return array;
  const values = array.space === 'table' && { values: array.values.map(coding.toBits) };
  return { ...array, element: 'u16', ...values };
}

/** Leaves no optional operation but those in `kept`, and turns each array of narrow floats into one of their bits. */
export function* fitToTarget(ir: KernelIR, kept: readonly OpName[]): Steps<KernelIR> {
  const isLacking = (op: OpName): op is OptionalOp => Object.hasOwn(EXPANSIONS, op) && !kept.includes(op);
  const hasWork =
    ir.arrays.some(({ element }) => ELEMENTS[element].coding) ||
    someStatement(ir.body.statements, (statement) => statement.kind === 'op' && isLacking(statement.op));
  if (!hasWork) return ir;

  const { body } = yield* rewrite(ir, (statement, rewriter) => {
    const op: Emit = (name, ...args) =>
      isLacking(name) ? EXPANSIONS[name](op, args[0]!, args[1]!) : rewriter.op(name, args, statement.at);
    if (statement.kind === 'op')
      return isLacking(statement.op) ? [op(statement.op, ...rewriter.values(statement.args))] : undefined;
    if (statement.kind !== 'load' && statement.kind !== 'store') return undefined;
    const { coding } = ELEMENTS[ir.arrays[statement.array]!.element];
    if (!coding) return undefined;
    const [index, value] = rewriter.values(statement.args) as [Value, Value];
    if (statement.kind === 'store') return rewriter.instruction(statement, [index, coding.narrow(op, value)]);
    return [coding.widen(op, rewriter.define('i32', { ...statement, args: [index] }))];
  });
  return { ...ir, arrays: ir.arrays.map(asBits), body };
}
