/** What convolution and pooling share. */
import type { Shape } from '../shapes.js';

/** One number, or `[y, x]`. */
export type Pair = number | readonly [y: number, x: number];

export interface PoolOptions {
  /** The default is 1 for a convolution, and the window for pooling. */
  readonly stride?: Pair | undefined;
  /** On each side. The default is 0. */
  readonly padding?: Pair | undefined;
}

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
