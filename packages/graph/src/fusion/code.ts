/** Builds a formula as IR. Numbers are arguments where that costs no speed, so that shapes share code. */
import { i32, type NumberType } from '@lanewise/core';
import { FunctionBuilder, int, type Value, type Variable } from '@lanewise/core/compiler';
import type { Access } from '../tensor/operation.js';
import { sizeOf, stridesOf, type Shape } from '../tensor/shapes.js';
import type { Tensor } from '../tensor/tensor.js';
import { inOrder, mergeAxes, sameAccess } from './access.js';
import { beneathViews, type Term } from './formula.js';

/** With a shorter last axis, a thread for each of its elements would leave most of a vector or a warp idle. */
const MIN_ROW = 16;
/** From this size on, dividing by a constant repays compiling for one shape. */
const MIN_SPECIALISED_SIZE = 2 ** 14;

export interface Source {
  readonly shape: Shape;
  readonly result: Term;
  readonly loads: readonly Term[];
}

export interface Code {
  readonly builder: FunctionBuilder;
  readonly scalars: Readonly<Record<string, number>>;
  /** The tensor whose buffer each of the other arguments is. */
  readonly buffers: ReadonlyMap<string, Tensor>;
  readonly threads: readonly number[];
  /** The operations that it computes, in order. */
  readonly names: readonly string[];
}

/**
 * A `kernel` stores to the argument `out` at `target`. The others return the value at the flat index `i`, and an
 * `input` is that of a reduction along `axes`.
 */
export type Role =
  | { readonly kind: 'kernel'; readonly target: Access }
  | { readonly kind: 'epilogue' }
  | { readonly kind: 'input'; readonly axes: readonly number[] };

/** As an `Epilogue` and a `FusedInput` take them. */
const POSITIONS = {
  kernel: { args: 0, index: undefined },
  epilogue: { produced: 0, index: 1, args: 2 },
  input: { index: 0, args: 1, anchor: 2 },
};

export function buildCode({ shape: whole, result, loads }: Source, role: Role): Code {
  const target = role.kind === 'kernel' ? role.target : inOrder(whole);
  const { shape, accesses } = mergeAxes(whole, [target, ...loads.map(({ access }) => access)]);
  const last = shape.length - 1;
  const isGrid = role.kind === 'kernel' && last > 0 && shape[last]! >= MIN_ROW;
  const isSpecialised = !isGrid && last > 0 && sizeOf(shape) >= MIN_SPECIALISED_SIZE;

  const positions = POSITIONS[role.kind];
  const b = new FunctionBuilder(positions.args);
  const names: string[] = [];
  const scalars: Record<string, number> = {};
  const buffers = new Map<Tensor, string>();

  let scalarCount = 0;
  const scalar = (value: number, type: NumberType<'f32' | 'i32'> = i32): Value => {
    scalars[`s${scalarCount}`] = value;
    return b.scalar(`s${scalarCount++}`, type);
  };
  const size = (value: number): Value => (isSpecialised ? int(value) : scalar(value));
  // No index is negative. Unsigned division is the quicker by a constant, and signed by a variable.
  const [div, rem] = isSpecialised ? (['divU', 'remU'] as const) : (['div', 'rem'] as const);

  const packed =
    positions.index === undefined ? b.id('globalId', isGrid ? 2 : 0) : b.param(positions.index, i32);
  const packedShape = isGrid ? shape.slice(0, -2) : shape;
  const anchor = 'anchor' in positions ? b.param(positions.anchor, i32) : packed;
  const coordinates = new Map([packed, anchor].map((flat) => [flat, [] as Value[]]));
  const coordinate = (axis: number, flat: Variable): Value => {
    if (axis >= packedShape.length) return b.id('globalId', axis === last ? 0 : 1);
    const step = stridesOf(packedShape)[axis]!;
    const quotient = step === 1 ? flat : b.op(div, flat, size(step));
    return axis === 0 ? quotient : b.op(rem, quotient, size(shape[axis]!));
  };
  /** A load that is the same all along a reduction's axes then leaves its loop. */
  const flatIndexFor = ({ strides }: Access): Variable =>
    role.kind === 'input' && role.axes.every((axis) => strides[axis] === 0) ? anchor : packed;

  const indices: [Access, Value][] = isGrid ? [] : [[inOrder(shape), packed]];
  const indexOf = (access: Access, flat = packed): Value => {
    const known = indices.find(([other]) => sameAccess(access, other));
    if (known) return known[1];
    const parts = access.strides.flatMap((stride, axis) => {
      if (stride === 0) return [];
      const along = (coordinates.get(flat)![axis] ??= coordinate(axis, flat));
      return stride === 1 ? along : b.op('mul', along, size(stride));
    });
    if (access.offset !== 0) parts.unshift(size(access.offset));
    const index = parts.length > 0 ? parts.reduce((sum, part) => b.op('add', sum, part)) : int(0);
    indices.push([access, index]);
    return index;
  };

  const compute = (term: Term): Value => {
    const { kind, tensor, operands } = term;
    const { type, operation } = tensor;
    if (kind === 'produced') return b.param(POSITIONS.epilogue.produced, type);
    if (kind === 'literal') return scalar(tensor.attributes as number, type);
    if (kind === 'load') {
      if (!buffers.has(tensor)) buffers.set(tensor, `b${buffers.size}`);
      const index = indexOf(accesses[1 + loads.indexOf(term)]!, flatIndexFor(term.access));
      return b.load(buffers.get(tensor)!, type, index);
    }
    const args = operands.map(valueOf);
    names.push(operation.name);
    // The call's cast also keeps a product from fusing with the next sum, so that fusion changes no result.
    return b.call(operation.name, operation.element!, type, ...args);
  };
  const values = new Map<Term, Value>();
  const valueOf = (wanted: Term): Value => {
    const term = beneathViews(wanted);
    if (!values.has(term)) values.set(term, compute(term));
    return values.get(term)!;
  };

  const value = valueOf(result);
  if (role.kind === 'kernel') b.store('out', result.tensor.type, indexOf(accesses[0]!), value);
  else b.return(value);
  return {
    builder: b,
    scalars,
    buffers: new Map(Array.from(buffers, ([tensor, name]) => [name, tensor])),
    threads: isGrid ? [shape[last]!, shape[last - 1]!, sizeOf(packedShape)] : [sizeOf(shape)],
    names,
  };
}
