import { andThen, bracket, isDue, isSteps, toSteps, type Steps, type Work } from '../steps.js';
import type {
  Block,
  Instruction,
  KernelIR,
  Loop,
  Operation,
  ScalarType,
  Statement,
  Value,
  Variable,
} from './nodes.js';
import { OPS, type Emit, type OpName } from './ops.js';
import type { SourcePosition } from './source.js';
import { isControl, resultsOf } from './walk.js';

/**
 * Sees each old statement in program order. To replace one, it emits what it likes through `rewriter` and
 * returns new values for the statement's results (`[]` drops a statement whose results nobody reads). To
 * keep one, it returns `undefined`, and the statement's blocks are visited in turn. One that visits blocks itself gives steps.
 */
export type Visitor = (statement: Statement, rewriter: Rewriter) => Work<readonly Value[] | undefined>;

/** A block, or the values of one that only yields them. */
export type Arm = Block | readonly Value[];

type WithoutResult<Each> = Each extends unknown ? Omit<Each, 'result'> : never;

/** Rebuilds a kernel's body through `visit`. */
export function* rewrite(ir: KernelIR, visit: Visitor): Steps<KernelIR> {
  return { ...ir, body: yield* new Rewriter(visit).block(ir.body) };
}

/**
 * Builds new code from old. Every variable of the new code is fresh, so an old block may be copied any
 * number of times, and may come from another function.
 */
export class Rewriter {
  readonly #visit: Visitor;
  readonly #replacements = new Map<Variable, Value>();
  #statements: Statement[] = [];
  #nextId = 0;

  constructor(visit: Visitor) {
    this.#visit = visit;
  }

  variable(type: ScalarType): Variable {
    return { kind: 'variable', id: this.#nextId++, type };
  }

  /** A fresh variable for each of `values`, of the same type. */
  variablesLike(values: readonly Value[]): Variable[] {
    return values.map((value) => this.variable(value.type));
  }

  /** What stands for an old value in the new code. */
  value(old: Value): Value {
    return old.kind === 'constant' ? old : this.#replacements.get(old)!;
  }

  values(old: readonly Value[]): Value[] {
    return old.map((value) => this.value(value));
  }

  /** From here on, `values` stand for the `old` variables. */
  bind(old: readonly Variable[], values: readonly Value[]): void {
    for (let index = 0; index < old.length; index++) this.#replacements.set(old[index]!, values[index]!);
  }

  /** Appends a new statement to the block being built. */
  emit(statement: Statement): void {
    this.#statements.push(statement);
  }

  /** Emits an operation on new values. Only conversions to a float need `type`. */
  op(op: OpName, args: readonly Value[], at: SourcePosition, type = resultType(op, args)): Variable {
    const result = this.variable(type);
    this.emit({ kind: 'op', op, args, result, at });
    return result;
  }

  /** Emits an instruction on new values, with a fresh result. */
  define(type: ScalarType, instruction: WithoutResult<Instruction>): Variable {
    const result = this.variable(type);
    this.emit({ ...instruction, result });
    return result;
  }

  /** Emits an `if` on new values, and gives its results. */
  branch(condition: Value, first: Arm, second: Arm, at: SourcePosition): Variable[] {
    const whenTrue = blockOf(first);
    const whenFalse = blockOf(second);
    const results = this.variablesLike(whenTrue.yields);
    this.emit({ kind: 'if', condition, whenTrue, whenFalse, results, at });
    return results;
  }

  /** Emits a loop like `old`, whose body `pass` builds. */
  *loop(old: Loop, pass: () => Work<readonly Value[]>, inits = this.values(old.inits)): Steps<Variable[]> {
    const params = this.variablesLike(old.params);
    this.bind(old.params, params);
    const body = yield* this.nested(() => toSteps(pass()));
    const results = this.variablesLike(old.results);
    this.emit({ kind: 'loop', params, inits, body, results, at: old.at });
    return results;
  }

  emitter(at: SourcePosition): Emit {
    return (op, ...args) => this.op(op, args, at);
  }

  /** Visits old statements into the block being built. */
  *statements(statements: readonly Statement[]): Steps {
    for (const old of statements) {
      const work = this.#visit(old, this);
      const results =
        (isSteps(work) ? yield* work : work) ??
        (isControl(old) ? yield* this.copy(old) : this.instruction(old));
      this.bind(resultsOf(old), results);
      if (isDue()) yield;
    }
  }

  /** Visits an old block's statements into the block being built, and returns its new yields. */
  *inline(old: Block): Steps<Value[]> {
    yield* this.statements(old.statements);
    return this.values(old.yields);
  }

  /** Visits an old block into a new one. */
  block(old: Block): Steps<Block> {
    return this.nested(() => this.inline(old));
  }

  /** Collects what `build` emits into a new block, which yields what `build` returns. */
  nested(build: () => Steps<readonly Value[]>): Steps<Block>;
  nested(build: () => readonly Value[]): Block;
  nested(build: () => Work<readonly Value[]>): Work<Block> {
    const outer = this.#statements;
    const statements: Statement[] = (this.#statements = []);
    return andThen(build(), (yields) => {
      this.#statements = outer;
      return { statements, yields };
    });
  }

  /** Emits old operations once more. The copies stand for them while `build` runs. */
  repeating<T>(operations: readonly Operation[], build: () => T): T {
    const results = operations.map(({ result }) => result);
    const earlier = this.values(results);
    for (const operation of operations) this.bind([operation.result], this.instruction(operation));
    return bracket(build, () => this.bind(results, earlier));
  }

  /** Emits an old statement as it is, visits its blocks, and returns its new results. */
  *copy(old: Statement): Steps<readonly Variable[]> {
    if (!isControl(old)) return this.instruction(old);
    if (old.kind === 'loop') return yield* this.loop(old, () => this.inline(old.body));
    const condition = this.value(old.condition);
    if (old.kind === 'if')
      return this.branch(
        condition,
        yield* this.block(old.whenTrue),
        yield* this.block(old.whenFalse),
        old.at,
      );
    this.emit({ kind: 'break', condition, values: this.values(old.values), at: old.at });
    return [];
  }

  /** As `copy`, at another position. It serves a visitor that inlines a function. */
  placed(old: Statement, at: SourcePosition): Work<readonly Variable[]> {
    return isControl(old) ? this.copy({ ...old, at }) : this.instruction({ ...old, at });
  }

  /** Emits an instruction like `old` on the new values `args`, and returns its new results. */
  instruction(old: Instruction, args: readonly Value[] = this.values(old.args)): readonly Variable[] {
    // Nearly all are operations, and a spread of objects of many shapes is slow.
    if (old.kind === 'op') return [this.op(old.op, args, old.at, old.result.type)];
    const result = old.result && this.variable(old.result.type);
    this.emit(result ? { ...old, args, result } : { ...old, args });
    return result ? [result] : [];
  }
}

function blockOf(arm: Arm): Block {
  return 'yields' in arm ? arm : { statements: [], yields: arm };
}

/** The type of the first form of `op` that takes `args`. */
export function resultType(op: OpName, args: readonly Value[]): ScalarType {
  const last = args.length - 1;
  return OPS[op].signatures.find((signature) => signature[0][last] === args[last]!.type)![1];
}
