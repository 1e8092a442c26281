import { linearOf, MAX_COEFFICIENT, shift, type Linear, type Value } from '@lanewise/core/compiler';
import { lanesOf } from './program.js';

/** An integer that is `base + lane * stride`, wrapped to 32 bits. With a stride of 0 it is uniform. */
export interface Affine {
  readonly kind: 'affine';
  readonly type: 'i32';
  readonly base: Linear;
  readonly stride: number;
}

/** The same with a stride that only the run knows, as in `globalId.x * width`. That is a scalar. */
export interface Spaced {
  readonly kind: 'spaced';
  readonly type: 'i32';
  readonly base: Linear;
  readonly stride: Value;
}

/** Lane `n` holds what lane `(n + phase) / period` of `steps` does, as in `globalId.x >> 1`. */
export interface Stairs {
  readonly kind: 'stairs';
  readonly type: 'i32';
  readonly steps: Affine;
  readonly period: number;
  readonly phase: number;
}

export function stepAt({ period, phase }: Stairs, lane: number): number {
  return Math.floor((lane + phase) / period);
}

/** How one of the kernel's values lies across the lanes: uniform (a scalar), evenly, or varying (a vector). */
export type Shape = Value | Affine | Spaced | Stairs;

export function affine(base: Linear, stride = 0): Affine {
  return { kind: 'affine', type: 'i32', base, stride };
}

export function asAffine(shape: Shape): Affine | undefined {
  if (shape.kind === 'affine') return shape;
  if (shape.kind === 'spaced' || shape.kind === 'stairs') return undefined;
  return shape.type === 'i32' && lanesOf(shape) === 1 ? affine(linearOf(shape)) : undefined;
}

export function constantOf(shape: Shape): number | undefined {
  if (shape.kind === 'constant') return shape.value;
  const isFixed = shape.kind === 'affine' && shape.stride === 0 && shape.base.terms.length === 0;
  return isFixed ? shape.base.offset | 0 : undefined;
}

/** The stride of a shape, or that it has none. Shapes can meet at a join only with the same layout. */
export type Layout = number | 'varying';

export function layoutOf(shape: Shape): Layout {
  if (shape.kind === 'affine') return shape.stride;
  return shape.kind !== 'spaced' && shape.kind !== 'stairs' && lanesOf(shape) === 1 ? 0 : 'varying';
}

export function joinLayouts(a: Layout | undefined, b: Layout): Layout {
  return a === undefined || a === b ? b : 'varying';
}

/** The shape whose one carried value, its base if it is affine, is `carrier`. */
export function shapeFrom(carrier: Value, layout: Layout): Shape {
  return layout === 'varying' || layout === 0 ? carrier : affine(linearOf(carrier), layout);
}

export function lowestLane({ base, stride }: Affine, lanes: number): Linear {
  return shift(base, Math.min(0, stride * (lanes - 1)));
}

export function highestLane({ base, stride }: Affine, lanes: number): Linear {
  return shift(base, Math.max(0, stride * (lanes - 1)));
}

export function hasModestStride({ stride }: Affine): boolean {
  return Math.abs(stride) <= MAX_COEFFICIENT;
}
