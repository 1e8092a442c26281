/** Finds the shared arrays whose zeros can be seen, by following one group's indices through the kernel. */
import {
  hasEffect,
  normalize,
  OPS,
  readArrays,
  type Atomic,
  type Builtin,
  type If,
  type KernelIR,
  type Load,
  type Loop,
  type Operation,
  type Statement,
  type Store,
  type Value,
} from '@lanewise/core/compiler';

/** In statements times threads. Past it, whatever is still in doubt is zeroed. */
const MAX_WORK = 4_000_000;
const [UNWRITTEN, SETTLED] = [-1, -2];

/** A number for each thread of the group. */
type Lanes = readonly number[];
/** For each element of an array: `UNWRITTEN`, `SETTLED`, or the thread that wrote it since the last barrier. */
type Writers = Map<number, Int16Array>;

/** The shared arrays of which some thread may read an element that nothing has written. */
export function arraysToZero(ir: KernelIR): ReadonlySet<number> {
  return new Rehearsal(ir).run();
}

/** Only values that follow from constants and `localId` are known. A write that may not happen is forgotten. */
class Rehearsal {
  readonly #ir: KernelIR;
  readonly #threads: Lanes;
  readonly #known = new Map<Value, Lanes | undefined>();
  readonly #zeroed = new Set<number>();
  /** Of the arrays that are still in doubt. */
  #writers: Writers = new Map();
  #work = 0;

  constructor(ir: KernelIR) {
    const [width, height, depth] = ir.workgroup;
    this.#ir = ir;
    this.#threads = Array.from({ length: width * height * depth }, (_, thread) => thread);
    for (const array of readArrays(ir)) {
      const info = ir.arrays[array]!;
      if (info.space === 'shared') this.#writers.set(array, new Int16Array(info.length).fill(UNWRITTEN));
    }
  }

  run(): ReadonlySet<number> {
    this.#block(this.#ir.body.statements, this.#threads);
    return this.#zeroed;
  }

  #block(statements: readonly Statement[], active: Lanes): void {
    for (const statement of statements) this.#statement(statement, active);
  }

  #statement(statement: Statement, active: Lanes): void {
    this.#work += this.#threads.length;
    for (const array of this.#writers.keys()) {
      if (this.#work > MAX_WORK) this.#zeroed.add(array);
      if (this.#zeroed.has(array)) this.#writers.delete(array);
    }
    if (this.#writers.size === 0 || active.length === 0) return;
    if (statement.kind === 'op') this.#known.set(statement.result, this.#evaluate(statement));
    else if (statement.kind === 'builtin') this.#known.set(statement.result, this.#ids(statement));
    else if (statement.kind === 'if') this.#branch(statement, active);
    else if (statement.kind === 'loop') this.#loop(statement, active);
    else if (statement.kind === 'barrier') this.#settle();
    else if (hasEffect(statement, 'indexes')) {
      this.#access(statement, active);
    }
  }

  #lanesOf(value: Value): Lanes | undefined {
    return value.kind === 'constant' ? this.#threads.map(() => value.value) : this.#known.get(value);
  }

  #evaluate({ op, args, result }: Operation): Lanes | undefined {
    const isKnown = (arg: Value): boolean => arg.kind === 'constant' || this.#known.get(arg) !== undefined;
    if (result.type === 'f32' || result.type === 'f64' || !args.every(isKnown)) return undefined;
    const [a, b = a, c = a] = args.map((arg) => this.#lanesOf(arg)!) as [Lanes, Lanes?, Lanes?];
    const { evaluate } = OPS[op];
    return a.map((first, thread) =>
      normalize(result.type, evaluate(args[0]!.type, first, b[thread]!, c[thread]!)),
    );
  }

  #ids({ name, axis }: Builtin): Lanes | undefined {
    if (name !== 'localId') return undefined;
    const { workgroup } = this.#ir;
    const stride = workgroup.slice(0, axis).reduce((product, size) => product * size, 1);
    return this.#threads.map((thread) => Math.floor(thread / stride) % workgroup[axis]);
  }

  #access({ kind, array, args }: Load | Store | Atomic, active: Lanes): void {
    const writers = this.#writers.get(array);
    if (!writers) return;
    const indices = this.#lanesOf(args[0]!);
    if (kind === 'store') {
      for (const thread of indices ? active : []) {
        if (writers[indices![thread]!] === UNWRITTEN) writers[indices![thread]!] = thread;
      }
      return;
    }
    // An index out of bounds finds no writer, and reads no element either.
    const isSafe = (thread: number): boolean =>
      [SETTLED, thread, undefined].includes(writers[indices![thread]!]);
    if (!indices || !active.every(isSafe)) this.#zeroed.add(array);
  }

  #settle(): void {
    for (const [array, writers] of this.#writers) {
      this.#work += writers.length;
      writers.forEach((writer, index) => (writers[index] = writer === UNWRITTEN ? UNWRITTEN : SETTLED));
      if (!writers.includes(UNWRITTEN)) this.#writers.delete(array);
    }
  }

  /** Checks the reads of code that may or may not run, and gives the writers as they would be after it. */
  #perhaps(statements: readonly Statement[], active: Lanes): Writers {
    const before = this.#writers;
    this.#writers = new Map([...before].map(([array, writers]) => [array, writers.slice()]));
    for (const writers of before.values()) this.#work += writers.length;
    this.#block(statements, active);
    const after = this.#writers;
    this.#writers = before;
    return after;
  }

  #branch({ condition, whenTrue, whenFalse }: If, active: Lanes): void {
    const holds = this.#lanesOf(condition);
    if (holds) {
      this.#block(
        whenTrue.statements,
        active.filter((thread) => holds[thread]),
      );
      this.#block(
        whenFalse.statements,
        active.filter((thread) => !holds[thread]),
      );
      return;
    }
    const first = this.#perhaps(whenTrue.statements, active);
    const second = this.#perhaps(whenFalse.statements, active);
    for (const [array, writers] of this.#writers) {
      // What both arms do, happens.
      const [a, b] = [first.get(array), second.get(array)];
      if (a && b) a.forEach((writer, index) => writer === b[index] && (writers[index] = writer));
    }
  }

  #loop({ params, inits, body }: Loop, entering: Lanes): void {
    let active = entering;
    for (let next = inits; active.length > 0 && this.#writers.size > 0; next = body.yields) {
      const values = next.map((value) => this.#lanesOf(value));
      params.forEach((param, index) => this.#known.set(param, values[index]));
      for (const statement of body.statements) {
        this.#statement(statement, active);
        if (statement.kind !== 'break') continue;
        const leaves = this.#lanesOf(statement.condition);
        if (!leaves) {
          // One pass that knows nothing of its parameters stands for the rest of this one, and all that follow.
          for (const param of params) this.#known.delete(param);
          this.#perhaps(body.statements, active);
          return;
        }
        active = active.filter((thread) => !leaves[thread]);
      }
      if (body.statements.length === 0) return;
    }
  }
}
