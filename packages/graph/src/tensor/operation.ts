/** What a node of a graph is. Each built-in operation is one `Operation`, and a function that checks its use. */
import type { Helper, NumberType } from '@lanewise/core';
import type { Epilogue, FusedInput } from '@lanewise/kernels';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { invalid } from '@lanewise/runtime/checks';
import type { Steps } from '../pacing.js';
import { shapeText, type Shape } from './shapes.js';
import type { Tensor } from './tensor.js';

export type TensorElement = 'f32' | 'i32';

export interface TensorType {
  readonly type: NumberType<TensorElement>;
  readonly shape: Shape;
}

export type HostData = Float32Array | Int32Array;
/** Elements in row-major order. */
export type TensorData = HostData | readonly number[];

/** The flat index `offset + Σ coordinate × stride`. */
export interface Access {
  readonly offset: number;
  readonly strides: readonly number[];
}

export interface Node<Attributes = unknown> extends TensorType {
  readonly operation: Operation<Attributes>;
  readonly inputs: readonly Tensor[];
  readonly attributes: Attributes;
}

export interface Backward<Attributes> {
  readonly inputs: readonly Tensor[];
  readonly attributes: Attributes;
  readonly output: Tensor;
  readonly dy: Tensor;
  readonly make: (node: Node) => Tensor;
}

export interface Call<Attributes> {
  readonly queue: Queue;
  readonly node: Node<Attributes>;
  readonly inputs: readonly DeviceBuffer<'f32'>[];
  /** It may hold anything. With an epilogue, it has that one's type. */
  readonly out: DeviceBuffer<'f32'>;
  readonly epilogue: Epilogue | undefined;
  /** Stands for the one input of an operation that has `foldedAxes`. */
  readonly fusedInput: FusedInput | undefined;
  /** Stores input `index` where `access` says in `out`. */
  readonly place: (index: number, access: Access) => void;
  /** The seed of a node that has none, and a word that differs at each run. */
  readonly chance: () => { readonly seed: number; readonly counterBuffer: DeviceBuffer<'u32'> };
}

/** It has one of `element`, `view`, `isAlias` and `run`, unless it is a leaf or a user's. */
export interface Operation<Attributes = unknown> {
  readonly name: string;
  /** It is in no registry, so its name is free for an operation of the user's. */
  readonly isPrivate?: boolean;
  /** One for each input, where it has one. An element of `dy` that is 0 adds exactly 0, whatever the slope. */
  gradient?(backward: Backward<Attributes>): readonly (Tensor | undefined)[];
  /** For a product: what to change in a node of it, so that 0 times an infinity or a NaN is 0. */
  absorbing?(attributes: Attributes): Partial<Pick<Node, 'operation' | 'attributes'>>;
  /** Gives an element from those at the same place in the inputs, in the kernel language. */
  readonly element?: ((...values: number[]) => number) | Helper;
  /** Where in its one input each element is. */
  view?(node: Node<Attributes>): Access;
  /** It has the same elements as its input, in the same order. */
  readonly isAlias?: boolean;
  /** One that can have thousands of launches gives them as steps. */
  run?(call: Call<Attributes>): Steps | void;
  /** What is read in place of the inputs. The node keeps those, as `grad` may be asked about any of them. */
  operands?(node: Node<Attributes>): readonly Tensor[];
  /** How many buffers `run` binds beside an epilogue's. Absent if it takes none. */
  readonly buffersBesideEpilogue?: number;
  /** For a reduction, which can take a formula as its input. */
  foldedAxes?(node: Node<Attributes>): readonly number[];
}

export function nodeOf<Attributes>(
  operation: Operation<Attributes>,
  inputs: readonly Tensor[],
  attributes: Attributes,
  shape: Shape = inputs[0]!.shape,
  type: Node['type'] = inputs[0]!.type,
): Node {
  return { operation, inputs, attributes, type, shape };
}

export function operandsOf(node: Node): readonly Tensor[] {
  return node.operation.operands?.(node) ?? node.inputs;
}

export function describeTensor({ type, shape }: TensorType): string {
  return `${type.name} ${shapeText(shape)}`;
}

export function checkFloats(caller: string, ...tensors: readonly TensorType[]): void {
  if (tensors.every(({ type }) => type.name === 'f32')) return;
  throw invalid(
    `${caller}() needs f32, but got ${tensors.map(describeTensor).join(' and ')}. Convert with cast(f32).`,
  );
}

export function checkSameType(caller: string, a: TensorType, b: TensorType): void {
  if (a.type.name === b.type.name) return;
  throw invalid(
    `${caller}() needs one type, but got ${describeTensor(a)} and ${describeTensor(b)}. Convert one with cast().`,
  );
}
