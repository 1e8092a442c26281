/** Finds the range of each integer, and with it the accesses that need no test. */
import {
  ANY,
  between,
  builtinRange,
  constant,
  elementRange,
  fixedLength,
  NON_NEGATIVE,
  operationRange,
  parameterRanges,
  ScopedMap,
  union,
  valueKey,
  type Atomic,
  type Block,
  type KernelIR,
  type Load,
  type Operation,
  type Range,
  type Statement,
  type Store,
  type Value,
} from '@lanewise/core/compiler';
import type { Mode } from '@lanewise/runtime';
import type { Access, CudaInstruction, CudaStatement } from './instructions.js';

/** How far into a tree of `and`, `or` and `not` a condition is followed. */
const MAX_CONDITION_DEPTH = 4;

export function proveBounds(ir: KernelIR, mode: Mode): readonly CudaStatement[] {
  return new Prover(ir, mode).block(ir.body).statements;
}

class Prover {
  readonly #ir: KernelIR;
  readonly #mode: Mode;
  readonly #definitions = new Map<Value, Operation>();
  /** The buffer whose length a value is. */
  readonly #lengths = new Map<Value, number>();
  readonly #ranges = new ScopedMap<Value, Range>();
  /** Holds `value buffer` where the value is known to be below the buffer's length. */
  readonly #belowLength = new ScopedMap<string, true>();

  constructor(ir: KernelIR, mode: Mode) {
    this.#ir = ir;
    this.#mode = mode;
  }

  /** `begin` states what holds on entry. The ranges of the yields are added to `yielded`. */
  block(old: Block, begin?: () => void, yielded?: Range[]): Block<CudaInstruction> {
    return this.#ranges.scope(() =>
      this.#belowLength.scope(() => {
        begin?.();
        const statements = old.statements.map((statement) => this.#statement(statement));
        yielded?.push(...old.yields.map(this.#rangeOf));
        return { statements, yields: old.yields };
      }),
    );
  }

  readonly #rangeOf = (value: Value): Range => {
    if (value.type !== 'i32') return ANY;
    return value.kind === 'constant' ? between(value.value, value.value) : (this.#ranges.get(value) ?? ANY);
  };

  #statement(old: Statement): CudaStatement {
    switch (old.kind) {
      case 'if': {
        const [first, second]: [Range[], Range[]] = [[], []];
        const whenTrue = this.block(old.whenTrue, () => this.#assume(old.condition, true), first);
        const whenFalse = this.block(old.whenFalse, () => this.#assume(old.condition, false), second);
        old.results.forEach((result, index) =>
          this.#ranges.set(result, union(first[index]!, second[index]!)),
        );
        return { ...old, whenTrue, whenFalse };
      }
      case 'loop':
        parameterRanges(old, this.#rangeOf).forEach((range, at) => this.#ranges.set(old.params[at]!, range));
        return { ...old, body: this.block(old.body) };
      case 'break':
        this.#assume(old.condition, false);
        return old;
      case 'op': {
        const range = operationRange(old.op, old.args, this.#rangeOf);
        this.#definitions.set(old.result, old);
        this.#ranges.set(old.result, range);
        return { ...old, ranges: old.args.map(this.#rangeOf), wraps: range === ANY };
      }
      case 'builtin':
        this.#ranges.set(old.result, builtinRange(old, this.#ir.workgroup));
        return old;
      case 'length':
        this.#lengths.set(old.result, old.array);
        this.#ranges.set(old.result, NON_NEGATIVE);
        return old;
      case 'load':
        this.#ranges.set(old.result, elementRange(this.#ir.arrays[old.array]!.element));
        return this.#access(old);
      case 'store':
      case 'atomic':
        return this.#access(old);
      case 'scalar':
      case 'clear':
      case 'barrier':
      case 'subgroup':
      case 'log':
        return old;
    }
  }

  #access(old: Load | Store | Atomic): Access {
    const index = old.args[0]!;
    const { low, high } = this.#rangeOf(index);
    const length = fixedLength(this.#ir.arrays[old.array]!);
    const isBelow =
      length === undefined ? this.#belowLength.get(`${valueKey(index)} ${old.array}`) : high < length;
    const guarded = this.#mode === 'checked' && !(low >= 0 && isBelow);
    // A sum with a positive constant is negative if it wraps, so it has not wrapped where it is in bounds.
    const sum = this.#definitions.get(index);
    const [counter, offset] = sum?.op === 'add' ? sum.args : [];
    if (length !== undefined || offset?.kind !== 'constant' || offset.value < 0) return { ...old, guarded };
    return { ...old, guarded, exactIndex: { counter: counter!, scale: constant('i32', 1), offset } };
  }

  #assume(condition: Value, truth: boolean, depth = 0): void {
    const test = this.#definitions.get(condition);
    if (!test || depth > MAX_CONDITION_DEPTH) return;
    const { op, args } = test;
    if (op === 'not') this.#assume(args[0]!, !truth, depth + 1);
    if (op === (truth ? 'and' : 'or')) for (const arg of args) this.#assume(arg, truth, depth + 1);
    if ((op !== 'lt' && op !== 'le') || args[0]!.type !== 'i32') return;

    const [lesser, greater] = (truth ? args : args.toReversed()) as [Value, Value];
    const gap = (op === 'lt') === truth ? 1 : 0;
    const [{ low }, { high }] = [this.#rangeOf(lesser), this.#rangeOf(greater)];
    this.#narrow(lesser, low, high - gap);
    this.#narrow(greater, low + gap, high);
    const buffer = this.#lengths.get(greater);
    if (buffer !== undefined && gap === 1) this.#belowLength.set(`${valueKey(lesser)} ${buffer}`, true);
  }

  #narrow(value: Value, least: number, most: number): void {
    const range = this.#rangeOf(value);
    const [low, high] = [Math.max(range.low, least), Math.min(range.high, most)];
    // Crossed bounds mean that this place is never reached.
    if (low <= high) this.#ranges.set(value, { low, high });
  }
}
