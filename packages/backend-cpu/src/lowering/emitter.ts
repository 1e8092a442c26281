import {
  ANY,
  between,
  int,
  linearRange,
  termsKey,
  TRUE,
  valueKey,
  type Computation,
  type Linear,
  type Range,
  type ScalarType,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import type { Steps, Work } from '@lanewise/core/stepwise';
import { BlockWriter, type Key, type Unfinished } from '../block-writer.js';
import { lanesOf, mostLanes, type Across, type Input, type VectorInstruction } from './program.js';

const MAX_KNOWN_PASSES = 4096;

/** Writes the vector program. */
export class Emitter extends BlockWriter<VectorInstruction> {
  /** How a variable can be computed safely anywhere that its operands are known. */
  readonly recipes: Map<Variable, VectorInstruction> = new Map();
  /** Vectors that come from memory, and so are unlikely to be consecutive. */
  readonly fromMemory: Set<Value> = new Set();
  readonly passes: Map<Value, number> = new Map();
  readonly brief: Set<Value> = new Set();

  /** Notes what ranges say of a loop's length. A long one is seldom as long as it could be. */
  expectPasses(first: Value, most: number): void {
    if (most <= MAX_KNOWN_PASSES) this.passes.set(first, Math.max(1, most));
  }

  /** Gives what was read before under this key, of memory that nothing writes. */
  readOnce(key: string, read: () => Variable): Variable {
    const result = this.recall(key) ?? read();
    this.scope.reusable.set(key, result);
    return result;
  }

  override count(begin: Value, end: Value, visit: (index: Value) => Steps): Steps;
  override count(begin: Value, end: Value, visit: (index: Value) => void): void;
  override count(begin: Value, end: Value, visit: (index: Value) => Work<void>): Work<void> {
    return super.count(begin, end, (index) => {
      this.expectPasses(index, this.range(end).high - this.range(begin).low);
      return visit(index);
    });
  }

  input(name: Input['name'], index: number, type: ScalarType, known: Range = ANY): Variable {
    const result = this.pure(`${name} ${index}`, () => this.variable(type), {
      kind: 'input',
      name,
      index,
      args: [],
    });
    this.narrow(result, known);
    return result;
  }

  holds(forms: readonly Linear[]): Variable {
    const args = forms.flatMap(({ terms }) => terms.map(([variable]) => variable));
    const key = `holds ${forms.map((form) => `${termsKey(form)}+${form.offset}`).join(' ')}`;
    return this.pure(key, () => this.variable('bool'), { kind: 'holds', forms, args });
  }

  ramp(stride: number, lanes: number): Variable {
    const create = (): Variable => this.variable('i32', lanes);
    const result = this.pure(`ramp ${stride} ${lanes}`, create, { kind: 'ramp', stride, args: [] });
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
    const create = (): Variable => this.variable(value.type, op === 'prefix' ? lanesOf(value) : 1);
    return this.pure(`${op} ${valueKey(value)}`, create, { kind: 'across', op, args: [value] });
  }

  permute(vectors: readonly Value[], lanes: number, source: (lane: number) => number): Variable {
    const args = vectors.map((vector) => this.broadcast(vector, lanes));
    const sources = Array.from({ length: lanes }, (_, lane) => source(lane));
    const key = `permute ${args.map(valueKey).join()} ${sources.join()}`;
    return this.pure(key, () => this.derived(args[0]!.type, args), { kind: 'permute', sources, args });
  }

  /** The form's value, wrapped to 32 bits. */
  evaluate(form: Linear): Value {
    let sum: Value | undefined;
    for (const { 0: variable, 1: coefficient } of form.terms) {
      const term = coefficient === 1 ? variable : this.op('mul', variable, int(coefficient));
      sum = sum ? this.op('add', sum, term) : term;
    }
    if (!sum) return int(form.offset);
    const result = form.offset === 0 ? sum : this.op('add', sum, int(form.offset));
    const { low, high } = this.rangeOfForm(form);
    this.narrow(result, between(low, high));
    return result;
  }

  /** Of the sum without wrapping. */
  rangeOfForm(form: Linear): Range {
    return linearRange(form, (variable) => this.range(variable));
  }

  derived(type: ScalarType, sources: readonly Value[], lanes: number = mostLanes(sources)): Variable {
    const result = this.variable(type, lanes);
    if (sources.some((source) => this.fromMemory.has(source))) this.fromMemory.add(result);
    return result;
  }

  protected define({ op, args }: Computation, type: ScalarType, key: Key): Variable {
    return this.add(key, this.derived(type, args), { kind: 'op', op, args });
  }

  protected override add(key: Key, result: Variable, instruction: Unfinished<VectorInstruction>): Variable {
    this.recipes.set(result, instruction as VectorInstruction);
    return super.add(key, result, instruction);
  }
}
