/** The operations that only pick elements of one input. Fused code reads through them. */
import { describeFound, invalid, isCount } from '@lanewise/runtime/checks';
import { nodeOf, type Node, type Operation } from '../tensor/operation.js';
import {
  axesOf,
  broadcastShapes,
  checkedShape,
  sameShape,
  shapeText,
  sizeOf,
  stridesOf,
  type Shape,
} from '../tensor/shapes.js';
import type { Shares, SliceRange, Tensor } from '../tensor/tensor.js';
import { SLICE } from './placing.js';

const RESHAPE: Operation = {
  name: 'reshape',
  isAlias: true,
  gradient: ({ inputs: [x], dy }) => [dy.reshape(x!.shape)],
};

export const STOP_GRADIENT: Operation = { name: 'stopGradient', isAlias: true };

/** Gives a fixed value a gradient in closed form, where that of its steps would overflow, cancel or cost more. */
export const WITH_GRADIENT: Operation<Shares> = {
  name: 'withGradient',
  isAlias: true,
  operands: ({ inputs: [value] }) => [value!],
  gradient: ({ attributes: shares, dy }) => [undefined, ...shares(dy)],
};

/** Adds up along the axes that broadcasting `shape` would make or stretch. */
export function summedTo(x: Tensor, shape: Shape): Tensor {
  const lead = x.shape.length - shape.length;
  return x
    .sum([...x.shape.keys()].filter((axis) => x.shape[axis] !== (shape[axis - lead] ?? 1)))
    .reshape(shape);
}

const BROADCAST: Operation = {
  name: 'broadcastTo',
  view({ inputs: [x], shape }) {
    const [lead, strides] = [shape.length - x!.shape.length, stridesOf(x!.shape)];
    return {
      offset: 0,
      strides: shape.map((_, axis) => ((x!.shape[axis - lead] ?? 1) === 1 ? 0 : strides[axis - lead]!)),
    };
  },
  gradient: ({ inputs: [x], dy }) => [summedTo(dy, x!.shape)],
};

export const TRANSPOSE: Operation<readonly number[]> = {
  name: 'transpose',
  view({ inputs: [x], attributes: axes }) {
    const strides = stridesOf(x!.shape);
    return { offset: 0, strides: axes.map((axis) => strides[axis]!) };
  },
  gradient({ attributes: axes, dy }) {
    const isAlreadyThere = dy.operation === TRANSPOSE && String(dy.attributes) === String(axes);
    return [isAlreadyThere ? dy.inputs[0]! : dy.transpose(axes.map((_, axis) => axes.indexOf(axis)))];
  },
};

export const VIEWS: readonly Operation[] = [BROADCAST, TRANSPOSE];

export function reshapeNode(x: Tensor, wanted: Shape): Node {
  const open = Array.isArray(wanted) ? wanted.indexOf(-1) : -1;
  const known = checkedShape('reshape', open < 0 ? wanted : wanted.with(open, 1));
  const shape = open < 0 ? known : known.with(open, x.size / sizeOf(known));
  if (sizeOf(shape) === x.size && shape.every((length) => isCount(length)))
    return nodeOf(RESHAPE, [x], undefined, shape);
  throw invalid(
    `reshape() cannot turn ${shapeText(x.shape)}, which has ${x.size} elements, into ${shapeText(wanted)}.`,
  );
}

export function broadcastNode(x: Tensor, wanted: Shape): Node {
  const shape = checkedShape('broadcastTo', wanted);
  const common = broadcastShapes(x.shape, shape);
  if (common && sameShape(common, shape)) return nodeOf(BROADCAST, [x], undefined, shape);
  throw invalid(`broadcastTo() cannot stretch ${shapeText(x.shape)} to ${shapeText(shape)}.`);
}

export function transposeNode(x: Tensor, order: readonly number[] | undefined): Node {
  const axes = order === undefined ? [...x.shape.keys()].reverse() : axesOf('transpose', order, x.shape);
  const shape = axes.map((axis) => x.shape[axis]!);
  if (axes.length === x.shape.length) return nodeOf(TRANSPOSE, [x], axes, shape);
  throw invalid(`transpose() needs every axis of ${shapeText(x.shape)}, but got ${describeFound(order)}.`);
}

/** Gives the first index, the number of them and the step. Bounds past an end stop there, as in Python. */
function spanOf(range: unknown, length: number): [first: number, count: number, step: number] | undefined {
  if (typeof range === 'number')
    return isCount(range, -length) && range < length ? [(range + length) % length, 1, 1] : undefined;
  const parts: unknown = range ?? [];
  if (!Array.isArray(parts) || parts.length > 3 || !parts.every((part) => Number.isInteger(part ?? 0)))
    return undefined;
  const [start, end, given] = parts as (number | null | undefined)[];
  const step = given ?? 1;
  if (step === 0) return undefined;
  const [low, high] = step > 0 ? [0, length] : [-1, length - 1];
  const bound = (index: number): number => Math.min(Math.max(index < 0 ? index + length : index, low), high);
  const first = typeof start === 'number' ? bound(start) : step > 0 ? low : high;
  const stop = typeof end === 'number' ? bound(end) : step > 0 ? high : low;
  const count = Math.max(Math.ceil((stop - first) / step), 0);
  return [first, count, count > 1 ? step : 1];
}

export function sliceNode(x: Tensor, ranges: readonly SliceRange[]): Node {
  const own = stridesOf(x.shape);
  const [shape, strides]: [number[], number[]] = [[], []];
  let offset = 0;
  for (let axis = 0; axis < Math.max(x.shape.length, ranges.length); axis++) {
    const span = axis < x.shape.length ? spanOf(ranges[axis], x.shape[axis]!) : undefined;
    if (!span) {
      throw invalid(
        `slice() of ${shapeText(x.shape)} takes an index or [start, end, step] for each axis, but got ${describeFound(ranges[axis])} for axis ${axis}.`,
      );
    }
    const [first, count, step] = span;
    offset += first * own[axis]!;
    if (typeof ranges[axis] === 'number') continue;
    shape.push(count);
    strides.push(step * own[axis]!);
  }
  return nodeOf(SLICE, [x], { offset, strides }, shape);
}
