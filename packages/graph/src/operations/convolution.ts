import * as kernels from '@lanewise/kernels';
import { checkedPair, checkOptions, invalid } from '@lanewise/runtime/checks';
import { checkFloats, nodeOf, type Node, type Operation } from '../tensor/operation.js';
import { shapeText, type Shape } from '../tensor/shapes.js';
import type { ConvolutionOptions, Tensor } from '../tensor/tensor.js';

/** What convolution and pooling share. */
export interface Sliding {
  readonly inputShape: Shape;
  readonly stride: readonly number[];
  readonly padding: readonly number[];
}

/** The height and the width of the result. One below 1 means that the window does not fit. */
export function planeOf({ inputShape, stride, padding }: Sliding, window: Shape): number[] {
  return window.map(
    (length, i) => Math.floor((inputShape[2 + i]! + 2 * padding[i]! - length) / stride[i]!) + 1,
  );
}

interface Convolving extends Sliding {
  readonly weightShape: Shape;
  readonly zeroAbsorbs?: boolean;
}

function absorbing(attributes: Convolving): Convolving {
  return { ...attributes, zeroAbsorbs: true };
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
    absorbing: (attributes) => ({ attributes: absorbing(attributes) }),
    gradient: ({ inputs, attributes, dy, make }) =>
      gradients(inputs[0]!, inputs[1]!, dy).map(([operation, ...operands], i) =>
        make(nodeOf(operation, operands, absorbing(attributes), inputs[i]!.shape)),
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

export const CONVOLUTIONS: readonly Operation[] = [CONVOLVE, TRANSPOSED, WEIGHT_GRADIENT];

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
  const stride = checkedPair(`${name}(): stride`, options.stride ?? 1, 1);
  const padding = checkedPair(`${name}(): padding`, options.padding ?? 0, 0);
  const attributes = { inputShape: x.shape, weightShape: weights.shape, stride, padding };
  if (isForward) {
    const plane = planeOf(attributes, window);
    if (plane.some((length) => length < 1)) throw mismatch('the window is larger than the padded picture');
    return nodeOf(CONVOLVE, [x, weights], attributes, [x.shape[0]!, filters, ...plane]);
  }
  const extra = checkedPair(`${name}(): outputPadding`, options.outputPadding ?? 0, 0);
  if (extra.some((length, i) => length >= stride[i]!))
    throw mismatch('outputPadding must be less than the stride');
  const plane = window.map(
    (length, i) => (x.shape[2 + i]! - 1) * stride[i]! - 2 * padding[i]! + length + extra[i]!,
  );
  if ([...plane, ...x.shape.slice(2)].some((length) => length < 1))
    throw mismatch('no picture is left inside the padding');
  const inputShape = [x.shape[0]!, channels, ...plane];
  return nodeOf(TRANSPOSED, [x, weights], { ...attributes, inputShape }, inputShape);
}
