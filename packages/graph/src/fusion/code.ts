/** Writes a formula in the kernel language. Numbers are arguments where that costs no speed, so that shapes share code. */
import { i32, input, type ArgumentType, type NumberType } from '@lanewise/core';
import type { Access } from '../operation.js';
import { sizeOf, stridesOf, type Shape } from '../shapes.js';
import type { Tensor } from '../tensor.js';
import { inOrder, mergeAxes, sameAccess } from './access.js';
import type { Term } from './formula.js';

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
  /** The text of a helper, which takes `context` and then the parameters of its role. */
  readonly text: string;
  readonly uses: object;
  readonly args: Readonly<Record<string, ArgumentType>>;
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

const PARAMETERS = { kernel: 'args, id', epilogue: 'produced, i, args', input: 'i, args, anchor' };

export function writeCode({ shape: whole, result, loads }: Source, role: Role): Code {
  const target = role.kind === 'kernel' ? role.target : inOrder(whole);
  const { shape, accesses } = mergeAxes(whole, [target, ...loads.map(({ access }) => access)]);
  const last = shape.length - 1;
  const isGrid = role.kind === 'kernel' && last > 0 && shape[last]! >= MIN_ROW;
  const isSpecialised = !isGrid && last > 0 && sizeOf(shape) >= MIN_SPECIALISED_SIZE;

  const lines: string[] = [];
  const names: string[] = [];
  const uses: Record<string, unknown> = {};
  const args: Record<string, ArgumentType> = {};
  const scalars: Record<string, number> = {};
  const buffers = new Map<Tensor, string>();

  let scalarCount = 0;
  const scalar = (value: number, type: NumberType<'f32' | 'i32'> = i32): string => {
    const name = `s${scalarCount++}`;
    [args[name], scalars[name]] = [type, value];
    return `args.${name}`;
  };
  const size = (value: number): string => (isSpecialised ? `(${value})` : scalar(value));
  const define = (text: string): string => `v${lines.push(`const v${lines.length} = ${text};`) - 1}`;

  if (role.kind === 'kernel' && !isGrid) lines.push('const i = id.x;');
  const coordinates = new Map(
    isGrid
      ? [
          [`id.z ${last}`, 'id.x'],
          [`id.z ${last - 1}`, 'id.y'],
        ]
      : [],
  );
  const [packed, packedShape] = isGrid ? ['id.z', shape.slice(0, -2)] : ['i', shape];
  const coordinate = (axis: number, flat: string): string => {
    const key = `${flat} ${axis}`;
    if (!coordinates.has(key)) {
      const step = stridesOf(packedShape)[axis]!;
      const quotient = step === 1 ? flat : `i32(${flat} / ${size(step)})`;
      coordinates.set(key, define(axis === 0 ? quotient : `${quotient} % ${size(shape[axis]!)}`));
    }
    return coordinates.get(key)!;
  };
  /** A load that is the same all along a reduction's axes then leaves its loop. */
  const flatIndexFor = ({ strides }: Access): string =>
    role.kind === 'input' && role.axes.every((axis) => strides[axis] === 0) ? 'anchor' : packed;

  const indices: [Access, string][] = isGrid ? [] : [[inOrder(shape), 'i']];
  const indexOf = (access: Access, flat = packed): string => {
    const known = indices.find(([other]) => sameAccess(access, other));
    if (known) return known[1];
    const parts = access.strides.flatMap((stride, axis) =>
      stride === 0
        ? []
        : stride === 1
          ? coordinate(axis, flat)
          : `${coordinate(axis, flat)} * ${size(stride)}`,
    );
    if (access.offset !== 0) parts.unshift(size(access.offset));
    const name = define(parts.join(' + ') || '0');
    indices.push([access, name]);
    return name;
  };

  const values = new Map<Term, string>();
  const valueOf = (wanted: Term): string => {
    let term = wanted;
    while (term.kind === 'same') term = term.operands[0]!;
    if (values.has(term)) return values.get(term)!;
    const { kind, tensor, operands } = term;
    const { type, operation } = tensor;
    let text = `${type.name}(produced)`;
    if (kind === 'literal') text = scalar(tensor.attributes as number, type);
    else if (kind === 'load') {
      if (!buffers.has(tensor)) buffers.set(tensor, `b${buffers.size}`);
      args[buffers.get(tensor)!] = input(type);
      text = `args.${buffers.get(tensor)}[${indexOf(accesses[1 + loads.indexOf(term)]!, flatIndexFor(term.access))}]`;
    } else if (kind === 'apply') {
      // The conversion also keeps a product from fusing with the next sum, so that fusion changes no result.
      text = `${type.name}(context.${operation.name}(${operands.map(valueOf).join(', ')}))`;
      uses[operation.name] = operation.element;
      names.push(operation.name);
    }
    values.set(term, define(text));
    return values.get(term)!;
  };

  const value = valueOf(result);
  const end = role.kind === 'kernel' ? `args.out[${indexOf(accesses[0]!)}] = ${value};` : `return ${value};`;
  return {
    text: [
      `(context, ${PARAMETERS[role.kind]}) => {`,
      'const { f32, i32 } = context;',
      ...lines,
      end,
      '}',
    ].join('\n'),
    uses,
    args,
    scalars,
    buffers: new Map(Array.from(buffers, ([tensor, name]) => [name, tensor])),
    threads: isGrid ? [shape[last]!, shape[last - 1]!, sizeOf(packedShape)] : [sizeOf(shape)],
    names,
  };
}
