import type { ElementType } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { CallChecks } from '../call-checks.js';
import { shapeText, stridesOf, upTo, type Shape } from '../shapes.js';
import { stridedCopy } from './strided-copy.js';

export interface TransposeOptions {
  /** Of `x`. */
  readonly shape: Shape;
  /** Axis `i` of `out` is axis `axes[i]` of `x`. The default reverses them. */
  readonly axes?: readonly number[] | undefined;
}

/** Permutes the axes of a tensor of any type. */
export function transpose<Element extends ElementType>(
  queue: Queue,
  x: DeviceBuffer<Element>,
  out: DeviceBuffer<NoInfer<Element>>,
  options: TransposeOptions,
): void {
  const checks = new CallChecks('transpose', queue, options, ['shape', 'axes']);
  const shape = checks.shape('shape', options.shape);
  const axes = checks.axes('axes', options.axes ?? upTo(shape.length).toReversed(), shape);
  if (axes.length !== shape.length)
    throw checks.error(
      `axes must name every axis of the shape ${shapeText(shape)}, but is ${shapeText(axes)}.`,
    );
  const outShape = axes.map((axis) => shape[axis]!);
  checks.buffer('x', x, undefined, shape);
  checks.buffer('out', out, [x.type.name], outShape);
  checks.apart('out', out, [x]);

  const [from, to] = [stridesOf(shape), stridesOf(outShape)];
  stridedCopy(
    queue,
    x,
    out,
    axes.map((axis, index) => ({ size: shape[axis]!, from: from[axis]!, to: to[index]! })),
  );
}
