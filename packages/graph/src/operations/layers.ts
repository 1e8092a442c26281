/** Convolution, pooling and softmax, in PyTorch's terms. */
import { f32 } from '@lanewise/core';
import { describeFound } from '@lanewise/core/compiler';
import * as kernels from '@lanewise/kernels';
import { checkOptions, invalid } from '@lanewise/runtime/internal';
import { checkFloats, type Node, type Operation } from '../operation.js';
import { checkedAxis, isCount, shapeText, sizeOf, type Shape } from '../shapes.js';
import type { Tensor } from '../tensor.js';
import { literalNode } from './sources.js';
import type { SliceRange } from './views.js';

/** One number, or `[y, x]`. */
type Pair = number | readonly [y: number, x: number];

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

interface Sliding {
  readonly inputShape: Shape;
  readonly stride: readonly number[];
  readonly padding: readonly number[];
}

interface Convolving extends Sliding {
  readonly weightShape: Shape;
}

interface Pooling extends Sliding {
  readonly window: readonly number[];
}

function floatNode<Attributes>(
  operation: Operation<Attributes>,
  inputs: readonly Tensor[],
  attributes: Attributes,
  shape: Shape,
): Node {
  return { operation, inputs, attributes, type: f32, shape };
}

/** Each of the three has the other two as its gradients. */
function convolution(
  name: string,
  routine: typeof kernels.conv2d,
  gradients: (
    first: Tensor,
    second: Tensor,
    dy: Tensor,
  ) => readonly (readonly [Operation<Convolving>, Tensor, Tensor])[],
): Operation<Convolving> {
  return {
    name,
    buffersBesideEpilogue: 3,
    run: ({ queue, node, inputs: [a, b], out, epilogue }) =>
      routine(queue, a!, b!, out, { ...node.attributes, epilogue }),
    gradient: ({ inputs, attributes, dy, make }) =>
      gradients(inputs[0]!, inputs[1]!, dy).map(([operation, ...operands], i) =>
        make(floatNode(operation, operands, attributes, inputs[i]!.shape)),
      ),
  };
}

const CONVOLVE: Operation<Convolving> = convolution('conv2d', kernels.conv2d, (x, weights, dy) => [
  [TRANSPOSED, dy, weights],
  [WEIGHT_GRADIENT, x, dy],
]);
const TRANSPOSED: Operation<Convolving> = convolution(
  'convTranspose2d',
  kernels.conv2dInputGradient,
  (y, weights, dx) => [
    [CONVOLVE, dx, weights],
    [WEIGHT_GRADIENT, dx, y],
  ],
);
const WEIGHT_GRADIENT: Operation<Convolving> = convolution(
  'conv2dWeightGradient',
  kernels.conv2dWeightGradient,
  (x, y, dw) => [
    [TRANSPOSED, y, dw],
    [CONVOLVE, x, dw],
  ],
);

/** For each window, the element of `values` at the first place where `x` has its maximum. NaN where that is NaN. */
function atMaxima(values: Tensor, x: Tensor, maxima: Tensor, { window, stride, padding }: Pooling): Tensor {
  const widths = [0, 0, ...padding].map((width) => [width, width] as const);
  const [padded, keys] = [values.pad(widths), x.pad(widths, NaN)];
  const along = (axis: number, first: number): SliceRange => [
    first,
    first + stride[axis]! * maxima.shape[2 + axis]!,
    stride[axis]!,
  ];
  let picked = maxima;
  for (let place = sizeOf(window) - 1; place >= 0; place--) {
    const ranges = [null, null, along(0, Math.floor(place / window[1]!)), along(1, place % window[1]!)];
    picked = padded.slice(...ranges).where(keys.slice(...ranges).eq(maxima), picked);
  }
  return picked;
}

const MAX_POOL_GRADIENT: Operation<Pooling> = {
  name: 'maxPool2dGradient',
  run: ({ queue, node, inputs: [x, dy], out }) =>
    kernels.maxPool2dGradient(queue, x!, dy!, out, node.attributes),
  gradient: ({ inputs: [x, y], attributes, dy, make }) => [
    make(literalNode('maxPool2d', f32, x!.shape, 0)),
    atMaxima(dy, x!, make(floatNode(POOLS.maxPool2d, [x!], attributes, y!.shape)), attributes),
  ],
};

const AVERAGE_POOL_GRADIENT: Operation<Pooling> = {
  name: 'avgPool2dGradient',
  run: ({ queue, node, inputs: [dy], out }) =>
    kernels.averagePool2dGradient(queue, dy!, out, node.attributes),
  gradient: ({ inputs: [y], attributes, dy, make }) => [
    make(floatNode(POOLS.avgPool2d, [dy], attributes, y!.shape)),
  ],
};

const POOLS: Readonly<Record<'maxPool2d' | 'avgPool2d', Operation<Pooling>>> = {
  maxPool2d: {
    name: 'maxPool2d',
    run: ({ queue, node, inputs: [x], out }) => kernels.maxPool2d(queue, x!, out, node.attributes),
    gradient: ({ inputs: [x], attributes, dy, make }) => [
      make(floatNode(MAX_POOL_GRADIENT, [x!, dy], attributes, x!.shape)),
    ],
  },
  avgPool2d: {
    name: 'avgPool2d',
    run: ({ queue, node, inputs: [x], out }) => kernels.averagePool2d(queue, x!, out, node.attributes),
    gradient: ({ inputs: [x], attributes, dy, make }) => [
      make(floatNode(AVERAGE_POOL_GRADIENT, [dy], attributes, x!.shape)),
    ],
  },
};

const SOFTMAXES: Readonly<Record<'softmax' | 'logSoftmax', Operation<number>>> = {
  softmax: {
    name: 'softmax',
    run: ({ queue, node: { shape, attributes: axis }, inputs: [x], out }) =>
      kernels.softmax(queue, x!, out, { shape, axis }),
    gradient: ({ attributes: axis, output: y, dy }) => [y.mul(dy.sub(dy.mul(y).sum(axis, true)))],
  },
  logSoftmax: {
    name: 'logSoftmax',
    run: ({ queue, node: { shape, attributes: axis }, inputs: [x], out }) =>
      kernels.logSoftmax(queue, x!, out, { shape, axis }),
    gradient: ({ attributes: axis, output: y, dy }) => [dy.sub(y.exp().mul(dy.sum(axis, true)))],
  },
};

export const LAYERS: readonly Operation[] = [
  CONVOLVE,
  TRANSPOSED,
  WEIGHT_GRADIENT,
  ...Object.values(POOLS),
  MAX_POOL_GRADIENT,
  AVERAGE_POOL_GRADIENT,
  ...Object.values(SOFTMAXES),
];

function checkedPair(caller: string, name: string, given: unknown, least: number): number[] {
  const pair: unknown[] = Array.isArray(given) ? Array.from(given) : [given, given];
  if (pair.length === 2 && pair.every((value) => isCount(value, least))) return pair;
  throw invalid(
    `${caller}() needs a ${name} of one or two whole numbers from ${least}, but got ${describeFound(given)}.`,
  );
}

/** The height and the width of the result. One below 1 means that the window does not fit. */
function planeOf({ inputShape, stride, padding }: Sliding, window: Shape): number[] {
  return window.map(
    (length, i) => Math.floor((inputShape[2 + i]! + 2 * padding[i]! - length) / stride[i]!) + 1,
  );
}

export function convolutionNode(
  name: 'conv2d' | 'convTranspose2d',
  x: Tensor,
  weights: Tensor,
  options: ConvolutionOptions,
): Node {
  const isForward = name === 'conv2d';
  checkOptions(`${name}()`, options, ['stride', 'padding', 'bias', ...(isForward ? [] : ['outputPadding'])]);
  checkFloats(name, x, weights);
  const mismatch = (reason: string): Error =>
    invalid(
      `${name}() cannot apply the weights ${shapeText(weights.shape)} to ${shapeText(x.shape)}: ${reason}.`,
    );
  if (x.shape.length !== 4 || weights.shape.length !== 4)
    throw mismatch('each needs four axes, and the input is [images, channels, height, width]');
  const [filters, channels, ...window] = weights.shape as [number, number, ...number[]];
  const wanted = isForward ? channels : filters;
  if (x.shape[1] !== wanted) throw mismatch(`they are for ${wanted} channels`);
  if (window.includes(0)) throw mismatch('their window is empty');
  const stride = checkedPair(name, 'stride', options.stride ?? 1, 1);
  const padding = checkedPair(name, 'padding', options.padding ?? 0, 0);
  const attributes = { inputShape: x.shape, weightShape: weights.shape, stride, padding };
  if (isForward) {
    const plane = planeOf(attributes, window);
    if (plane.some((length) => length < 1)) throw mismatch('the window is larger than the padded picture');
    return floatNode(CONVOLVE, [x, weights], attributes, [x.shape[0]!, filters, ...plane]);
  }
  const extra = checkedPair(name, 'outputPadding', options.outputPadding ?? 0, 0);
  if (extra.some((length, i) => length >= stride[i]!))
    throw mismatch('outputPadding must be less than the stride');
  const plane = window.map(
    (length, i) => (x.shape[2 + i]! - 1) * stride[i]! - 2 * padding[i]! + length + extra[i]!,
  );
  if ([...plane, ...x.shape.slice(2)].some((length) => length < 1))
    throw mismatch('no picture is left inside the padding');
  const inputShape = [x.shape[0]!, channels, ...plane];
  return floatNode(TRANSPOSED, [x, weights], { ...attributes, inputShape }, inputShape);
}

export function poolNode(name: keyof typeof POOLS, x: Tensor, size: Pair, options: PoolOptions): Node {
  checkOptions(`${name}()`, options, ['stride', 'padding']);
  checkFloats(name, x);
  const window = checkedPair(name, 'window', size, 1);
  const stride = checkedPair(name, 'stride', options.stride ?? window, 1);
  const padding = checkedPair(name, 'padding', options.padding ?? 0, 0);
  const mismatch = (reason: string): Error =>
    invalid(`${name}() cannot slide a window of ${shapeText(window)} over ${shapeText(x.shape)}: ${reason}.`);
  if (x.shape.length !== 4) throw mismatch('the input must be [images, channels, height, width]');
  if (padding.some((length, i) => 2 * length > window[i]!))
    throw mismatch('the padding is more than half the window');
  const attributes = { inputShape: x.shape, window, stride, padding };
  const plane = planeOf(attributes, window);
  if ([...plane, ...x.shape.slice(2)].some((length) => length < 1))
    throw mismatch('the picture is too small');
  return floatNode(POOLS[name], [x], attributes, [...x.shape.slice(0, 2), ...plane]);
}

export function softmaxNode(name: keyof typeof SOFTMAXES, x: Tensor, axis: number): Node {
  checkFloats(name, x);
  return floatNode(SOFTMAXES[name], [x], checkedAxis(name, axis, x.shape), x.shape);
}
