/** Whether a launch is sure to replace all of an output, without looking at what it held. */
import {
  ANY,
  applyLinear,
  between,
  constant,
  evaluate,
  hasEffect,
  linearOf,
  linearRange,
  offsetOnly,
  plus,
  range,
  scale,
  settledComparison,
  termsKey,
  type Axis,
  type Block,
  type Builtin,
  type KernelIR,
  type Linear,
  type Operation,
  type Range,
  type Triple,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import type { LaunchCommand } from '../backend.js';

/** The indices at which a thread is sure to have stored, by their text. */
type Stored = Map<string, Linear>;

const AXES: readonly Axis[] = [0, 1, 2];
/** Forms are sums of these, and are right modulo 2³². A bool's form is a constant. */
const [LOCAL, GROUP] = [0, 3].map((first) =>
  AXES.map((axis): Variable => ({ kind: 'variable', id: first + axis, type: 'i32' })),
) as [Variable[], Variable[]];
const MAX_CANDIDATES = 4;

function constantOf(form: Linear | undefined): number | undefined {
  return form?.terms.length === 0 ? form.offset | 0 : undefined;
}

function factorOf({ terms }: Linear, id: Variable): number {
  return terms.find(([variable]) => variable === id)?.[1] ?? 0;
}

function keyOf(form: Linear): string {
  return `${termsKey(form)}+${form.offset}`;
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
  readonly #forms = new Map<Value, Linear | undefined>();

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
        forms.set(statement.result, offsetOnly(this.#launch.buffers[statement.array]!.length));
      } else if (statement.kind === 'scalar' && statement.result.type === 'i32') {
        forms.set(statement.result, offsetOnly(this.#launch.scalars[statement.index]!));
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
        if (hasEffect(statement, 'reads')) this.seesOldData ||= !index || !stored.has(keyOf(index));
        else if (index) for (const set of [stored, this.indices]) set.set(keyOf(index), index);
      }
    }
    return stored;
  }

  /** The factors of `globalId`, if the form depends on nothing else. An axis with one thread has none. */
  stridesOf(form: Linear): number[] | undefined {
    const strides = AXES.map((axis) => (this.#box[axis] === 1 ? 0 : factorOf(form, LOCAL[axis]!)));
    const fits = (axis: Axis): boolean =>
      this.#box[axis] <= this.#workgroup[axis] ||
      factorOf(form, GROUP[axis]!) === strides[axis]! * this.#workgroup[axis];
    return AXES.every(fits) ? strides : undefined;
  }

  #formOf(value: Value): Linear | undefined {
    if (value.kind === 'variable') return this.#forms.get(value);
    return value.type === 'i32' || value.type === 'bool' ? offsetOnly(value.value) : undefined;
  }

  #builtin({ name, axis }: Builtin): Linear {
    const size = this.#workgroup[axis];
    if (name === 'groupCount') return offsetOnly(Math.ceil(this.#launch.threads[axis] / size));
    const [local, group] = [linearOf(LOCAL[axis]!), linearOf(GROUP[axis]!)];
    return name === 'globalId' ? plus(local, scale(group, size)) : name === 'groupId' ? group : local;
  }

  #operation({ op, args, result }: Operation): Linear | undefined {
    if (result.type !== 'i32' && result.type !== 'bool') return undefined;
    const [a, b] = args.map((arg) => this.#formOf(arg));
    const known = args.map((arg) => constantOf(this.#formOf(arg)));
    const constants = known.map((value, i) =>
      value === undefined ? undefined : constant(args[i]!.type, value),
    );
    const folded = evaluate(op, constants, result.type);
    if (folded) return linearOf(folded);
    if (op === 'select') return known[0] === undefined ? undefined : this.#formOf(args[known[0] ? 1 : 2]!);
    if (op === 'and' && known.includes(0)) return offsetOnly(0);
    if (op === 'or' && result.type === 'bool' && known.includes(1)) return offsetOnly(1);
    if (!a || !b) return undefined;
    if (op === 'max') return this.#rangeOf(a).low >= this.#rangeOf(b).high ? a : undefined;
    if (result.type === 'i32') return applyLinear(op, a, b);
    const answer = settledComparison(op, this.#rangeOf(a), this.#rangeOf(b));
    return answer === undefined ? undefined : offsetOnly(Number(answer));
  }

  #rangeOf(form: Linear): Range {
    const terms = this.stridesOf(form)?.map((stride, axis) => [LOCAL[axis]!, stride] as const);
    if (!terms) return ANY;
    // Here each of `LOCAL` stands for `globalId`.
    const { low, high } = linearRange({ terms, offset: form.offset | 0 }, ({ id }) =>
      range(0, this.#box[id]! - 1),
    );
    return between(low, high);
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
  const words = ir.arrays[array]!.pairs ? 2 : 1;
  return [...everyone.indices].slice(0, MAX_CANDIDATES * words).some(([key, index]) => {
    const strides =
      index.offset === 0 ? everyone.stridesOf(index)?.map((stride) => stride / words) : undefined;
    const box = strides && boxOver(launch.buffers[array]!.length / words, strides, launch.threads);
    const stored = box && new Walk(ir, launch, array, box).through(ir.body, new Map());
    return stored?.has(key) && stored.has(keyOf({ ...index, offset: words - 1 }));
  });
}
