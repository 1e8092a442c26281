import { demand, mustBe } from '../failures.js';
import { isCount } from './values.js';

export type Shape = readonly number[];

export function sizeOf(shape: Shape): number {
  return shape.reduce((size, length) => size * length, 1);
}

/** Row-major, in elements. */
export function stridesOf(shape: Shape): number[] {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 2; axis >= 0; axis--) strides[axis] = strides[axis + 1]! * shape[axis + 1]!;
  return strides;
}

export function shapeText(shape: Shape): string {
  return `[${shape.join(', ')}]`;
}

export function checkedLengths(role: string, value: unknown, rank?: number): Shape {
  const isList = Array.isArray(value) && value.length === (rank ?? value.length);
  const expected = `an array of ${rank === undefined ? '' : `${rank} `}whole numbers, 0 or more`;
  demand(isList && value.findIndex((length) => !isCount(length)) < 0, role, expected, value);
  return value as Shape;
}

/** One number for both axes, or `[y, x]`. */
export function checkedPair(role: string, value: unknown, least: number): readonly [number, number] {
  const [y, x, ...rest]: unknown[] = Array.isArray(value) ? value : [value, value];
  const expected = `a whole number, ${least} or more, or two of them`;
  demand(rest.length === 0 && isCount(y, least) && isCount(x, least), role, expected, value);
  return [y, x];
}

/** A negative axis counts from the end. */
export function checkedAxis(role: string, value: unknown, shape: Shape): number {
  const { length } = shape;
  if (isCount(value, -length) && value < length) return (value + length) % length;
  throw mustBe(role, `an axis of the shape ${shapeText(shape)}`, value);
}

export function checkedAxes(role: string, value: unknown, shape: Shape): number[] {
  demand(Array.isArray(value), role, 'an array', value);
  const axes = Array.from(value, (axis, index) => checkedAxis(`${role}[${index}]`, axis, shape));
  demand(new Set(axes).size === axes.length, role, 'a list that names no axis twice', value);
  return axes;
}
