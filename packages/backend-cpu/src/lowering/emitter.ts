import {
  ANY,
  between,
  constant,
  constantRange,
  FALSE,
  int,
  intersection,
  isConstant,
  linearRange,
  operationRange,
  OPS,
  range,
  settledComparison,
  termsKey,
  TRUE,
  valueKey,
  type Linear,
  type OpName,
  type Range,
  type ScalarType,
  type SourcePosition,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { andThen, bracket, type Steps, type Work } from '@lanewise/core/stepwise';
import {
  lanesOf,
  type Across,
  type Input,
  type VectorBlock,
  type VectorInstruction,
  type VectorStatement,
  type VectorVariable,
} from './program.js';

/** A block that is still being written, with the pure values that it can reuse. */
export interface Scope {
  readonly statements: VectorStatement[];
  readonly reusable: Map<string, Variable>;
  readonly parent: Scope | undefined;
}

type Unplaced<S> = S extends unknown ? Omit<S, 'at'> : never;

type Arm = () => readonly Value[] | void;
type LongArm = () => Work<readonly Value[] | void>;

/** Writes the vector program. It folds constants, reuses equal values and tracks what is known of each. */
export class Emitter {
  /** Given to every statement that is written. */
  at: SourcePosition;
  /** How a variable can be computed safely anywhere that its operands are known. */
  readonly recipes: Map<Variable, VectorInstruction> = new Map();
  /** Vectors that come from memory, and so are unlikely to be consecutive. */
  readonly fromMemory: Set<Value> = new Set();
  #scope: Scope = { statements: [], reusable: new Map(), parent: undefined };
  readonly #ranges = new Map<Variable, Range>();
  readonly #earlierRanges: [Variable, Range][] = [];
  #nextId = 0;

  constructor(at: SourcePosition) {
    this.at = at;
  }

  get nextId(): number {
    return this.#nextId;
  }

  variable(type: ScalarType, lanes = 1): Variable {
    const id = this.#nextId++;
    if (lanes === 1) return { kind: 'variable', id, type };
    const vector: VectorVariable = { kind: 'variable', id, type, lanes };
    return vector;
  }

  emit(statement: Unplaced<VectorStatement>): void {
    this.#scope.statements.push({ at: this.at, ...statement });
  }

  newScope(): Scope {
    return { statements: [], reusable: new Map(), parent: this.#scope };
  }

  within<T>(scope: Scope, write: () => T): T {
    const outer = this.#scope;
    this.#scope = scope;
    return bracket(write, () => (this.#scope = outer));
  }

  block(write: Arm): VectorBlock;
  block(write: () => Steps<readonly Value[] | void>): Steps<VectorBlock>;
  block(write: LongArm): Work<VectorBlock>;
  block(write: LongArm): Work<VectorBlock> {
    const scope = this.newScope();
    return andThen(this.within(scope, write), (yields) => ({
      yields: yields ?? [],
      statements: scope.statements,
    }));
  }

  /** An `if` on a scalar. A result is a vector where either arm's value is one. */
  branch(condition: Value, whenTrue: Arm, whenFalse?: Arm): readonly Value[];
  branch(condition: Value, whenTrue: LongArm, whenFalse?: LongArm): Work<readonly Value[]>;
  branch(condition: Value, whenTrue: LongArm, whenFalse: LongArm = (): void => {}): Work<readonly Value[]> {
    if (condition.kind === 'constant')
      return andThen(condition.value ? whenTrue() : whenFalse(), (values) => values ?? []);
    return andThen(this.block(whenTrue), (first) =>
      andThen(this.block(whenFalse), (second) => {
        const results = first.yields.map((value, index) =>
          this.derived(value.type, [value, second.yields[index]!]),
        );
        this.emit({ kind: 'if', condition, whenTrue: first, whenFalse: second, results });
        return results;
      }),
    );
  }

  /** Counts from `begin` to just below `end`, both at least 0. */
  count(begin: Value, end: Value, body: (index: Value) => Steps): Steps;
  count(begin: Value, end: Value, body: (index: Value) => void): void;
  count(begin: Value, end: Value, body: (index: Value) => Work<void>): Work<void> {
    if (begin.kind === 'constant' && isConstant(end, begin.value + 1)) return body(begin);
    const index = this.variable('i32');
    const pass: LongArm = () => {
      this.emit({ kind: 'break', condition: this.op('le', end, index), values: [] });
      this.narrow(index, range(this.rangeOf(begin).low, this.rangeOf(end).high - 1));
      return andThen(body(index), () => [this.op('add', index, int(1))]);
    };
    return andThen(this.block(pass), (block) =>
      this.emit({ kind: 'loop', params: [index], inits: [begin], body: block, results: [] }),
    );
  }

  /** For every operation whose operands decide the result's type. */
  op(op: OpName, ...args: Value[]): Value {
    const [, type] = OPS[op].signatures.find(([types]) => types.every((t, i) => t === args[i]!.type))!;
    return this.typedOp(op, type, args);
  }

  typedOp(op: OpName, type: ScalarType, args: readonly Value[]): Value {
    const simpler = this.#fold(op, type, args);
    if (simpler) return simpler;
    const isOfIntegers = type === 'i32' && args.at(-1)!.type === 'i32';
    const known = isOfIntegers
      ? operationRange(
          { op, args },
          type,
          args.map((arg) => this.rangeOf(arg)),
        )
      : ANY;
    if (known.low === known.high) return int(known.low);
    const result = this.#pure(
      `${op} ${type} ${args.map(valueKey).join()}`,
      () => this.derived(type, args),
      (variable, at) => ({ kind: 'op', op, args, result: variable, at }),
    );
    this.narrow(result, known);
    return result;
  }

  input(name: Input['name'], index: number, type: ScalarType, known: Range = ANY): Variable {
    const result = this.#pure(
      `${name} ${index}`,
      () => this.variable(type),
      (variable, at) => ({ kind: 'input', name, index, args: [], result: variable, at }),
    );
    this.narrow(result, known);
    return result;
  }

  holds(forms: readonly Linear[], pivot?: Variable): Variable {
    const args = forms.flatMap(({ terms }) => terms.map(([variable]) => variable));
    return this.#pure(
      `holds ${forms.map((form) => `${termsKey(form)}+${form.offset}`).join(' ')}`,
      () => this.variable('bool'),
      (result, at) => ({ kind: 'holds', forms, pivot, args, result, at }),
    );
  }

  ramp(stride: number, lanes: number): Variable {
    const result = this.#pure(
      `ramp ${stride} ${lanes}`,
      () => this.variable('i32', lanes),
      (variable, at) => ({ kind: 'ramp', stride, args: [], result: variable, at }),
    );
    const last = stride * (lanes - 1);
    this.narrow(result, between(Math.min(0, last), Math.max(0, last)));
    return result;
  }

  /** A real vector, as `sum` and `prefix` need: a scalar does not say how many lanes it stands for. */
  broadcast(value: Value, lanes: number): Value {
    if (lanesOf(value) === lanes) return value;
    const result = this.variable(value.type, lanes);
    this.emit({ kind: 'op', op: 'select', args: [TRUE, value, value], result });
    return result;
  }

  across(op: Across['op'], value: Value): Value {
    if (lanesOf(value) === 1) return value;
    return this.#pure(
      `${op} ${valueKey(value)}`,
      () => this.variable(value.type, op === 'prefix' ? lanesOf(value) : 1),
      (result, at) => ({ kind: 'across', op, args: [value], result, at }),
    );
  }

  permute(vectors: readonly Value[], lanes: number, source: (lane: number) => number): Variable {
    const args = vectors.map((vector) => this.broadcast(vector, lanes));
    const sources = Array.from({ length: lanes }, (_, lane) => source(lane));
    return this.#pure(
      `permute ${args.map(valueKey).join()} ${sources.join()}`,
      () => this.derived(args[0]!.type, args),
      (result, at) => ({ kind: 'permute', sources, args, result, at }),
    );
  }

  likely(condition: Value): Value {
    if (condition.kind === 'constant') return condition;
    return this.#pure(
      `likely ${condition.id}`,
      () => this.variable('bool'),
      (result, at) => ({ kind: 'likely', args: [condition], result, at }),
    );
  }

  /** The form's value, wrapped to 32 bits. */
  evaluate(form: Linear): Value {
    let sum: Value = int(0);
    for (const [variable, coefficient] of form.terms) {
      sum = this.op('add', sum, this.op('mul', variable, int(coefficient)));
    }
    const result = this.op('add', sum, int(form.offset));
    const { low, high } = this.rangeOfForm(form);
    this.narrow(result, between(low, high));
    return result;
  }

  rangeOf(value: Value): Range {
    return value.kind === 'constant' ? constantRange(value) : (this.#ranges.get(value) ?? ANY);
  }

  /** Of the sum without wrapping. */
  rangeOfForm(form: Linear): Range {
    return linearRange(form, (variable) => this.rangeOf(variable));
  }

  /** Adds to what is known of an integer. */
  narrow(value: Value, bounds: Range): void {
    const known = this.rangeOf(value);
    if (value.kind === 'constant' || (bounds.low <= known.low && bounds.high >= known.high)) return;
    this.#earlierRanges.push([value, known]);
    this.#ranges.set(value, intersection(known, bounds));
  }

  /** Returns a function that forgets every range learnt from now on, as they may rest on an assumption. */
  checkpoint(): () => void {
    const count = this.#earlierRanges.length;
    return () => {
      for (const [variable, known] of this.#earlierRanges.splice(count).toReversed())
        this.#ranges.set(variable, known);
    };
  }

  /** A new variable that is computed from `sources`. */
  derived(
    type: ScalarType,
    sources: readonly Value[],
    lanes: number = Math.max(...sources.map(lanesOf)),
  ): Variable {
    const result = this.variable(type, lanes);
    if (sources.some((source) => this.fromMemory.has(source))) this.fromMemory.add(result);
    return result;
  }

  #pure(
    key: string,
    create: () => Variable,
    define: (result: Variable, at: SourcePosition) => VectorInstruction,
  ): Variable {
    for (let scope: Scope | undefined = this.#scope; scope; scope = scope.parent) {
      const known = scope.reusable.get(key);
      if (known) return known;
    }
    const result = create();
    const instruction = define(result, this.at);
    this.#scope.statements.push(instruction);
    this.#scope.reusable.set(key, result);
    this.recipes.set(result, instruction);
    return result;
  }

  #fold(op: OpName, type: ScalarType, args: readonly Value[]): Value | undefined {
    const [a, b = a, c = a] = args as [Value, Value?, Value?];
    if (a.kind === 'constant' && b.kind === 'constant' && c.kind === 'constant') {
      const value = OPS[op].evaluate(a.type, a.value, b.value, c.value);
      // A constant does not keep the bits of a NaN.
      if (!Number.isNaN(value) || type === 'i32') return constant(type, value);
    }
    if (op === 'select') {
      if (a.kind === 'constant') return a.value ? b : c;
      return valueKey(b) === valueKey(c) ? b : undefined;
    }
    if (a.type === 'i32' && type === 'bool') {
      const answer = settledComparison(op, this.rangeOf(a), this.rangeOf(b));
      return answer === undefined ? undefined : constant('bool', Number(answer));
    }
    if (type !== 'i32' && type !== 'bool') return undefined;
    const [known, other] = a.kind === 'constant' ? [a, b] : [b, a];
    if (isConstant(known, 0) && (op === 'add' || op === 'or' || op === 'xor')) return other;
    if (isConstant(known, 0) && (op === 'and' || op === 'mul')) return type === 'bool' ? FALSE : known;
    if (isConstant(known, 1) && (op === 'mul' || (op === 'and' && type === 'bool'))) return other;
    if (isConstant(known, 1) && op === 'or' && type === 'bool') return known;
    return undefined;
  }
}
