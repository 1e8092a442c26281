import { f32, i32, type NumberType } from '@lanewise/core';
import { isNumberType, tieToThisCopy } from '@lanewise/core/compiler';
import { checkedAxis, checkedCount, demand, describeValue, invalid } from '@lanewise/runtime/checks';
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
  stopGradientNode,
  transposeNode,
} from '../operations/views.js';
import { withGradientNode } from '../operations/with-gradient.js';
import { checkFloats, nodeOf, type Node, type Operation, type TensorElement } from './operation.js';
import {
  broadcastShapes,
  checkedShape,
  sameShape,
  shapeText,
  sizeOf,
  type Axes,
  type Shape,
} from './shapes.js';
import type {
  BatchNormOptions,
  BatchNormResult,
  BatchNormTrainingOptions,
  ConvolutionOptions,
  Operand,
  Pair,
  PoolOptions,
  Shares,
  SliceRange,
  Tensor,
} from './tensor.js';

export function make(node: Node): Tensor {
  return new TensorHandle(node);
}

export function checkTensor(caller: string, value: unknown): asserts value is Tensor {
  if (!(value instanceof TensorHandle))
    throw invalid(`${caller}() needs a tensor, such as variable() gives, but got ${describeValue(value)}.`);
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
    `${caller}() needs the type f32 or i32, but got ${isNumberType(type) ? type.name : describeValue(type)}.`,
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

function unary(name: ElementwiseName, x: Tensor): Tensor {
  return elementwise(name, resultType(name, x), [x]);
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

/* oxlint-disable no-unsafe-declaration-merging -- the static block supplies the other methods */
export interface TensorHandle extends Tensor {}

export class TensorHandle {
  static {
    tieToThisCopy(this);
    // Each elementwise operation that is not written out below is a method of its name.
    for (const name of Object.keys(ELEMENTWISE) as ElementwiseName[]) {
      const isBinary = (ELEMENTWISE[name].element as () => number).length === 2;
      const value = function (this: Tensor, other: Operand): Tensor {
        return isBinary ? binary(name, this, other) : unary(name, this);
      };
      if (!(name in this.prototype)) Object.defineProperty(this.prototype, name, { value });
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

  pow(exponent: Operand): Tensor {
    return exponent === 2 ? this.square() : binary(this.type === f32 ? 'pow' : 'integerPow', this, exponent);
  }

  cast(type: NumberType<TensorElement>): Tensor {
    const wanted = checkedType('cast', type);
    return wanted === this.type ? this : elementwise('cast', wanted, [this]);
  }

  where(condition: Tensor, other: Operand): Tensor {
    checkTensor('where', condition);
    const b = asTensor('where', other, this.type);
    return elementwise('where', resultType('where', this, b), [this, b, condition]);
  }

  reshape(shape: Shape): Tensor {
    const node = reshapeNode(this, shape);
    return sameShape(node.shape, this.shape) ? this : make(node);
  }

  broadcastTo(shape: Shape): Tensor {
    return Array.isArray(shape) && sameShape(shape, this.shape) ? this : make(broadcastNode(this, shape));
  }

  transpose(axes?: readonly number[]): Tensor {
    return make(transposeNode(this, axes));
  }

  slice(...ranges: SliceRange[]): Tensor {
    return make(sliceNode(this, ranges));
  }

  pad(widths: readonly (readonly [before: number, after: number])[], value = 0): Tensor {
    return make(padNode(this, widths, value));
  }

  repeat(count: number, axis?: number): Tensor {
    checkedCount('repeat(): count', count);
    if (axis === undefined) return this.reshape([this.size]).repeat(count, 0);
    const { shape } = this;
    const at = checkedAxis('repeat(): axis', axis, shape);
    const spread = this.reshape(shape.toSpliced(at + 1, 0, 1)).broadcastTo(shape.toSpliced(at + 1, 0, count));
    return spread.reshape(shape.with(at, shape[at]! * count));
  }

  take(indices: Tensor, axis?: number): Tensor {
    checkTensor('take', indices);
    return make(
      axis === undefined ? takeNode(this.reshape([this.size]), indices, 0) : takeNode(this, indices, axis),
    );
  }

  sum(axes?: Axes, keepDims = false): Tensor {
    const node = reductionNode('sum', this, axes, keepDims);
    return sameShape(node.shape, this.shape) ? this : make(node);
  }
  mean(axes?: Axes, keepDims = false): Tensor {
    checkFloats('mean', this);
    return make(reductionNode('mean', this, axes, keepDims));
  }
  min(axes?: Axes, keepDims = false): Tensor {
    return make(reductionNode('min', this, axes, keepDims));
  }
  max(axes?: Axes, keepDims = false): Tensor {
    return make(reductionNode('max', this, axes, keepDims));
  }
  argmin(axes?: Axes, keepDims = false): Tensor {
    return make(reductionNode('argmin', this, axes, keepDims));
  }
  argmax(axes?: Axes, keepDims = false): Tensor {
    return make(reductionNode('argmax', this, axes, keepDims));
  }

  matmul(other: Tensor): Tensor {
    checkTensor('matmul', other);
    const { node, shape } = matmulNode(this, other);
    return make(node).reshape(shape);
  }

  conv2d(weights: Tensor, options: Omit<ConvolutionOptions, 'outputPadding'> = {}): Tensor {
    return convolve('conv2d', this, weights, options);
  }
  convTranspose2d(weights: Tensor, options: ConvolutionOptions = {}): Tensor {
    return convolve('convTranspose2d', this, weights, options);
  }
  maxPool2d(window: Pair, options: PoolOptions = {}): Tensor {
    return make(poolNode('maxPool2d', this, window, options));
  }
  avgPool2d(window: Pair, options: PoolOptions = {}): Tensor {
    return make(poolNode('avgPool2d', this, window, options));
  }
  softmax(axis = -1): Tensor {
    return make(softmaxNode('softmax', this, axis));
  }
  logSoftmax(axis = -1): Tensor {
    return make(softmaxNode('logSoftmax', this, axis));
  }

  batchNorm(options: BatchNormOptions): Tensor {
    return batchNorm(this, options);
  }
  batchNormTraining(options: BatchNormTrainingOptions = {}): BatchNormResult {
    return batchNormTraining(this, options);
  }

  fixed(): Tensor {
    return make(stopGradientNode(this));
  }
  withGradient(inputs: readonly Tensor[], shares: Shares): Tensor {
    return make(withGradientNode(this.fixed(), inputs, shares));
  }
}
