import { sizeOf, type Shape } from '@lanewise/runtime/checks';

export { shapeText, sizeOf, stridesOf, type Shape } from '@lanewise/runtime/checks';

/** A tensor as `outer × inner` lines of `length` elements, which lie `inner` apart. */
export interface Lines {
  readonly outer: number;
  readonly length: number;
  readonly inner: number;
}

export function linesAlong(shape: Shape, axis: number): Lines {
  return { outer: sizeOf(shape.slice(0, axis)), length: shape[axis]!, inner: sizeOf(shape.slice(axis + 1)) };
}

/** 0 to `count - 1`. A kernel's `for…of` over these is always unrolled, which keeps its sums in registers. */
export function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
