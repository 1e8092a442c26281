import {
  ANY,
  constantRange,
  Folder,
  int,
  intersection,
  isConstant,
  OPS,
  range,
  type Block,
  type Computation,
  type Control,
  type Leaf,
  type OpName,
  type Range,
  type ScalarType,
  type SourcePosition,
  type Statement,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { andThen, bracket, type Steps, type Work } from '@lanewise/core/stepwise';
import { lanesOf, mostLanes, type Likely, type VectorVariable } from './lowering/program.js';
import { OperationNumbers } from './operation-numbers.js';

/** Names a pure value. */
export type Key = string | number;

/** A block that is still being written, with the pure values that it can reuse. */
export interface Scope<L extends Leaf> {
  readonly statements: Statement<L>[];
  readonly reusable: Map<Key, Variable>;
  readonly parent: Scope<L> | undefined;
  /** A `cold` one is the arm that is seldom taken. */
  readonly kind: 'plain' | 'loop' | 'cold';
  readonly depth: number;
}

/** A loop whose body is being written. */
export interface OpenLoop<L extends Leaf> {
  readonly body: Scope<L>;
  readonly params: readonly Variable[];
  /** Leaves the loop with these results if the condition holds. It must stand directly in the body. */
  exit(condition: Value, results?: readonly Value[]): void;
  /** Adds a parameter. `next` is written at the end of the body, or else by `advance`. */
  carry(init: Value, next: (param: Variable) => Value): Variable;
  advance(): void;
}

type Unplaced<S> = S extends unknown ? Omit<S, 'at'> : never;
export type Unfinished<S> = S extends unknown ? Omit<S, 'at' | 'result'> : never;

type Arm = () => readonly Value[] | void;
type LongArm = () => Work<readonly Value[] | void>;

export function newScope<L extends Leaf>(parent?: Scope<L>, kind: Scope<L>['kind'] = 'plain'): Scope<L> {
  return { statements: [], reusable: new Map(), parent, kind, depth: (parent?.depth ?? -1) + 1 };
}

/** Writes core's control flow around the instructions `L`, and tracks the range of each integer. */
export abstract class BlockWriter<L extends Leaf> extends Folder<Key> {
  /** Given to every statement that is written. */
  at: SourcePosition;
  protected readonly numbers: OperationNumbers = new OperationNumbers();
  #scope: Scope<L> = newScope();
  readonly #ranges = new Map<Variable, Range>();
  readonly #earlierRanges: [Variable, Range][] = [];
  readonly #likely = new Set<Value>();
  #nextId = 0;
  #isOnVectors = false;

  constructor(at: SourcePosition) {
    super();
    this.at = at;
  }

  /** A new variable that can hold any of `sources`. */
  abstract derived(type: ScalarType, sources: readonly Value[]): Variable;

  get scope(): Scope<L> {
    return this.#scope;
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

  emit(statement: Unplaced<L> | Unplaced<Control<L>>): void {
    this.#scope.statements.push({ at: this.at, ...statement } as Statement<L>);
  }

  /** Whether what was written in that scope can be seen from this one. */
  isInside(outer: Scope<L>): boolean {
    let scope = this.#scope;
    while (scope.depth > outer.depth) scope = scope.parent!;
    return scope === outer;
  }

  newScope(kind?: Scope<L>['kind']): Scope<L> {
    return newScope(this.#scope, kind);
  }

  within<T>(scope: Scope<L>, write: () => T): T {
    const outer = this.#scope;
    this.#scope = scope;
    return bracket(write, () => (this.#scope = outer));
  }

  block(write: Arm, scope?: Scope<L>): Block<L>;
  block(write: () => Steps<readonly Value[] | void>, scope?: Scope<L>): Steps<Block<L>>;
  block(write: LongArm, scope?: Scope<L>): Work<Block<L>>;
  block(write: LongArm, scope: Scope<L> = this.newScope()): Work<Block<L>> {
    return andThen(this.within(scope, write), (yields) => ({
      yields: yields ?? [],
      statements: scope.statements,
    }));
  }

  /** An `if` on a scalar. */
  branch(condition: Value, whenTrue: Arm, whenFalse?: Arm): readonly Value[];
  branch(condition: Value, whenTrue: LongArm, whenFalse?: LongArm): Work<readonly Value[]>;
  branch(condition: Value, whenTrue: LongArm, whenFalse: LongArm = (): void => {}): Work<readonly Value[]> {
    if (condition.kind === 'constant')
      return andThen(condition.value ? whenTrue() : whenFalse(), (values) => values ?? []);
    return andThen(this.block(whenTrue), (first) =>
      andThen(
        this.block(whenFalse, this.newScope(this.#likely.has(condition) ? 'cold' : 'plain')),
        (second) => {
          const results = first.yields.map((value, index) =>
            this.derived(value.type, [value, second.yields[index]!]),
          );
          this.emit({ kind: 'if', condition, whenTrue: first, whenFalse: second, results });
          return results;
        },
      ),
    );
  }

  /** `pass` gives the parameters of the next pass. */
  loop(
    starts: readonly Value[],
    pass: (loop: OpenLoop<L>) => Steps<readonly Value[]>,
  ): Steps<readonly Value[]>;
  loop(starts: readonly Value[], pass: (loop: OpenLoop<L>) => readonly Value[]): readonly Value[];
  loop(starts: readonly Value[], pass: (loop: OpenLoop<L>) => Work<readonly Value[]>): Work<readonly Value[]>;
  loop(
    starts: readonly Value[],
    pass: (loop: OpenLoop<L>) => Work<readonly Value[]>,
  ): Work<readonly Value[]> {
    const outer = this.#scope;
    const scope = this.newScope('loop');
    const like = (home: Scope<L>, values: readonly Value[]): Variable[] =>
      this.within(home, () => values.map((value) => this.derived(value.type, [value])));
    const inits = [...starts];
    const params = like(scope, starts);
    const [carried, advanced]: [(() => Value)[], Value[]] = [[], []];
    let results: Variable[] | undefined;
    const open: OpenLoop<L> = {
      body: scope,
      params: [...params],
      exit: (condition, values = []) => {
        results ??= like(outer, values);
        this.emit({ kind: 'break', condition, values });
      },
      carry: (init, next) => {
        const param = like(scope, [init])[0]!;
        inits.push(init);
        params.push(param);
        carried.push(() => next(param));
        return param;
      },
      advance: () => void advanced.push(...carried.splice(0).map((next) => next())),
    };
    const write: LongArm = () =>
      andThen(pass(open), (next) => {
        open.advance();
        return [...next, ...advanced];
      });
    return andThen(this.block(write, scope), (body) => {
      this.emit({ kind: 'loop', params, inits, body, results: results ?? [] });
      return results ?? [];
    });
  }

  /** Counts from `begin` to just below `end`, both at least 0. */
  count(begin: Value, end: Value, visit: (index: Value) => Steps): Steps;
  count(begin: Value, end: Value, visit: (index: Value) => void): void;
  count(begin: Value, end: Value, visit: (index: Value) => Work<void>): Work<void> {
    if (begin.kind === 'constant' && isConstant(end, begin.value + 1)) return visit(begin);
    const counting = this.loop([begin], ({ params: [index], exit }): Work<readonly Value[]> => {
      exit(this.op('le', end, index!));
      this.narrow(index!, range(this.range(begin).low, this.range(end).high - 1));
      return andThen(visit(index!), () => [this.op('add', index!, int(1))]);
    });
    return andThen(counting, () => {});
  }

  likely(condition: Value): Value {
    if (condition.kind === 'constant' || this.#likely.has(condition)) return condition;
    const result = this.pure(`likely ${condition.id}`, () => this.variable('bool'), {
      kind: 'likely',
      args: [condition],
    });
    this.#likely.add(result);
    return result;
  }

  override operation(op: OpName, operands: readonly Value[], type: ScalarType): Value {
    const outer = this.#isOnVectors;
    this.#isOnVectors = mostLanes(operands) > 1;
    const result = super.operation(op, operands, type);
    this.#isOnVectors = outer;
    return result;
  }

  /** An identity on vectors does not take a scalar apart: that would move the scalar's work into the lanes. */
  override match(value: Value, op: OpName): readonly Value[] | undefined {
    return this.#isOnVectors && lanesOf(value) === 1 ? undefined : super.match(value, op);
  }

  recall(key: Key): Variable | undefined {
    for (let scope: Scope<L> | undefined = this.#scope; scope; scope = scope.parent) {
      const known = scope.reusable.get(key);
      if (known) return known;
    }
    return undefined;
  }

  range(value: Value): Range {
    return value.kind === 'constant' ? constantRange(value) : (this.#ranges.get(value) ?? ANY);
  }

  narrow(value: Value, bounds: Range): void {
    if (bounds === ANY || value.kind === 'constant') return;
    const known = this.range(value);
    if (bounds.low <= known.low && bounds.high >= known.high) return;
    this.#earlierRanges.push([value, known]);
    this.#ranges.set(value, intersection(known, bounds));
  }

  /**
   * Returns a function that forgets every range learnt from now on, as they may rest on an assumption. Those of
   * variables from the id `keptFrom` up are kept.
   */
  checkpoint(keptFrom: number = Infinity): () => void {
    const count = this.#earlierRanges.length;
    return () => {
      const learnt = this.#earlierRanges.splice(count);
      for (const entry of learnt) if (entry[0].id >= keptFrom) this.#earlierRanges.push(entry);
      for (const [variable, known] of learnt.toReversed())
        if (variable.id < keptFrom) this.#ranges.set(variable, known);
    };
  }

  protected keyOf({ op, args }: Computation, type: ScalarType): Key {
    return this.numbers.of(op, type, args, OPS[op].commutes === true);
  }

  /** Writes an instruction whose result depends only on its operands, unless an equal one can be reused. */
  protected pure(
    key: string,
    create: () => Variable,
    instruction: Unfinished<L> | Unfinished<Likely>,
  ): Variable {
    return this.recall(key) ?? this.add(key, create(), instruction);
  }

  /** Writes it whatever has been written before, and takes the object over. */
  protected add(key: Key, result: Variable, instruction: Unfinished<L> | Unfinished<Likely>): Variable {
    this.#scope.statements.push(Object.assign(instruction, { result, at: this.at }) as unknown as L);
    this.#scope.reusable.set(key, result);
    return result;
  }
}
