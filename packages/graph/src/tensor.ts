import { f32, i32, type NumberType } from '@lanewise/core';
import { isNumberType, tieToThisCopy } from '@lanewise/core/compiler';
import { checkedAxis, checkedCount, demand, describeValue, invalid } from '@lanewise/runtime/checks';
import {
  batchNorm,
  batchNormTraining,
  perChannel,
  type BatchNormOptions,
  type BatchNormResult,
  type BatchNormTrainingOptions,
} from './batch-norm.js';
import { checkFloats, type Node, type Operation, type TensorElement, type TensorType } from './operation.js';
import { convolutionNode, type ConvolutionOptions } from './operations/convolution.js';
import {
  elementwiseNode,
  resultType,
  type ElementwiseName,
  type PrivateName,
} from './operations/elementwise.js';
import { matmulNode } from './operations/matmul.js';
import { padNode } from './operations/placing.js';
import { poolNode } from './operations/pooling.js';
import { reductionNode } from './operations/reductions.js';
import type { PoolOptions } from './operations/sliding.js';
import { softmaxNode } from './operations/softmax.js';
import { literalNode } from './operations/sources.js';
import { takeNode } from './operations/take.js';
import {
  broadcastNode,
  reshapeNode,
  sliceNode,
  stopGradientNode,
  transposeNode,
  type SliceRange,
} from './operations/views.js';
import { withGradientNode, type Shares } from './operations/with-gradient.js';
import {
  broadcastShapes,
  checkedShape,
  sameShape,
  shapeText,
  sizeOf,
  type Axes,
  type Shape,
} from './shapes.js';

/** A number takes the type of the tensor that it meets. */
export type Operand = Tensor | number;

export function make(node: Node): Tensor {
  return new Tensor(node);
}

export function checkTensor(caller: string, value: unknown): asserts value is Tensor {
  if (!(value instanceof Tensor))
    throw invalid(`${caller}() needs a tensor, such as variable() gives, but got ${describeValue(value)}.`);
}

export function checkedList(caller: string, tensors: readonly Tensor[]): readonly Tensor[] {
  demand(Array.isArray(tensors as unknown), `${caller}(): the tensors`, 'an array, such as [loss]', tensors);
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

function broadcastAll(caller: string, operands: readonly Tensor[]): Tensor[] {
  const common = operands.reduce<Shape | undefined>(
    (shape, x) => shape && broadcastShapes(shape, x.shape),
    [],
  );
  if (common) return operands.map((x) => x.broadcastTo(common));
  throw invalid(
    `${caller}() cannot broadcast ${operands.map(({ shape }) => shapeText(shape)).join(' with ')}.`,
  );
}

function unary(name: ElementwiseName, x: Tensor): Tensor {
  return make(elementwiseNode(name, resultType(name, x), [x]));
}

function binary(name: ElementwiseName, a: Tensor, other: Operand): Tensor {
  const b = asTensor(name, other, a.type);
  return make(elementwiseNode(name, resultType(name, a, b), broadcastAll(name, [a, b])));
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

/** A node of a graph: a type, a shape, and how to compute it. It holds no device's data, and never changes. */
export class Tensor implements TensorType {
  static {
    tieToThisCopy(this);
  }

  readonly type: NumberType<TensorElement>;
  readonly shape: Shape;
  readonly size: number;
  /** @internal */
  readonly operation: Operation;
  /** @internal */
  readonly inputs: readonly Tensor[];
  /** @internal */
  readonly attributes: unknown;

  /** @internal */
  constructor({ operation, inputs, attributes, type, shape }: Node) {
    this.type = type;
    this.shape = shape === inputs[0]?.shape ? shape : checkedShape(operation.name, shape);
    this.size = sizeOf(shape);
    this.operation = operation;
    this.inputs = inputs;
    this.attributes = attributes;
  }

  add(other: Operand): Tensor {
    return binary('add', this, other);
  }
  sub(other: Operand): Tensor {
    return binary('sub', this, other);
  }
  mul(other: Operand): Tensor {
    return binary('mul', this, other);
  }
  /** f32 only. */
  div(other: Operand): Tensor {
    return binary('div', this, other);
  }
  /** i32 only. A divisor of 0 gives 0. */
  floorDiv(other: Operand): Tensor {
    return binary('floorDiv', this, other);
  }
  minimum(other: Operand): Tensor {
    return binary('minimum', this, other);
  }
  maximum(other: Operand): Tensor {
    return binary('maximum', this, other);
  }
  /** The angle of the point (`other`, this). */
  atan2(other: Operand): Tensor {
    return binary('atan2', this, other);
  }
  /** Each comparison gives i32, with 1 where it holds. */
  eq(other: Operand): Tensor {
    return binary('eq', this, other);
  }
  ne(other: Operand): Tensor {
    return binary('ne', this, other);
  }
  lt(other: Operand): Tensor {
    return binary('lt', this, other);
  }
  le(other: Operand): Tensor {
    return binary('le', this, other);
  }
  gt(other: Operand): Tensor {
    return binary('gt', this, other);
  }
  ge(other: Operand): Tensor {
    return binary('ge', this, other);
  }
  /** On i32 it wraps, and a negative power is truncated. */
  pow(exponent: Operand): Tensor {
    return exponent === 2 ? this.square() : binary(this.type === f32 ? 'pow' : 'integerPow', this, exponent);
  }

  neg(): Tensor {
    return unary('neg', this);
  }
  abs(): Tensor {
    return unary('abs', this);
  }
  sign(): Tensor {
    return unary('sign', this);
  }
  square(): Tensor {
    return unary('square', this);
  }
  relu(): Tensor {
    return unary('relu', this);
  }
  sqrt(): Tensor {
    return unary('sqrt', this);
  }
  exp(): Tensor {
    return unary('exp', this);
  }
  log(): Tensor {
    return unary('log', this);
  }
  sigmoid(): Tensor {
    return unary('sigmoid', this);
  }
  sin(): Tensor {
    return unary('sin', this);
  }
  cos(): Tensor {
    return unary('cos', this);
  }
  tan(): Tensor {
    return unary('tan', this);
  }
  asin(): Tensor {
    return unary('asin', this);
  }
  acos(): Tensor {
    return unary('acos', this);
  }
  atan(): Tensor {
    return unary('atan', this);
  }
  sinh(): Tensor {
    return unary('sinh', this);
  }
  cosh(): Tensor {
    return unary('cosh', this);
  }
  tanh(): Tensor {
    return unary('tanh', this);
  }
  asinh(): Tensor {
    return unary('asinh', this);
  }
  acosh(): Tensor {
    return unary('acosh', this);
  }
  atanh(): Tensor {
    return unary('atanh', this);
  }

  /** A float becomes an integer by truncation, saturating, with NaN as 0. */
  cast(type: NumberType<TensorElement>): Tensor {
    const wanted = checkedType('cast', type);
    return wanted === this.type ? this : make(elementwiseNode('cast', wanted, [this]));
  }

  /** This tensor where `condition` is not 0, and `other` elsewhere. */
  where(condition: Tensor, other: Operand): Tensor {
    checkTensor('where', condition);
    const b = asTensor('where', other, this.type);
    return make(
      elementwiseNode('where', resultType('where', this, b), broadcastAll('where', [this, b, condition])),
    );
  }

  /** Copies nothing. One length may be -1. */
  reshape(shape: Shape): Tensor {
    const node = reshapeNode(this, shape);
    return sameShape(node.shape, this.shape) ? this : make(node);
  }

  broadcastTo(shape: Shape): Tensor {
    return Array.isArray(shape) && sameShape(shape, this.shape) ? this : make(broadcastNode(this, shape));
  }

  /** Axis `i` of the result is axis `axes[i]`. The default reverses them. */
  transpose(axes?: readonly number[]): Tensor {
    return make(transposeNode(this, axes));
  }

  /** Takes a range for each of the first axes. */
  slice(...ranges: SliceRange[]): Tensor {
    return make(sliceNode(this, ranges));
  }

  pad(widths: readonly (readonly [before: number, after: number])[], value = 0): Tensor {
    return make(padNode(this, widths, value));
  }

  /** Repeats each element in place, as numpy does. With no axis, the tensor is flattened first. */
  repeat(count: number, axis?: number): Tensor {
    checkedCount('repeat(): count', count);
    if (axis === undefined) return this.reshape([this.size]).repeat(count, 0);
    const { shape } = this;
    const at = checkedAxis('repeat(): axis', axis, shape);
    const spread = this.reshape(shape.toSpliced(at + 1, 0, 1)).broadcastTo(shape.toSpliced(at + 1, 0, count));
    return spread.reshape(shape.with(at, shape[at]! * count));
  }

  /**
   * With no axis, the tensor is flattened first. A negative index counts from the end, and one out of range gives
   * NaN or the least i32.
   */
  take(indices: Tensor, axis?: number): Tensor {
    checkTensor('take', indices);
    return make(
      axis === undefined ? takeNode(this.reshape([this.size]), indices, 0) : takeNode(this, indices, axis),
    );
  }

  /** The default is all axes. */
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
  /** The first best position, counted through all of the axes. NaN beats every number. */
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

  /** This is `[images, channels, height, width]`, and the weights are `[filters, channels, height, width]`. */
  conv2d(weights: Tensor, options: Omit<ConvolutionOptions, 'outputPadding'> = {}): Tensor {
    return convolve('conv2d', this, weights, options);
  }
  /** The weights are `[channels in, channels out, height, width]`. */
  convTranspose2d(weights: Tensor, options: ConvolutionOptions = {}): Tensor {
    return convolve('convTranspose2d', this, weights, options);
  }
  maxPool2d(window: number | readonly [y: number, x: number], options: PoolOptions = {}): Tensor {
    return make(poolNode('maxPool2d', this, window, options));
  }
  avgPool2d(window: number | readonly [y: number, x: number], options: PoolOptions = {}): Tensor {
    return make(poolNode('avgPool2d', this, window, options));
  }
  softmax(axis = -1): Tensor {
    return make(softmaxNode('softmax', this, axis));
  }
  logSoftmax(axis = -1): Tensor {
    return make(softmaxNode('logSoftmax', this, axis));
  }

  /** For inference: normalises each channel of axis 1 by its running values. */
  batchNorm(options: BatchNormOptions): Tensor {
    return batchNorm(this, options);
  }
  /** Normalises each channel by this batch's own mean and variance. */
  batchNormTraining(options: BatchNormTrainingOptions = {}): BatchNormResult {
    return batchNormTraining(this, options);
  }

  /** @internal The product of the chain rule, which is 0 if either factor is. */
  times(other: Operand): Tensor {
    return binary('times', this, other);
  }
  /** @internal The same with the reciprocal of `other`. */
  over(other: Operand): Tensor {
    return binary('over', this, other);
  }
  /** @internal Any other elementwise operation that has no method. */
  apply(name: PrivateName, other?: Operand): Tensor {
    return other === undefined ? unary(name, this) : binary(name, this, other);
  }
  /** @internal A constant to `grad`. A second derivative through such a mask is 0, and no error. */
  fixed(): Tensor {
    return make(stopGradientNode(this));
  }
  /** @internal The same values, as a function of `inputs` alone. */
  withGradient(inputs: readonly Tensor[], shares: Shares): Tensor {
    return make(withGradientNode(this.fixed(), inputs, shares));
  }
}
