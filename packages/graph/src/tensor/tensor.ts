import type { NumberType } from '@lanewise/core';
import type { Node, TensorElement, TensorType } from './operation.js';
import type { Axes, Shape } from './shapes.js';

/** A number takes the type of the tensor that it meets. */
export type Operand = Tensor | number;

/** As Python's `start:end:step`, where `null` or nothing is the default. A number picks one index and drops its axis. */
export type SliceRange = number | null | readonly [start?: number | null, end?: number | null, step?: number];

/** One number, or `[y, x]`. */
export type Pair = number | readonly [y: number, x: number];

export interface PoolOptions {
  /** The default is 1 for a convolution, and the window for pooling. */
  readonly stride?: Pair | undefined;
  /** On each side. The default is 0. */
  readonly padding?: Pair | undefined;
}

export interface ConvolutionOptions extends PoolOptions {
  /** One for each channel of the result. */
  readonly bias?: Tensor | undefined;
  /** Only for a transposed convolution: more rows and columns at the end, fewer than the stride. */
  readonly outputPadding?: Pair | undefined;
}

/** Each tensor has one element for each channel. */
export interface Scaling {
  readonly weight?: Tensor | undefined;
  readonly bias?: Tensor | undefined;
  /** Added to the variance. The default is 1e-5. */
  readonly eps?: number | undefined;
}

export interface BatchNormOptions extends Scaling {
  readonly runningMean: Tensor;
  readonly runningVar: Tensor;
}

export interface BatchNormTrainingOptions extends Partial<BatchNormOptions> {
  /** The share of this batch in the running values. The default is 0.1. */
  readonly momentum?: number | undefined;
}

export interface BatchNormResult {
  readonly output: Tensor;
  /** The next running values, or this batch's own if none were given. The variance is unbiased. */
  readonly runningMean: Tensor;
  readonly runningVar: Tensor;
}

/** @internal The gradient of each input. */
export type Shares = (dy: Tensor) => readonly Tensor[];

/** A node of a graph: a type, a shape, and how to compute it. It holds no device's data, and never changes. */
export interface Tensor extends TensorType {
  readonly size: number;

  add(other: Operand): Tensor;
  sub(other: Operand): Tensor;
  mul(other: Operand): Tensor;
  /** f32 only. */
  div(other: Operand): Tensor;
  /** i32 only. A divisor of 0 gives 0. */
  floorDiv(other: Operand): Tensor;
  minimum(other: Operand): Tensor;
  maximum(other: Operand): Tensor;
  /** The angle of the point (`other`, this). */
  atan2(other: Operand): Tensor;
  /** Each comparison gives i32, with 1 where it holds. */
  eq(other: Operand): Tensor;
  ne(other: Operand): Tensor;
  lt(other: Operand): Tensor;
  le(other: Operand): Tensor;
  gt(other: Operand): Tensor;
  ge(other: Operand): Tensor;
  /** On i32 it wraps, and a negative power is truncated. */
  pow(exponent: Operand): Tensor;

  neg(): Tensor;
  abs(): Tensor;
  sign(): Tensor;
  square(): Tensor;
  relu(): Tensor;
  sqrt(): Tensor;
  exp(): Tensor;
  log(): Tensor;
  sigmoid(): Tensor;
  sin(): Tensor;
  cos(): Tensor;
  tan(): Tensor;
  asin(): Tensor;
  acos(): Tensor;
  atan(): Tensor;
  sinh(): Tensor;
  cosh(): Tensor;
  tanh(): Tensor;
  asinh(): Tensor;
  acosh(): Tensor;
  atanh(): Tensor;

  /** A float becomes an integer by truncation, saturating, with NaN as 0. */
  cast(type: NumberType<TensorElement>): Tensor;
  /** This tensor where `condition` is not 0, and `other` elsewhere. */
  where(condition: Tensor, other: Operand): Tensor;
  /** Copies nothing. One length may be -1. */
  reshape(shape: Shape): Tensor;
  broadcastTo(shape: Shape): Tensor;
  /** Axis `i` of the result is axis `axes[i]`. The default reverses them. */
  transpose(axes?: readonly number[]): Tensor;
  /** Takes a range for each of the first axes. */
  slice(...ranges: SliceRange[]): Tensor;
  pad(widths: readonly (readonly [before: number, after: number])[], value?: number): Tensor;
  /** Repeats each element in place, as numpy does. With no axis, the tensor is flattened first. */
  repeat(count: number, axis?: number): Tensor;
  /**
   * With no axis, the tensor is flattened first. A negative index counts from the end, and one out of range gives
   * NaN or the least i32.
   */
  take(indices: Tensor, axis?: number): Tensor;
  /** The default is all axes. */
  sum(axes?: Axes, keepDims?: boolean): Tensor;
  mean(axes?: Axes, keepDims?: boolean): Tensor;
  min(axes?: Axes, keepDims?: boolean): Tensor;
  max(axes?: Axes, keepDims?: boolean): Tensor;
  /** The first best position, counted through all of the axes. NaN beats every number. */
  argmin(axes?: Axes, keepDims?: boolean): Tensor;
  argmax(axes?: Axes, keepDims?: boolean): Tensor;
  matmul(other: Tensor): Tensor;
  /** This is `[images, channels, height, width]`, and the weights are `[filters, channels, height, width]`. */
  conv2d(weights: Tensor, options?: Omit<ConvolutionOptions, 'outputPadding'>): Tensor;
  /** The weights are `[channels in, channels out, height, width]`. */
  convTranspose2d(weights: Tensor, options?: ConvolutionOptions): Tensor;
  maxPool2d(window: Pair, options?: PoolOptions): Tensor;
  avgPool2d(window: Pair, options?: PoolOptions): Tensor;
  softmax(axis?: number): Tensor;
  logSoftmax(axis?: number): Tensor;
  /** For inference: normalises each channel of axis 1 by its running values. */
  batchNorm(options: BatchNormOptions): Tensor;
  /** Normalises each channel by this batch's own mean and variance. */
  batchNormTraining(options?: BatchNormTrainingOptions): BatchNormResult;
}

/** @internal */
export interface Tensor extends Node {
  /** The product of the chain rule, which is 0 if either factor is. */
  times(other: Operand): Tensor;
  /** The same with the reciprocal of `other`. */
  over(other: Operand): Tensor;
  hypot(other: Operand): Tensor;
  shareOfMaximum(other: Operand): Tensor;
  zoom(): Tensor;
  oneMinusSquare(): Tensor;
  sigmoidSlope(): Tensor;
  /** A constant to `grad`. A second derivative through such a mask is 0, and no error. */
  fixed(): Tensor;
  /** The same values, as a function of `inputs` alone. */
  withGradient(inputs: readonly Tensor[], shares: Shares): Tensor;
}
