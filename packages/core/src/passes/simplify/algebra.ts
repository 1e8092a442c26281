import type { Range } from '../../analysis/values/range.js';
import type { Value } from '../../ir/nodes.js';
import { OPS, type OpName } from '../../ir/ops.js';

/** What an identity may ask and do. */
export interface Algebra {
  /** Gives the simplest value for an operation, and emits it if need be. */
  op(op: OpName, ...args: Value[]): Value;
  /** The operands of `value`, if `op` made it. */
  match(value: Value, op: OpName): readonly Value[] | undefined;
  range(value: Value): Range;
}

/**
 * Gives something simpler with the same bits, or nothing. The operands are not all constants, and a
 * commutative operation has its constant on the right.
 */
export type Identity = (algebra: Algebra, a: Value, b: Value, c: Value) => Value | undefined;

export type Identities = Partial<Record<OpName, Identity>>;

/** The comparison that holds exactly when this one does not. */
export function inverseOf(op: OpName, args: readonly Value[]): { op: OpName; args: Value[] } | undefined {
  const inverse = OPS[op].opposite;
  if (!inverse) return undefined;
  if (op === 'eq' || op === 'ne') return { op: inverse, args: [...args] };
  return args[0]!.type === 'i32' ? { op: inverse, args: args.toReversed() } : undefined;
}
