import { i32 } from '@lanewise/core';
import { reduce } from '@lanewise/kernels';
import { demand, invalid } from '@lanewise/runtime/checks';
import { checkFloats, nodeOf, type Backward, type Node, type Operation } from '../tensor/operation.js';
import { axesOf, shapeText, sizeOf, type Axes, type Shape } from '../tensor/shapes.js';
import type { Tensor } from '../tensor/tensor.js';

interface Reducing {
  readonly axes: readonly number[];
  /** The result's shape with an axis of 1 for each that is reduced. */
  readonly kept: Shape;
}

export type ReductionName = 'sum' | 'mean' | 'min' | 'max' | 'argmin' | 'argmax';

function reduction(name: ReductionName, gradient?: Operation<Reducing>['gradient']): Operation<Reducing> {
  return {
    name,
    foldedAxes: ({ attributes }) => attributes.axes,
    buffersBesideEpilogue: 3,
    run: ({ queue, node, inputs: [x], fusedInput, out, epilogue }) =>
      reduce(queue, name, fusedInput ?? x!, out, {
        shape: node.inputs[0]!.shape,
        axes: node.attributes.axes,
        epilogue,
      }),
    ...(gradient && { gradient }),
  };
}

/** Equal extremes share the gradient. */
function toGreatest(
  x: Tensor,
  greatest: Tensor,
  { attributes: { axes, kept }, dy }: Backward<Reducing>,
): Tensor[] {
  const wins = x.shareOfMaximum(greatest.reshape(kept)).mul(2).fixed();
  return [wins.times(dy.reshape(kept).over(wins.sum(axes, true)))];
}

export const REDUCTIONS: Readonly<Record<ReductionName, Operation<Reducing>>> = {
  sum: reduction('sum', ({ inputs: [x], attributes: { kept }, dy }) => [
    dy.reshape(kept).broadcastTo(x!.shape),
  ]),
  mean: {
    ...reduction('mean', ({ inputs: [x], attributes: { axes, kept }, dy }) => {
      const count = sizeOf(axes.map((axis) => x!.shape[axis]!));
      return [dy.reshape(kept).div(count).broadcastTo(x!.shape)];
    }),
    isPrivate: true,
  },
  min: reduction('min', (backward) => toGreatest(backward.inputs[0]!.neg(), backward.output.neg(), backward)),
  max: reduction('max', (backward) => toGreatest(backward.inputs[0]!, backward.output, backward)),
  argmin: reduction('argmin'),
  argmax: reduction('argmax'),
};

export function reductionNode(name: ReductionName, x: Tensor, given?: Axes, keepDims = false): Node {
  if (name === 'mean') checkFloats(name, x);
  if (given instanceof Object && 'shape' in given)
    throw invalid(`${name}() takes axes, but got a tensor. For two tensors, use maximum() or minimum().`);
  const axes = axesOf(name, given, x.shape).sort((a, b) => a - b);
  demand(
    typeof keepDims === 'boolean',
    `${name}(): keepDims`,
    'true or false, after the axes in one array',
    keepDims,
  );
  if (name !== 'sum' && name !== 'mean' && axes.some((axis) => x.shape[axis] === 0))
    throw invalid(
      `There is no ${name}() of zero elements, and axes ${shapeText(axes)} of ${shapeText(x.shape)} hold none.`,
    );
  const kept = x.shape.map((length, axis) => (axes.includes(axis) ? 1 : length));
  const shape = keepDims ? kept : x.shape.filter((_, axis) => !axes.includes(axis));
  const type = name.startsWith('arg') ? i32 : x.type;
  return nodeOf(REDUCTIONS[name], [x], { axes, kept }, shape, type);
}
