/** What convolution and pooling share. */
import type { Shape } from '../tensor/shapes.js';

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
