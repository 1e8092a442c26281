import { f32, type KernelArgs } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { CallChecks } from '../call-checks.js';
import { checkedHook, type Epilogue } from '../fusion.js';
import { sumOfParts, type Destination } from '../matmul/split-depth.js';
import { convolutionResult } from '../mending/convolution-result.js';
import { withMending } from '../mending/mend.js';
import { NANS, planesOfWildWeights } from '../mending/suspects.js';
import { shapeText, sizeOf, type Shape } from '../shapes.js';
import { checkedSliding, type Convolver, type Pair } from './geometry.js';
import { GPU_CONVOLVER } from './on-gpus.js';
import { VECTOR_CONVOLVER } from './on-vectors.js';

/** The gradients take the options of the convolution that they belong to. */
export interface Conv2dOptions<Args extends KernelArgs = KernelArgs> {
  /** `[images, channels, height, width]`. */
  readonly inputShape: Shape;
  /** `[filters, channels, height, width]`. */
  readonly weightShape: Shape;
  /** One number or `[y, x]`. The default is 1. */
  readonly stride?: number | readonly number[] | undefined;
  /** On each side, where it adds nothing even under an infinite weight: one number or `[y, x]`. The default is 0. */
  readonly padding?: number | readonly number[] | undefined;
  /** A term with a factor of 0 is 0, even if the other is infinite or NaN. Gradients need that. */
  readonly zeroAbsorbs?: boolean | undefined;
  readonly epilogue?: Epilogue<Args> | undefined;
}

type Tensor = 'input' | 'weights' | 'output';
type Operand = readonly [name: string, tensor: Tensor, buffer: DeviceBuffer];

function convolve<Args extends KernelArgs>(
  routine: string,
  step: keyof Convolver,
  queue: Queue,
  [first, second, result]: readonly [Operand, Operand, Operand],
  options: Conv2dOptions<Args>,
): void {
  const checks = new CallChecks(routine, queue, options, [
    'inputShape',
    'weightShape',
    'stride',
    'padding',
    'zeroAbsorbs',
    'epilogue',
  ]);
  const input = checks.shape('inputShape', options.inputShape, 4);
  const weights = checks.shape('weightShape', options.weightShape, 4);
  const [images, channels, ...plane] = input as [number, number, ...Pair];
  const filters = weights[0]!;
  if (weights[1] !== channels)
    throw checks.error(
      `the input ${shapeText(input)} has ${channels} channels, but the weights ${shapeText(weights)} are for ${weights[1]}.`,
    );
  const sliding = checkedSliding(
    checks,
    plane,
    checks.pair('the window in weightShape', weights.slice(2), 1),
    checks.pair('stride', options.stride ?? 1, 1),
    checks.pair('padding', options.padding ?? 0, 0),
  );
  const shapes = { input, weights, output: [images, filters, sliding.outHeight, sliding.outWidth] };
  const zeroAbsorbs = checks.flag('zeroAbsorbs', options.zeroAbsorbs);
  const epilogue = checkedHook(checks, 'epilogue', options.epilogue);
  for (const [name, tensor, buffer] of [first, second]) checks.buffer(name, buffer, ['f32'], shapes[tensor]);
  const [[, , a], [, , b], [name, tensor, out]] = [first, second, result];
  checks.buffer(name, out, options.epilogue ? undefined : ['f32'], shapes[tensor]);
  checks.apart(name, out, [a, b]);

  if (out.length === 0) return;
  if (a.length === 0 || b.length === 0) return sumOfParts(queue, f32, 0, { out, epilogue }, () => {});
  const convolver = queue.device.info.vectorLanes ? VECTOR_CONVOLVER : GPU_CONVOLVER;
  const convolution = { ...sliding, images, channels, filters };
  const enqueue = (destination: Destination): void => convolver[step](queue, convolution, a, b, destination);
  const addsZeros = step === 'inputGradient' || sliding.padY > 0 || sliding.padX > 0;
  if (!addsZeros && !zeroAbsorbs) return enqueue({ out, epilogue });
  const suspects =
    zeroAbsorbs || step === 'weightGradient'
      ? NANS
      : planesOfWildWeights(b, weights, step === 'forward' ? 0 : 1, sizeOf(shapes[tensor].slice(2)));
  withMending(
    queue,
    f32,
    convolutionResult(step, convolution, [a, b], zeroAbsorbs),
    suspects,
    { out, epilogue },
    enqueue,
  );
}

/** PyTorch's `conv2d`. `out` has the shape `[images, filters, outHeight, outWidth]`. */
export function conv2d<Args extends KernelArgs>(
  queue: Queue,
  x: DeviceBuffer<'f32'>,
  weights: DeviceBuffer<'f32'>,
  out: DeviceBuffer,
  options: Conv2dOptions<Args>,
): void {
  convolve(
    'conv2d',
    'forward',
    queue,
    [
      ['x', 'input', x],
      ['weights', 'weights', weights],
      ['out', 'output', out],
    ],
    options,
  );
}

/** Gives `dx` from the output's gradient `dy`. This is also the transposed convolution of `dy`. */
export function conv2dInputGradient<Args extends KernelArgs>(
  queue: Queue,
  dy: DeviceBuffer<'f32'>,
  weights: DeviceBuffer<'f32'>,
  dx: DeviceBuffer,
  options: Conv2dOptions<Args>,
): void {
  convolve(
    'conv2dInputGradient',
    'inputGradient',
    queue,
    [
      ['dy', 'output', dy],
      ['weights', 'weights', weights],
      ['dx', 'input', dx],
    ],
    options,
  );
}

/** Gives `dWeights` from the input and the output's gradient `dy`. */
export function conv2dWeightGradient<Args extends KernelArgs>(
  queue: Queue,
  x: DeviceBuffer<'f32'>,
  dy: DeviceBuffer<'f32'>,
  dWeights: DeviceBuffer,
  options: Conv2dOptions<Args>,
): void {
  convolve(
    'conv2dWeightGradient',
    'weightGradient',
    queue,
    [
      ['x', 'input', x],
      ['dy', 'output', dy],
      ['dWeights', 'weights', dWeights],
    ],
    options,
  );
}
