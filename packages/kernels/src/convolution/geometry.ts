import { helper } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import type { CallChecks } from '../call-checks.js';
import { integerArgs } from '../integer-args.js';
import type { Destination } from '../matmul/split-depth.js';

export type Pair = readonly [y: number, x: number];

/** How a window slides over a plane. */
export interface Sliding {
  readonly height: number;
  readonly width: number;
  readonly windowHeight: number;
  readonly windowWidth: number;
  readonly strideY: number;
  readonly strideX: number;
  readonly padY: number;
  readonly padX: number;
  readonly outHeight: number;
  readonly outWidth: number;
}

export interface Convolution extends Sliding {
  readonly images: number;
  readonly channels: number;
  readonly filters: number;
}

/** A `Convolution` as a kernel's arguments. */
export const CONVOLUTION = {
  ...integerArgs('images', 'channels', 'filters', 'height', 'width', 'outHeight', 'outWidth'),
  ...integerArgs('windowHeight', 'windowWidth', 'strideY', 'strideX', 'padY', 'padX'),
};

/** A flat index over planes as `[plane, y, x]`. */
export const split = helper(
  {},
  ({ i32 }, index: number, height: number, width: number): [number, number, number] => {
    const row = i32(index / width);
    return [i32(row / height), row % height, index % width];
  },
);

type Step = (
  queue: Queue,
  convolution: Convolution,
  first: DeviceBuffer,
  second: DeviceBuffer,
  destination: Destination,
) => void;

/** One kind of hardware's way to convolve. No operand is empty. */
export interface Convolver {
  /** Takes the input and the weights. */
  readonly forward: Step;
  /** Takes the output's gradient and the weights. */
  readonly inputGradient: Step;
  /** Takes the input and the output's gradient. */
  readonly weightGradient: Step;
}

export function checkedSliding(
  checks: CallChecks,
  plane: Pair,
  window: Pair,
  stride: Pair,
  padding: Pair,
): Sliding {
  const [outHeight, outWidth] = ([0, 1] as const).map((axis) => {
    const room = plane[axis] + 2 * padding[axis] - window[axis];
    if (room >= 0) return Math.floor(room / stride[axis]) + 1;
    throw checks.error(
      `a window of ${window.join(' × ')} does not fit a plane of ${plane.join(' × ')} with a padding of ${padding.join(' × ')}.`,
    );
  }) as [number, number];
  const [[height, width], [windowHeight, windowWidth], [strideY, strideX], [padY, padX]] = [
    plane,
    window,
    stride,
    padding,
  ];
  return { height, width, windowHeight, windowWidth, strideY, strideX, padY, padX, outHeight, outWidth };
}
