import { evaluate } from './evaluate.js';
import type { Operation, ScalarType, Value, Variable } from './nodes.js';
import { OPS, type Emit, type OpName } from './ops.js';
import { resultType } from './rewrite.js';
import type { SourcePosition } from './source.js';
import { isConstant, sameValue } from './values.js';

/** Makes variables and operations. It folds constants and plain logic, so that conditions are known early. */
export abstract class OperationBuilder {
  /** The place in the source that new instructions belong to. */
  at: SourcePosition;
  #nextId: number;
  readonly #definitions = new Map<Value, Operation>();

  constructor(at: SourcePosition, firstId: number) {
    this.at = at;
    this.#nextId = firstId;
  }

  abstract append(operation: Operation): void;

  variable(type: ScalarType): Variable {
    return { kind: 'variable', id: this.#nextId++, type };
  }

  /** An operation whose result's type follows from its operands. */
  readonly op: Emit = (op, ...args) => this.convert(op, resultType(op, args), ...args);

  convert(op: OpName, type: ScalarType, ...args: Value[]): Value {
    return (OPS[op].library ? undefined : evaluate(op, args, type)) ?? this.unfolded(op, type, ...args);
  }

  unfolded(op: OpName, type: ScalarType, ...args: Value[]): Variable {
    const operation: Operation = { kind: 'op', op, args, result: this.variable(type), at: this.at };
    this.append(operation);
    this.remember(operation);
    return operation.result;
  }

  remember(operation: Operation): void {
    this.#definitions.set(operation.result, operation);
  }

  definitionOf(value: Value): Operation | undefined {
    return this.#definitions.get(value);
  }

  not(value: Value): Value {
    const { op, args: [a, b] = [] } = this.#definitions.get(value) ?? {};
    if (op === 'not') return a!;
    const opposite = op && OPS[op].opposite;
    const invertible = opposite && a!.type === 'i32';
    return invertible ? this.op(opposite, b!, a!) : this.op('not', value);
  }

  and(a: Value, b: Value): Value {
    if (a.kind === 'constant') return a.value ? b : a;
    if (b.kind === 'constant') return b.value ? a : b;
    return a === b ? a : this.op('and', a, b);
  }

  or(a: Value, b: Value): Value {
    if (a.kind === 'constant') return a.value ? a : b;
    if (b.kind === 'constant') return b.value ? b : a;
    return a === b ? a : this.op('or', a, b);
  }

  select(condition: Value, a: Value, b: Value): Value {
    if (condition.kind === 'constant') return condition.value ? a : b;
    if (sameValue(a, b)) return a;
    if (a.type !== 'bool') return this.op('select', condition, a, b);
    if (isConstant(a, 1)) return this.or(condition, b);
    if (isConstant(b, 0)) return this.and(condition, a);
    if (isConstant(a, 0)) return this.and(this.not(condition), b);
    return isConstant(b, 1) ? this.or(this.not(condition), a) : this.op('select', condition, a, b);
  }
}
