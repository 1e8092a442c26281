import { f32, i32, input, kernel, output, type Kernel, type NumberType } from '@lanewise/core';
import { ELEMENTS } from '@lanewise/core/compiler';
import { checkedAxis, invalid } from '@lanewise/runtime/checks';
import {
  describeTensor,
  nodeOf,
  type Node,
  type Operation,
  type TensorElement,
} from '../tensor/operation.js';
import { sizeOf } from '../tensor/shapes.js';
import type { Tensor } from '../tensor/tensor.js';

/** The table is `[outer, length, inner]`, and what is taken from it is `[outer, indices, inner]`. */
interface Taking {
  readonly length: number;
  readonly inner: number;
  /** What an index out of range takes. */
  readonly missing: number;
}

const SIZES = { length: i32, inner: i32, indices: input(i32) };

/** Gives -1 where the index is out of range. */
const placeInTable = (at: number, length: number, inner: number, indices: ArrayLike<number>): number => {
  const row = Math.floor(at / inner);
  const given = indices[row % indices.length]!;
  const index = given < 0 ? given + length : given;
  if (index < 0 || index >= length) return -1;
  return (Math.floor(row / indices.length) * length + index) * inner + (at % inner);
};

function takeKernel(type: NumberType<TensorElement>): Kernel {
  return kernel(
    {
      name: 'take',
      args: { ...SIZES, missing: type, x: input(type), out: output(type) },
      uses: { placeInTable },
    },
    ({ length, inner, indices, missing, x, out }, { globalId, placeInTable }) => {
      const place = placeInTable(globalId.x, length, inner, indices);
      out[globalId.x] = place < 0 ? missing : x[place]!;
    },
  );
}

const TAKE_KERNELS: Readonly<Record<TensorElement, Kernel>> = {
  f32: takeKernel(f32),
  i32: takeKernel(i32),
};

const addBack = kernel(
  { name: 'take-gradient', args: { ...SIZES, dy: input(f32), dx: output(f32) }, uses: { placeInTable } },
  ({ length, inner, indices, dy, dx }, { globalId, atomicAdd, placeInTable }) => {
    const place = placeInTable(globalId.x, length, inner, indices);
    if (place >= 0) atomicAdd(dx, place, dy[globalId.x]!);
  },
);

const TAKE: Operation<Taking> = {
  name: 'take',
  run({ queue, node: { type, attributes }, inputs: [x, indices], out }) {
    const { length, inner, missing } = attributes;
    const args = { length, inner, missing, indices: indices!, x: x!, out };
    queue.launch(TAKE_KERNELS[type.name], args, { threads: [out.length] });
  },
  gradient: ({ inputs: [x, indices], attributes, dy, make }) => [
    make(nodeOf(TAKE_GRADIENT, [dy, indices!], attributes, x!.shape)),
  ],
};

const TAKE_GRADIENT: Operation<Taking> = {
  name: 'takeGradient',
  run({ queue, node: { attributes }, inputs: [dy, indices], out }) {
    const args = { length: attributes.length, inner: attributes.inner, indices: indices!, dy: dy!, dx: out };
    queue.fill(out, 0);
    queue.launch(addBack as Kernel, args, { threads: [dy!.length] });
  },
  gradient: ({ inputs: [taken, indices], attributes, dy, make }) => [
    make(nodeOf(TAKE, [dy, indices!], { ...attributes, missing: 0 }, taken!.shape)),
  ],
};

export const TAKINGS: readonly Operation[] = [TAKE, TAKE_GRADIENT];

export function takeNode(x: Tensor, indices: Tensor, given: number): Node {
  const axis = checkedAxis('take(): axis', given, x.shape);
  if (indices.type.name !== 'i32')
    throw invalid(`take() of ${describeTensor(x)} needs i32 indices, but got ${describeTensor(indices)}.`);
  const after = x.shape.slice(axis + 1);
  const missing = ELEMENTS[x.type.name].integer?.least ?? NaN;
  const attributes = { length: x.shape[axis]!, inner: sizeOf(after), missing };
  const shape = [...x.shape.slice(0, axis), ...indices.shape, ...after];
  return nodeOf(TAKE, [x, indices], attributes, shape);
}
