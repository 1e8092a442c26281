import type { Constant, ScalarType, Value } from './nodes.js';
import { OPS, type OpName } from './ops.js';
import { constant } from './values.js';

/** These give a NaN particular bits, which a `Constant` cannot hold. */
const SETS_NAN_BITS: ReadonlySet<OpName> = new Set(['bitcast', 'neg']);

/** The result of an operation, if all its operands are constants and a constant can stand for it. */
export function evaluate(
  op: OpName,
  args: readonly (Value | undefined)[],
  type: ScalarType,
): Constant | undefined {
  if (!args.every((arg) => arg?.kind === 'constant')) return undefined;
  const result = constant(
    type,
    OPS[op].evaluate(args[0]!.type, args[0]!.value, args[1]?.value ?? 0, args[2]?.value ?? 0),
  );
  return Number.isNaN(result.value) && SETS_NAN_BITS.has(op) ? undefined : result;
}
