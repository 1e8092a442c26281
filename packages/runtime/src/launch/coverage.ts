/** Whether a launch is sure to replace all of an output, without looking at what it held. */
import {
  normalize,
  OPS,
  type Axis,
  type Block,
  type Builtin,
  type KernelIR,
  type Operation,
  type Triple,
  type Value,
} from '@lanewise/core/compiler';
import type { LaunchCommand } from '../backend.js';

/** An i32 or a bool, modulo 2³²: a constant, then the factors of `localId` and of `groupId` on each axis. */
type Form = readonly number[];
/** The indices at which a thread is sure to have stored, by their text. */
type Stored = Map<string, Form>;

const AXES: readonly Axis[] = [0, 1, 2];
const [LOCAL, GROUP] = [1, 4];
const MAX_CANDIDATES = 4;

function constant(value: number): Form {
  return [value | 0, 0, 0, 0, 0, 0, 0];
}

function constantOf(form: Form | undefined): number | undefined {
  return form?.every((factor, i) => i === 0 || factor === 0) ? form[0] : undefined;
}

function scaled(form: Form, by: number): Form {
  return form.map((factor) => Math.imul(factor, by));
}

function sum(a: Form, b: Form): Form {
  return a.map((factor, i) => (factor + b[i]!) | 0);
}

/** Follows all the threads of `box`, a corner of the grid, through a kernel at once. */
class Walk {
  readonly indices: Stored = new Map();
  /** A thread may load an element that it has not stored. */
  seesOldData = false;
  readonly #workgroup: Triple;
  readonly #launch: LaunchCommand;
  readonly #array: number;
  readonly #box: Triple;
  readonly #forms = new Map<Value, Form | undefined>();

  constructor(ir: KernelIR, launch: LaunchCommand, array: number, box: Triple) {
    this.#workgroup = ir.workgroup;
    this.#launch = launch;
    this.#array = array;
    this.#box = box;
  }

  /** Adds the block's sure stores to `stored`, and gives that. */
  through({ statements }: Block, stored: Stored): Stored {
    const forms = this.#forms;
    for (const statement of statements) {
      if (statement.kind === 'op') forms.set(statement.result, this.#operation(statement));
      else if (statement.kind === 'builtin') forms.set(statement.result, this.#builtin(statement));
      else if (statement.kind === 'length') {
        forms.set(statement.result, constant(this.#launch.buffers[statement.array]!.length));
      } else if (statement.kind === 'scalar' && statement.result.type === 'i32') {
        forms.set(statement.result, constant(this.#launch.scalars[statement.index]!));
      } else if (statement.kind === 'loop') this.through(statement.body, new Map(stored));
      else if (statement.kind === 'if') {
        const known = constantOf(this.#formOf(statement.condition));
        if (known === undefined) {
          const whenTrue = this.through(statement.whenTrue, new Map(stored));
          const whenFalse = this.through(statement.whenFalse, new Map(stored));
          for (const [key, index] of whenTrue) if (whenFalse.has(key)) stored.set(key, index);
          continue;
        }
        const taken = known ? statement.whenTrue : statement.whenFalse;
        this.through(taken, stored);
        for (const [i, result] of statement.results.entries())
          forms.set(result, this.#formOf(taken.yields[i]!));
      } else if ('array' in statement && statement.array === this.#array) {
        const index = this.#formOf(statement.args[0]!);
        if (statement.kind !== 'store') this.seesOldData ||= !index || !stored.has(index.join());
        else if (index) for (const set of [stored, this.indices]) set.set(index.join(), index);
      }
    }
    return stored;
  }

  /** The factors of `globalId`, if the form depends on nothing else. An axis with one thread has none. */
  stridesOf(form: Form): number[] | undefined {
    const strides = AXES.map((axis) => (this.#box[axis] === 1 ? 0 : form[LOCAL + axis]!));
    const fits = (axis: Axis): boolean =>
      this.#box[axis] <= this.#workgroup[axis] ||
      form[GROUP + axis] === strides[axis]! * this.#workgroup[axis];
    return AXES.every(fits) ? strides : undefined;
  }

  #formOf(value: Value): Form | undefined {
    if (value.kind === 'variable') return this.#forms.get(value);
    return value.type === 'i32' || value.type === 'bool' ? constant(value.value) : undefined;
  }

  #builtin({ name, axis }: Builtin): Form {
    const size = this.#workgroup[axis];
    if (name === 'groupCount') return constant(Math.ceil(this.#launch.threads[axis] / size));
    return constant(0)
      .with(LOCAL + axis, name === 'groupId' ? 0 : 1)
      .with(GROUP + axis, name === 'globalId' ? size : name === 'groupId' ? 1 : 0);
  }

  #operation({ op, args, result }: Operation): Form | undefined {
    if (result.type !== 'i32' && result.type !== 'bool') return undefined;
    const [a, b] = args.map((arg) => this.#formOf(arg));
    const known = args.map((arg) => constantOf(this.#formOf(arg)));
    const [x, y, z] = known;
    if (!known.includes(undefined)) {
      return constant(normalize(result.type, OPS[op].evaluate(args[0]!.type, x!, y!, z!)));
    }
    if (op === 'select') return x === undefined ? undefined : this.#formOf(args[x ? 1 : 2]!);
    if (op === 'asSigned' || op === 'asUnsigned') return a;
    if (op === 'and' && known.includes(0)) return constant(0);
    if (op === 'or' && result.type === 'bool' && known.includes(1)) return constant(1);
    if (!a || !b) return undefined;
    if (op === 'add' || op === 'sub') return sum(a, op === 'add' ? b : scaled(b, -1));
    if (op === 'mul') return x !== undefined ? scaled(b, x) : y !== undefined ? scaled(a, y) : undefined;
    if (op !== 'lt' && op !== 'ltU' && op !== 'le' && op !== 'leU') return undefined;
    const [left, right] = [this.#rangeOf(a), this.#rangeOf(b)];
    if (!left || !right) return undefined;
    const margin = op === 'lt' || op === 'ltU' ? 1 : 0;
    if (left.most + margin <= right.least) return constant(1);
    return left.least + margin > right.most ? constant(0) : undefined;
  }

  /** Only for values that are the same signed and unsigned. */
  #rangeOf(form: Form): { least: number; most: number } | undefined {
    const spans = this.stridesOf(form)?.map((stride, axis) => stride * (this.#box[axis]! - 1));
    if (!spans) return undefined;
    const least = spans.reduce((total, span) => total + Math.min(span, 0), form[0]!);
    const most = spans.reduce((total, span) => total + Math.max(span, 0), form[0]!);
    return least >= 0 && most < 2 ** 31 ? { least, most } : undefined;
  }
}

/** The threads that `strides` lays over elements 0 to `length - 1` with no gap, if the grid has them all. */
function boxOver(length: number, strides: readonly number[], threads: Triple): Triple | undefined {
  const box: [number, number, number] = [1, 1, 1];
  const axes = AXES.filter((axis) => strides[axis]! > 0).toSorted((a, b) => strides[a]! - strides[b]!);
  let reached = 1;
  for (const [i, axis] of axes.entries()) {
    if (strides[axis] !== reached) break;
    const next = axes[i + 1];
    const wanted = next === undefined ? length : Math.min(length, strides[next]!);
    box[axis] = Math.min(threads[axis], Math.ceil(wanted / reached));
    reached *= box[axis];
  }
  return reached >= length ? box : undefined;
}

/** Sees through indices and guards that are linear in the thread's ids, given this launch's numbers. */
export function replacesOutput(ir: KernelIR, launch: LaunchCommand, array: number): boolean {
  const everyone = new Walk(ir, launch, array, launch.threads);
  everyone.through(ir.body, new Map());
  if (everyone.seesOldData) return false;
  return [...everyone.indices].slice(0, MAX_CANDIDATES).some(([key, index]) => {
    const strides = index[0] === 0 ? everyone.stridesOf(index) : undefined;
    const box = strides && boxOver(launch.buffers[array]!.length, strides, launch.threads);
    return box !== undefined && new Walk(ir, launch, array, box).through(ir.body, new Map()).has(key);
  });
}
