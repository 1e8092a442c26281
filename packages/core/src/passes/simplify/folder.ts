import { ANY, type Range } from '../../analysis/values/range.js';
import { operationRange } from '../../analysis/values/transfers.js';
import { evaluate } from '../../ir/evaluate.js';
import type { Operation, ScalarType, Value, Variable } from '../../ir/nodes.js';
import { OPS, type OpName } from '../../ir/ops.js';
import { resultType } from '../../ir/rewrite.js';
import { constant } from '../../ir/values.js';
import type { Algebra, Identities } from './algebra.js';
import { FLOAT_IDENTITIES } from './float-identities.js';
import { INTEGER_IDENTITIES } from './integer-identities.js';
import { LOGIC_IDENTITIES } from './logic-identities.js';

/** By the type of the first operand. */
const IDENTITIES: Readonly<Record<ScalarType, Identities>> = {
  bool: LOGIC_IDENTITIES,
  i32: INTEGER_IDENTITIES,
  f32: FLOAT_IDENTITIES,
  f64: FLOAT_IDENTITIES,
};

export type Computation = Pick<Operation, 'op' | 'args'>;

/**
 * Folds constants, applies the identities and shares equal computations. Whatever writes operations extends it, and
 * says where they go and what it knows there.
 */
export abstract class Folder<Key> implements Algebra {
  readonly #definitions = new Map<Value, Computation>();

  abstract range(value: Value): Range;
  /** Adds to what is known of an integer. */
  abstract narrow(value: Value, bounds: Range): void;
  /** What was defined under this key, if that can be used here. */
  abstract recall(key: Key): Value | undefined;
  /** Equal exactly for equal computations, in either order of operands that commute. */
  protected abstract keyOf(computation: Computation, type: ScalarType): Key;
  /** Writes an operation that has no simpler form. */
  protected abstract define(computation: Computation, type: ScalarType, key: Key): Variable;

  definitionOf(value: Value): Computation | undefined {
    return this.#definitions.get(value);
  }

  match(value: Value, op: OpName): readonly Value[] | undefined {
    const definition = this.#definitions.get(value);
    return definition?.op === op ? definition.args : undefined;
  }

  /** Only conversions to a float need `operation`, which is told the result's type. */
  op(op: OpName, ...args: Value[]): Value {
    return this.operation(op, args, resultType(op, args));
  }

  operation(op: OpName, operands: readonly Value[], type: ScalarType): Value {
    let args = operands;
    if (args[0]!.kind === 'constant') {
      const folded = evaluate(op, args, type);
      if (folded) return folded;
      if (OPS[op].commutes) args = [args[1]!, args[0]!, ...args.slice(2)];
    }
    const a = args[0]!;
    if (op === 'toFloat' && a.type === type) return a;
    if (op === 'toFloatU' && this.range(a).low >= 0) return this.operation('toFloat', args, type);
    const simpler = IDENTITIES[a.type][op]?.(this, a, args[1]!, args[2]!);
    if (simpler) return simpler;

    const computation = { op, args };
    const range =
      type === 'i32' && (op === 'select' || a.type === 'i32')
        ? operationRange(
            computation,
            type,
            args.map((arg) => this.range(arg)),
          )
        : ANY;
    if (range.low === range.high) return constant('i32', range.low);
    const key = this.keyOf(computation, type);
    let result = this.recall(key);
    if (!result) this.#definitions.set((result = this.define(computation, type, key)), computation);
    this.narrow(result, range);
    return result;
  }
}
