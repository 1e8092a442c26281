import { i32 } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { CallChecks } from '../call-checks.js';
import { withScratch } from '../scratch.js';
import type { Shape } from '../shapes.js';
import { checkedSliding, type Pair } from './geometry.js';
import { poolKernels } from './pool-kernels.js';

/** The gradients take the options of the pooling that they belong to. Each pair is one number or `[y, x]`. */
export interface Pool2dOptions {
  /** `[images, channels, height, width]`. */
  readonly inputShape: Shape;
  readonly window: number | readonly number[];
  /** The default is the window. */
  readonly stride?: number | readonly number[] | undefined;
  /** At most half the window. A maximum ignores it, and an average counts it as zeros. The default is 0. */
  readonly padding?: number | readonly number[] | undefined;
}

type Floats = DeviceBuffer<'f32'>;

interface Pooling {
  readonly kernels: ReturnType<typeof poolKernels>;
  readonly planes: Readonly<Record<'height' | 'width' | 'outHeight' | 'outWidth', number>>;
  readonly overlaps: boolean;
}

/** `x` and `dx` have the input's shape, and the others the output's. The last buffer is the result. */
function checkedPooling(
  routine: string,
  queue: Queue,
  buffers: Readonly<Record<string, Floats>>,
  options: Pool2dOptions,
): Pooling {
  const checks = new CallChecks(routine, queue, options, ['inputShape', 'window', 'stride', 'padding']);
  const inputShape = checks.shape('inputShape', options.inputShape, 4);
  const [images, channels] = inputShape as Pair;
  const plane = checks.pair('the plane in inputShape', inputShape.slice(2), 1);
  const window = checks.pair('window', options.window, 1);
  const stride = checks.pair('stride', options.stride ?? window, 1);
  const padding = checks.pair('padding', options.padding ?? 0, 0);
  if (2 * padding[0] > window[0] || 2 * padding[1] > window[1])
    throw checks.error(
      `the padding ${padding.join(' × ')} is more than half the window ${window.join(' × ')}.`,
    );
  const { height, width, outHeight, outWidth } = checkedSliding(checks, plane, window, stride, padding);
  const entries = Object.entries(buffers);
  for (const [name, buffer] of entries)
    checks.buffer(
      name,
      buffer,
      ['f32'],
      name.endsWith('x') ? inputShape : [images, channels, outHeight, outWidth],
    );
  const [name, result] = entries.pop()!;
  checks.apart(
    name,
    result,
    entries.map(([, buffer]) => buffer),
  );
  return {
    kernels: poolKernels(...window, ...stride, ...padding),
    planes: { height, width, outHeight, outWidth },
    overlaps: stride[0] < window[0] || stride[1] < window[1],
  };
}

export function maxPool2d(queue: Queue, x: Floats, out: Floats, options: Pool2dOptions): void {
  const { kernels, planes } = checkedPooling('maxPool2d', queue, { x, out }, options);
  queue.launch(kernels.max, { ...planes, x, out }, { threads: [out.length] });
}

/** Each element of `dy` goes to the first maximum of its window in `x`. */
export function maxPool2dGradient(
  queue: Queue,
  x: Floats,
  dy: Floats,
  dx: Floats,
  options: Pool2dOptions,
): void {
  const { kernels, planes, overlaps } = checkedPooling('maxPool2dGradient', queue, { x, dy, dx }, options);
  if (!overlaps) {
    queue.fill(dx, 0);
    queue.launch(kernels.scatterToWinners, { ...planes, x, dy, dx }, { threads: [dy.length] });
    return;
  }
  withScratch(queue, (scratch) => {
    const winners = scratch.alloc(i32, dy.length);
    queue.launch(kernels.findWinners, { ...planes, x, winners }, { threads: [dy.length] });
    queue.launch(kernels.gatherByWinners, { ...planes, winners, dy, dx }, { threads: [dx.length] });
  });
}

export function averagePool2d(queue: Queue, x: Floats, out: Floats, options: Pool2dOptions): void {
  const { kernels, planes } = checkedPooling('averagePool2d', queue, { x, out }, options);
  queue.launch(kernels.average, { ...planes, x, out }, { threads: [out.length] });
}

export function averagePool2dGradient(queue: Queue, dy: Floats, dx: Floats, options: Pool2dOptions): void {
  const { kernels, planes } = checkedPooling('averagePool2dGradient', queue, { dy, dx }, options);
  queue.launch(kernels.averageGradient, { ...planes, dy, dx }, { threads: [dx.length] });
}
