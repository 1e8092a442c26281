import { refine } from '../../analysis/values/conditions.js';
import { ANY, constantRange, intersection, type Range } from '../../analysis/values/range.js';
import { operationRange } from '../../analysis/values/transfers.js';
import { evaluate } from '../../ir/evaluate.js';
import type { Operation, ScalarType, Value } from '../../ir/nodes.js';
import type { OpName } from '../../ir/ops.js';
import { resultType, type Rewriter } from '../../ir/rewrite.js';
import { ScopedMap } from '../../ir/scoped-map.js';
import type { SourcePosition } from '../../ir/source.js';
import { constant, FALSE, TRUE, valueKey } from '../../ir/values.js';
import { inverseOf, type Algebra, type Identities } from './algebra.js';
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

/** In their first two operands. */
const COMMUTATIVE: ReadonlySet<OpName> = new Set([
  'add',
  'mul',
  'fma',
  'min',
  'max',
  'minU',
  'maxU',
  'and',
  'or',
  'xor',
  'eq',
  'ne',
]);

/** How far into a tree of `and`, `or` and `not` an assumption is followed. */
const MAX_ASSUMPTION_DEPTH = 4;

/** A value that is one of two, by a condition. A side that is not visible outside its `if` is missing. */
export interface Choice {
  readonly condition: Value;
  readonly whenTrue: Value | undefined;
  readonly whenFalse: Value | undefined;
}

function keyOf(op: OpName, args: readonly Value[], type: ScalarType): string {
  const keys = args.map(valueKey);
  if (COMMUTATIVE.has(op) && keys[0]! > keys[1]!) keys.unshift(...keys.splice(1, 1));
  return `${op} ${type} ${keys.join()}`;
}

/** What is known of the new code's values at the place being built. It emits operations in their simplest form. */
export class KnownValues implements Algebra {
  /** Where the operations that it emits come from. */
  at: SourcePosition;
  readonly #rewriter: Rewriter;
  readonly #definitions = new Map<Value, Pick<Operation, 'op' | 'args'>>();
  readonly #choices = new Map<Value, Choice>();
  /** From a computation's key to its result, and from a condition to its truth. */
  readonly #equals = new ScopedMap<string | Value, Value>();
  readonly #ranges = new ScopedMap<Value, Range>();

  constructor(rewriter: Rewriter, at: SourcePosition) {
    this.#rewriter = rewriter;
    this.at = at;
  }

  /** Forgets afterwards what `body` computed and assumed. */
  scope<T>(body: () => T): T {
    return this.#equals.scope(() => this.#ranges.scope(body));
  }

  match(value: Value, op: OpName): readonly Value[] | undefined {
    const definition = this.#definitions.get(value);
    return definition?.op === op ? definition.args : undefined;
  }

  range(value: Value): Range {
    return value.kind === 'constant' ? constantRange(value) : (this.#ranges.get(value) ?? ANY);
  }

  setRange(value: Value, range: Range): void {
    if (value.type === 'i32' && range !== ANY) this.#ranges.set(value, range);
  }

  setChoice(value: Value, choice: Choice): void {
    this.#choices.set(value, choice);
  }

  recall(key: string): Value | undefined {
    return this.#equals.get(key);
  }

  remember(key: string, value: Value): void {
    this.#equals.set(key, value);
  }

  /** What `value` comes to, given the conditions that hold here. */
  resolve(value: Value): Value {
    for (let choice = this.#choices.get(value); choice; choice = this.#choices.get(value)) {
      const truth = this.#equals.get(choice.condition);
      const chosen = truth && (truth === TRUE ? choice.whenTrue : choice.whenFalse);
      if (!chosen) break;
      value = chosen;
    }
    return value.type === 'bool' ? (this.#equals.get(value) ?? value) : value;
  }

  /** An earlier value that holds exactly when `condition` does not. */
  earlierOpposite(condition: Value): Value | undefined {
    const opposite = this.match(condition, 'not')?.[0] ?? this.#computed(this.#inverseKey(condition));
    return opposite?.kind === 'variable' && condition.kind === 'variable' && opposite.id < condition.id
      ? opposite
      : undefined;
  }

  assume(condition: Value, truth: boolean, depth = 0): void {
    if (condition.kind === 'constant' || depth > MAX_ASSUMPTION_DEPTH) return;
    this.#equals.set(condition, truth ? TRUE : FALSE);
    const definition = this.#definitions.get(condition);
    if (!definition) return;
    const { op, args } = definition;
    if (op === 'not') this.assume(args[0]!, !truth, depth + 1);
    if (op === (truth ? 'and' : 'or')) for (const arg of args) this.assume(arg, truth, depth + 1);
    const inverseKey = this.#inverseKey(condition);
    if (inverseKey) this.#equals.set(this.#computed(inverseKey) ?? inverseKey, truth ? FALSE : TRUE);
    if (args[0]!.type !== 'i32') return;
    const refined = refine({ test: definition, truth }, this.range(args[0]!), this.range(args[1]!));
    refined.forEach((range, index) => this.#narrow(args[index]!, range));
  }

  op(op: OpName, ...args: Value[]): Value {
    return this.operation(op, args, resultType(op, args));
  }

  operation(op: OpName, operands: readonly Value[], type: ScalarType): Value {
    const folded = evaluate(op, operands, type);
    if (folded) return folded;
    const swapped = operands[0]!.kind === 'constant' && COMMUTATIVE.has(op);
    const args = swapped ? [operands[1]!, operands[0]!, ...operands.slice(2)] : operands;
    const [a, b, c] = args as [Value, Value, Value];
    if (op === 'toFloat' && a.type === type) return a;
    if (op === 'toFloatU' && this.range(a).low >= 0) return this.operation('toFloat', args, type);
    const simpler = IDENTITIES[a.type][op]?.(this, a, b, c);
    if (simpler) return simpler;

    const range =
      type === 'i32' && (op === 'select' || a.type === 'i32')
        ? operationRange(
            { op, args },
            type,
            args.map((arg) => this.range(arg)),
          )
        : ANY;
    if (range.low === range.high) return constant('i32', range.low);
    const key = keyOf(op, args, type);
    const earlier = this.#equals.get(key);
    if (earlier) {
      this.#narrow(earlier, range);
      return this.resolve(earlier);
    }
    const result = this.#rewriter.op(op, args, this.at, type);
    this.#equals.set(key, result);
    this.#definitions.set(result, { op, args });
    this.setRange(result, range);
    if (op === 'select') this.#choices.set(result, { condition: a, whenTrue: b, whenFalse: c });
    return result;
  }

  #inverseKey(condition: Value): string | undefined {
    const definition = this.#definitions.get(condition);
    const inverse = definition && inverseOf(definition.op, definition.args);
    return inverse && keyOf(inverse.op, inverse.args, 'bool');
  }

  #computed(key: string | undefined): Value | undefined {
    const value = key === undefined ? undefined : this.#equals.get(key);
    return value?.kind === 'variable' ? value : undefined;
  }

  #narrow(value: Value, bounds: Range): void {
    if (value.kind === 'variable' && bounds !== ANY)
      this.#ranges.set(value, intersection(this.range(value), bounds));
  }
}
