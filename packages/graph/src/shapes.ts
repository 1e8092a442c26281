import { LanewiseError } from '@lanewise/core';
import { describeFound } from '@lanewise/core/compiler';
import { invalid, MAX_COUNT } from '@lanewise/runtime/internal';

export type Shape = readonly number[];
/** One axis or several. A negative one counts from the end. */
export type Axes = number | readonly number[];

const MAX_RANK = 32;

export function sizeOf(shape: Shape): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function stridesOf(shape: Shape): number[] {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 2; axis >= 0; axis--) strides[axis] = strides[axis + 1]! * shape[axis + 1]!;
  return strides;
}

export function shapeText(shape: Shape): string {
  return `[${shape.join(', ')}]`;
}

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((length, axis) => length === b[axis]);
}

export function isCount(value: unknown, least = 0): value is number {
  return Number.isInteger(value) && (value as number) >= least;
}

/** Gives a copy that cannot change. `caller` is an operation's name. */
export function checkedShape(caller: string, shape: unknown): Shape {
  if (!Array.isArray(shape) || !Array.from(shape).every((length) => isCount(length)))
    throw invalid(
      `${caller}() needs a shape of whole numbers, such as [2, 3], but got ${describeFound(shape)}.`,
    );
  const lengths = (shape as number[]).map(Math.abs);
  if (lengths.length <= MAX_RANK && sizeOf(lengths.map((length) => length || 1)) <= MAX_COUNT)
    return Object.freeze(lengths);
  throw new LanewiseError(
    'limit-exceeded',
    `${caller}() would give the shape ${shapeText(lengths)}, and a tensor has at most ${MAX_RANK} axes and ${MAX_COUNT} elements. Work on parts of it.`,
  );
}

export function checkedAxis(caller: string, axis: unknown, shape: Shape): number {
  const { length } = shape;
  if (isCount(axis, -length) && axis < length) return axis < 0 ? axis + length : Math.abs(axis);
  const found =
    typeof axis === 'object' && axis !== null && 'shape' in axis
      ? 'a tensor. For two tensors, use maximum() or minimum()'
      : describeFound(axis);
  throw invalid(`${caller}() needs an axis of the shape ${shapeText(shape)}, but got ${found}.`);
}

/** In the order given. The default is all of them. */
export function checkedAxes(caller: string, axes: Axes | undefined, shape: Shape): number[] {
  if (axes === undefined) return [...shape.keys()];
  const list = Array.from<unknown>(Array.isArray(axes) ? axes : [axes]).map((axis) =>
    checkedAxis(caller, axis, shape),
  );
  if (new Set(list).size === list.length) return list;
  throw invalid(`${caller}() got an axis of ${shapeText(shape)} twice, in ${describeFound(axes)}.`);
}

/** As numpy's. Gives nothing if they do not broadcast. */
export function broadcastShapes(a: Shape, b: Shape): Shape | undefined {
  const [long, short] = a.length >= b.length ? [a, b] : [b, a];
  const lead = long.length - short.length;
  const shape = long.map((length, axis) => (length === 1 ? (short[axis - lead] ?? 1) : length));
  return short.every((length, axis) => length === 1 || length === shape[axis + lead]) ? shape : undefined;
}
