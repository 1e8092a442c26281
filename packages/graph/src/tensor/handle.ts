import { f32, i32, type NumberType } from '@lanewise/core';
import { isNumberType, tieToThisCopy } from '@lanewise/core/compiler';
import { checkedAxis, checkedCount, demand, describeFound, invalid } from '@lanewise/runtime/checks';
import { batchNorm, batchNormTraining, perChannel } from '../operations/batch-norm.js';
import { convolutionNode } from '../operations/convolution.js';
import { ELEMENTWISE, resultType, type ElementwiseName } from '../operations/elementwise.js';
import { matmulNode } from '../operations/matmul.js';
import { padNode } from '../operations/placing.js';
import { poolNode } from '../operations/pooling.js';
import { reductionNode } from '../operations/reductions.js';
import { softmaxNode } from '../operations/softmax.js';
import { literalNode } from '../operations/sources.js';
import { takeNode } from '../operations/take.js';
import {
  broadcastNode,
  reshapeNode,
  sliceNode,
  STOP_GRADIENT,
  transposeNode,
  WITH_GRADIENT,
} from '../operations/views.js';
import { describeTensor, nodeOf, type Node, type Operation, type TensorElement } from './operation.js';
import { broadcastShapes, checkedShape, sameShape, shapeText, sizeOf, type Shape } from './shapes.js';
import type { ConvolutionOptions, Operand, Tensor } from './tensor.js';

export function make(node: Node): Tensor {
  return new TensorHandle(node);
}

export function checkTensor(caller: string, value: unknown): asserts value is Tensor {
  if (!(value instanceof TensorHandle))
    throw invalid(`${caller}() needs a tensor, such as variable() gives, but got ${describeFound(value)}.`);
}

export function checkedList(caller: string, tensors: readonly Tensor[]): readonly Tensor[] {
  const isList: boolean = Array.isArray(tensors);
  demand(isList, `${caller}(): the list`, 'an array of tensors, such as [loss]', tensors);
  for (const tensor of tensors) checkTensor(caller, tensor);
  return [...tensors];
}

export function checkedType(caller: string, type: unknown): NumberType<TensorElement> {
  if (isNumberType(type) && (type.name === 'f32' || type.name === 'i32'))
    return type.name === 'f32' ? f32 : i32;
  throw invalid(
    `${caller}() needs the type f32 or i32, but got ${isNumberType(type) ? type.name : describeFound(type)}.`,
  );
}

export function asTensor(caller: string, operand: Operand, type: NumberType<TensorElement>): Tensor {
  if (typeof operand === 'number') return make(literalNode(caller, type, [], operand));
  checkTensor(caller, operand);
  return operand;
}

function elementwise(name: ElementwiseName, type: Node['type'], operands: readonly Tensor[]): Tensor {
  const shapes = operands.map(({ shape }) => shape);
  const common = shapes.reduce<Shape | undefined>((shape, own) => shape && broadcastShapes(shape, own), []);
  if (!common) throw invalid(`${name}() cannot broadcast ${shapes.map(shapeText).join(' with ')}.`);
  const inputs = operands.map((x) => x.broadcastTo(common));
  return make(nodeOf(ELEMENTWISE[name], inputs, undefined, inputs[0]!.shape, type));
}

/** For a node that changes nothing unless it changes the shape. */
function ifReshaped(x: Tensor, node: Node): Tensor {
  return sameShape(node.shape, x.shape) ? x : make(node);
}

function binary(name: ElementwiseName, a: Tensor, other: Operand): Tensor {
  const b = asTensor(name, other, a.type);
  return elementwise(name, resultType(name, a, b), [a, b]);
}

function convolve(
  name: 'conv2d' | 'convTranspose2d',
  x: Tensor,
  weights: Tensor,
  options: ConvolutionOptions,
): Tensor {
  checkTensor(name, weights);
  const y = make(convolutionNode(name, x, weights, options));
  return options.bias ? y.add(perChannel(name, 'bias', y, options.bias)) : y;
}

/** Each takes the tensor first. */
type Methods = {
  [Name in Exclude<keyof Tensor, keyof Node | 'size'>]: (
    x: Tensor,
    ...args: Parameters<Tensor[Name]>
  ) => ReturnType<Tensor[Name]>;
};

/** Each elementwise operation is a method too, and needs a row here only if it does more. */
const METHODS: Omit<Methods, ElementwiseName> & Partial<Methods> = {
  pow: (x, exponent) =>
    exponent === 2 ? x.square() : binary(x.type === f32 ? 'pow' : 'integerPow', x, exponent),
  cast(x, type) {
    const wanted = checkedType('cast', type);
    return wanted === x.type ? x : elementwise('cast', wanted, [x]);
  },
  where(x, condition, other) {
    checkTensor('where', condition);
    const b = asTensor('where', other, x.type);
    return elementwise('where', resultType('where', x, b), [x, b, condition]);
  },

  reshape: (x, shape) => ifReshaped(x, reshapeNode(x, shape)),
  broadcastTo: (x, shape) =>
    Array.isArray(shape) && sameShape(shape, x.shape) ? x : make(broadcastNode(x, shape)),
  transpose: (x, axes) => make(transposeNode(x, axes)),
  slice: (x, ...ranges) => make(sliceNode(x, ranges)),
  pad: (x, widths, value = 0) => make(padNode(x, widths, value)),
  repeat(x, count, axis) {
    checkedCount('repeat(): count', count);
    if (axis === undefined) return x.reshape([x.size]).repeat(count, 0);
    const { shape } = x;
    const at = checkedAxis('repeat(): axis', axis, shape);
    const spread = x.reshape(shape.toSpliced(at + 1, 0, 1)).broadcastTo(shape.toSpliced(at + 1, 0, count));
    return spread.reshape(shape.with(at, shape[at]! * count));
  },
  take(x, indices, axis) {
    checkTensor('take', indices);
    return make(axis === undefined ? takeNode(x.reshape([x.size]), indices, 0) : takeNode(x, indices, axis));
  },

  sum: (x, ...along) => ifReshaped(x, reductionNode('sum', x, ...along)),
  mean: (x, ...along) => make(reductionNode('mean', x, ...along)),
  min: (x, ...along) => make(reductionNode('min', x, ...along)),
  max: (x, ...along) => make(reductionNode('max', x, ...along)),
  argmin: (x, ...along) => make(reductionNode('argmin', x, ...along)),
  argmax: (x, ...along) => make(reductionNode('argmax', x, ...along)),

  matmul(x, other) {
    checkTensor('matmul', other);
    const { node, shape } = matmulNode(x, other);
    return make(node).reshape(shape);
  },
  conv2d: (x, weights, options = {}) => convolve('conv2d', x, weights, options),
  convTranspose2d: (x, weights, options = {}) => convolve('convTranspose2d', x, weights, options),
  maxPool2d: (x, window, options = {}) => make(poolNode('maxPool2d', x, window, options)),
  avgPool2d: (x, window, options = {}) => make(poolNode('avgPool2d', x, window, options)),
  softmax: (x, axis = -1) => make(softmaxNode('softmax', x, axis)),
  logSoftmax: (x, axis = -1) => make(softmaxNode('logSoftmax', x, axis)),
  batchNorm,
  batchNormTraining: (x, options = {}) => batchNormTraining(x, options),

  fixed: (x) => make(nodeOf(STOP_GRADIENT, [x], undefined)),
  withGradient: (x, inputs, shares) => make(nodeOf(WITH_GRADIENT, [x.fixed(), ...inputs], shares)),
};

function elementwiseMethod(name: ElementwiseName): (x: Tensor, other: Operand) => Tensor {
  if ((ELEMENTWISE[name].element as () => number).length === 2) return (x, other) => binary(name, x, other);
  return (x) => make(nodeOf(ELEMENTWISE[name], [x], undefined, x.shape, resultType(name, x)));
}

/* oxlint-disable no-unsafe-declaration-merging -- `METHODS` has a row for each method */
export interface TensorHandle extends Tensor {}

export class TensorHandle {
  static {
    tieToThisCopy<Tensor>(this, (tensor) => `a tensor of ${describeTensor(tensor)}`);
    for (const name of Object.keys({ ...ELEMENTWISE, ...METHODS }) as ElementwiseName[]) {
      const method = (METHODS[name as 'add'] ?? elementwiseMethod(name)) as (...args: unknown[]) => unknown;
      const value = function (this: Tensor, ...args: unknown[]): unknown {
        return method(this, ...args);
      };
      Object.defineProperty(this.prototype, name, { value });
    }
  }

  readonly type: NumberType<TensorElement>;
  readonly shape: Shape;
  readonly size: number;
  readonly operation: Operation;
  readonly inputs: readonly Tensor[];
  readonly attributes: unknown;

  constructor({ operation, inputs, attributes, type, shape }: Node) {
    this.type = type;
    this.shape = shape === inputs[0]?.shape ? shape : checkedShape(operation.name, shape);
    this.size = sizeOf(shape);
    this.operation = operation;
    this.inputs = inputs;
    this.attributes = attributes;
  }
}
