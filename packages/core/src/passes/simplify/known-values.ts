import { refine } from '../../analysis/values/conditions.js';
import { ANY, constantRange, intersection, type Range } from '../../analysis/values/range.js';
import type { Instruction, ScalarType, Value, Variable } from '../../ir/nodes.js';
import { OPS, type OpName } from '../../ir/ops.js';
import type { Rewriter } from '../../ir/rewrite.js';
import { ScopedMap } from '../../ir/scoped-map.js';
import type { SourcePosition } from '../../ir/source.js';
import { FALSE, TRUE, valueKey } from '../../ir/values.js';
import { inverseOf } from './algebra.js';
import { Folder, type Computation } from './folder.js';

/** How far into a tree of `and`, `or` and `not` an assumption is followed. */
const MAX_ASSUMPTION_DEPTH = 4;

/** A value that is one of two, by a condition. A side that is not visible outside its `if` is missing. */
export interface Choice {
  readonly condition: Value;
  readonly whenTrue: Value | undefined;
  readonly whenFalse: Value | undefined;
}

/** What is known of the new code's values at the place being built. It emits operations in their simplest form. */
export class KnownValues extends Folder<string> {
  /** Where the operations that it emits come from. */
  at: SourcePosition;
  readonly #rewriter: Rewriter;
  readonly #choices = new Map<Value, Choice>();
  /** From a computation's key to its result, and from a condition to its truth. */
  readonly #equals = new ScopedMap<string | Value, Value>();
  readonly #ranges = new ScopedMap<Value, Range>();

  constructor(rewriter: Rewriter, at: SourcePosition) {
    super();
    this.#rewriter = rewriter;
    this.at = at;
  }

  /** Forgets afterwards what `body` computed and assumed. */
  scope<T>(body: () => T): T {
    return this.#equals.scope(() => this.#ranges.scope(body));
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

  /** Emits an instruction that reads something from outside, and remembers its result under `key`. */
  fetch(old: Instruction, args: readonly Value[], key: string, range: Range): Value {
    const result = this.#rewriter.instruction(old, args)[0]!;
    this.remember(key, result);
    this.setRange(result, range);
    return result;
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
    const definition = this.definitionOf(condition);
    if (!definition) return;
    const { op, args } = definition;
    if (op === 'not') this.assume(args[0]!, !truth, depth + 1);
    if (op === (truth ? 'and' : 'or')) for (const arg of args) this.assume(arg, truth, depth + 1);
    const inverseKey = this.#inverseKey(condition);
    if (inverseKey) this.#equals.set(this.#computed(inverseKey) ?? inverseKey, truth ? FALSE : TRUE);
    if (args[0]!.type !== 'i32') return;
    const refined = refine({ test: definition, truth }, this.range(args[0]!), this.range(args[1]!));
    refined.forEach((range, index) => this.narrow(args[index]!, range));
  }

  override operation(op: OpName, operands: readonly Value[], type: ScalarType): Value {
    return this.resolve(super.operation(op, operands, type));
  }

  narrow(value: Value, bounds: Range): void {
    if (value.kind === 'variable' && bounds !== ANY)
      this.#ranges.set(value, intersection(this.range(value), bounds));
  }

  protected keyOf({ op, args }: Computation, type: ScalarType): string {
    const first = valueKey(args[0]!);
    const second = args[1] ? valueKey(args[1]) : '';
    const third = args[2] ? valueKey(args[2]) : '';
    const pair = first > second && OPS[op].commutes ? `${second},${first}` : `${first},${second}`;
    return `${op} ${type} ${pair},${third}`;
  }

  protected define({ op, args }: Computation, type: ScalarType, key: string): Variable {
    const result = this.#rewriter.op(op, args, this.at, type);
    this.#equals.set(key, result);
    if (op === 'select')
      this.#choices.set(result, { condition: args[0]!, whenTrue: args[1], whenFalse: args[2] });
    return result;
  }

  #inverseKey(condition: Value): string | undefined {
    const definition = this.definitionOf(condition);
    const inverse = definition && inverseOf(definition.op, definition.args);
    return inverse && this.keyOf(inverse, 'bool');
  }

  #computed(key: string | undefined): Value | undefined {
    const value = key === undefined ? undefined : this.#equals.get(key);
    return value?.kind === 'variable' ? value : undefined;
  }
}
