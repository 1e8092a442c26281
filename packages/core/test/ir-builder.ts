/** Writes IR by hand, for tests that must not depend on the front end. */
import { ELEMENTS, type ArrayElement } from '../src/ir/elements.js';
import type {
  ArrayInfo,
  AtomicOp,
  Axis,
  Block,
  BuiltinName,
  KernelIR,
  ScalarArgument,
  ScalarType,
  Triple,
  Value,
  Variable,
} from '../src/ir/nodes.js';
import type { OpName } from '../src/ir/ops.js';
import { Rewriter } from '../src/ir/rewrite.js';
import type { SourcePosition } from '../src/ir/source.js';
import { constant } from '../src/ir/values.js';
import { verify } from '../src/ir/verify.js';

/** A plain number is an i32. */
export type Operand = Value | number;
type Body = () => readonly Operand[] | void;

export interface Shape {
  readonly arrays?: readonly ArrayInfo[];
  readonly scalars?: readonly ScalarArgument['element'][];
  readonly workgroup?: Triple;
}

export const f32 = (value: number): Value => constant('f32', value);

export function buffer(
  name: string,
  element: ArrayElement,
  access: 'input' | 'output' = 'output',
): ArrayInfo {
  return { name, element, space: 'buffer', access, memory: -1 };
}

export function scratch(space: 'shared' | 'local', element: ArrayElement, length: number): ArrayInfo {
  return { name: space, element, space, length };
}

export function build(shape: Shape, body: (b: Builder) => unknown): KernelIR {
  const arrays = (shape.arrays ?? []).map((array, memory) =>
    array.space === 'buffer' ? { ...array, memory } : array,
  );
  const scalars = (shape.scalars ?? []).map((element, index) => ({ name: `s${index}`, element }));
  const builder = new Builder(arrays, scalars);
  const ir: KernelIR = {
    name: 'test',
    workgroup: shape.workgroup ?? [4, 1, 1],
    arrays,
    scalars,
    body: builder.block(() => void body(builder)),
    at: builder.at,
  };
  verify(ir);
  return ir;
}

function valueOf(operand: Operand): Value {
  return typeof operand === 'number' ? constant('i32', operand) : operand;
}

export class Builder {
  at: SourcePosition = { source: { name: 'kernel "test"', text: 'start' }, start: 0, end: 5 };
  readonly #rewriter = new Rewriter(() => undefined);
  readonly #arrays: readonly ArrayInfo[];
  readonly #scalars: readonly ScalarArgument[];
  /** The types of the results of each loop that is being built. */
  readonly #exits: Value[][] = [];

  constructor(arrays: readonly ArrayInfo[], scalars: readonly ScalarArgument[]) {
    this.#arrays = arrays;
    this.#scalars = scalars;
  }

  /** What follows claims to come from this line of source. */
  line(text: string): this {
    this.at = { source: { name: 'kernel "test"', text }, start: 0, end: text.length };
    return this;
  }

  op(op: OpName, ...args: Operand[]): Variable {
    return this.#rewriter.op(op, args.map(valueOf), this.at);
  }

  convert(op: OpName, arg: Operand, type: ScalarType): Variable {
    return this.#rewriter.op(op, [valueOf(arg)], this.at, type);
  }

  id(name: BuiltinName = 'globalId', axis: Axis = 0): Variable {
    return this.#give('i32', { kind: 'builtin', name, axis });
  }

  scalar(index: number): Variable {
    return this.#give(ELEMENTS[this.#scalars[index]!.element].loadsAs, { kind: 'scalar', index });
  }

  length(array: number): Variable {
    return this.#give('i32', { kind: 'length', array });
  }

  load(array: number, index: Operand): Variable {
    return this.#give(ELEMENTS[this.#arrays[array]!.element].loadsAs, { kind: 'load', array }, index);
  }

  atomic(op: AtomicOp, array: number, ...args: Operand[]): Variable {
    return this.#give(ELEMENTS[this.#arrays[array]!.element].loadsAs, { kind: 'atomic', op, array }, ...args);
  }

  store(array: number, index: Operand, value: Operand): void {
    this.#rewriter.emit({ kind: 'store', array, args: [valueOf(index), valueOf(value)], at: this.at });
  }

  clear(array: number): void {
    this.#rewriter.emit({ kind: 'clear', array, args: [], at: this.at });
  }

  barrier(): void {
    this.#rewriter.emit({ kind: 'barrier', args: [], at: this.at });
  }

  log(...items: (string | Value)[]): void {
    const parts = items.map((item) => (typeof item === 'string' ? item : null));
    this.#rewriter.emit({
      kind: 'log',
      parts,
      args: items.filter((item) => typeof item !== 'string'),
      at: this.at,
    });
  }

  block(body: Body): Block {
    return this.#rewriter.nested(() => (body() ?? []).map(valueOf));
  }

  if(condition: Value, ifTrue: Body, ifFalse: Body = () => {}): Variable[] {
    const { at } = this;
    const [whenTrue, whenFalse] = [this.block(ifTrue), this.block(ifFalse)];
    const results = this.#rewriter.variablesLike(whenTrue.yields);
    this.#rewriter.emit({ kind: 'if', condition, whenTrue, whenFalse, results, at });
    return results;
  }

  loop(first: readonly Operand[], pass: (...params: Variable[]) => readonly Operand[] | void): Variable[] {
    const inits = first.map(valueOf);
    const params = this.#rewriter.variablesLike(inits);
    this.#exits.push([]);
    const body = this.block(() => pass(...params));
    const results = this.#rewriter.variablesLike(this.#exits.pop()!);
    this.#rewriter.emit({ kind: 'loop', params, inits, body, results, at: this.at });
    return results;
  }

  break(condition: Value, ...results: Operand[]): void {
    const values = results.map(valueOf);
    this.#exits[this.#exits.length - 1] = values;
    this.#rewriter.emit({ kind: 'break', condition, values, at: this.at });
  }

  /** `for (let i = from; i < to; i++)`, carrying `first` along. */
  for(
    from: Operand,
    to: Operand,
    first: readonly Operand[],
    pass: (i: Variable, ...carried: Variable[]) => readonly Operand[] | void,
  ): Variable[] {
    return this.loop([from, ...first], (i, ...carried) => {
      this.break(this.op('not', this.op('lt', i, to)), ...carried);
      const next = pass(i, ...carried) ?? [];
      return [this.op('add', i, 1), ...next];
    });
  }

  #give(type: ScalarType, fields: Readonly<Record<string, unknown>>, ...args: Operand[]): Variable {
    const result = this.#rewriter.variable(type);
    this.#rewriter.emit({ ...fields, args: args.map(valueOf), result, at: this.at } as never);
    return result;
  }
}
