import { LanewiseError } from '@lanewise/core';
import {
  checkedAxes,
  checkedAxis,
  checkedLengths,
  MAX_COUNT,
  shapeText,
  sizeOf,
  type Shape,
} from '@lanewise/runtime/checks';

export { shapeText, sizeOf, stridesOf, type Shape } from '@lanewise/runtime/checks';

/** One axis or several. A negative one counts from the end. */
export type Axes = number | readonly number[];

const MAX_RANK = 32;

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((length, axis) => length === b[axis]);
}

/** Gives a copy that cannot change. `caller` is an operation's name. */
export function checkedShape(caller: string, shape: unknown): Shape {
  const lengths = checkedLengths(`${caller}(): the shape`, shape).map(Math.abs);
  if (lengths.length <= MAX_RANK && sizeOf(lengths.map((length) => length || 1)) <= MAX_COUNT)
    return Object.freeze(lengths);
  throw new LanewiseError(
    'limit-exceeded',
    `${caller}() would give the shape ${shapeText(lengths)}, and a tensor has at most ${MAX_RANK} axes and ${MAX_COUNT} elements. Work on parts of it.`,
  );
}

/** In the order given. The default is all of them. */
export function axesOf(caller: string, axes: Axes | undefined, shape: Shape): number[] {
  if (axes === undefined) return [...shape.keys()];
  const role = `${caller}(): axes`;
  return Array.isArray(axes) ? checkedAxes(role, axes, shape) : [checkedAxis(role, axes, shape)];
}

/** As numpy's. Gives nothing if they do not broadcast. */
export function broadcastShapes(a: Shape, b: Shape): Shape | undefined {
  const [long, short] = a.length >= b.length ? [a, b] : [b, a];
  const lead = long.length - short.length;
  const shape = long.map((length, axis) => (length === 1 ? (short[axis - lead] ?? 1) : length));
  return short.every((length, axis) => length === 1 || length === shape[axis + lead]) ? shape : undefined;
}
