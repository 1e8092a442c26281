import { LanewiseError, type ElementType } from '@lanewise/core';
import { describeFound, isNumberType } from '@lanewise/core/compiler';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { supportsType, unsupportedType } from '@lanewise/runtime/internal';
import { shapeText, sizeOf, type Shape } from './shapes.js';

export function isBuffer(value: unknown): value is DeviceBuffer {
  const { type, subarray } = (value ?? {}) as Partial<DeviceBuffer>;
  return isNumberType(type) && typeof subarray === 'function';
}

function isCount(value: unknown, least: number): value is number {
  return Number.isSafeInteger(value) && (value as number) >= least;
}

function listText(value: unknown): string {
  return Array.isArray(value)
    ? `[${value.map((item) => describeFound(item)).join(', ')}]`
    : describeFound(value);
}

/** Checks the arguments of one call, before anything is enqueued. Messages start with the routine's name. */
export class CallChecks {
  readonly #routine: string;
  readonly #queue: Queue;

  constructor(routine: string, queue: Queue, options: unknown, known: readonly string[]) {
    this.#routine = routine;
    this.#queue = queue;
    if (typeof (queue as Partial<Queue> | undefined)?.launch !== 'function')
      throw this.error(
        `the first argument must be a device, a stream or a recorder, but is ${describeFound(queue)}.`,
      );
    this.record('the last argument', options, known);
  }

  error(message: string): LanewiseError {
    return new LanewiseError('invalid-argument', `${this.#routine}: ${message}`);
  }

  /** A misspelt field would otherwise be ignored. */
  record(name: string, value: unknown, known: readonly string[]): void {
    if (typeof value !== 'object' || value === null || Array.isArray(value))
      throw this.error(`${name} must be an object with ${known.join(', ')}, but is ${describeFound(value)}.`);
    const unknown = Object.keys(value).find((key) => !known.includes(key));
    if (unknown !== undefined)
      throw this.error(`${name} has no field ${JSON.stringify(unknown)}. It takes ${known.join(', ')}.`);
  }

  oneOf(name: string, value: unknown, allowed: readonly unknown[]): void {
    if (!allowed.includes(value))
      throw this.error(`${name} must be one of ${allowed.join(', ')}, but is ${describeFound(value)}.`);
  }

  flag(name: string, value: unknown): boolean {
    if (value !== undefined) this.oneOf(name, value, [true, false]);
    return value === true;
  }

  count(name: string, value: unknown, most: number): number {
    if (isCount(value, 0) && value <= most) return value;
    throw this.error(`${name} must be a whole number from 0 to ${most}, but is ${describeFound(value)}.`);
  }

  shape(name: string, value: unknown, rank?: number): Shape {
    const fits = Array.isArray(value) && value.length === (rank ?? value.length);
    if (fits && Array.from(value).every((length) => isCount(length, 0))) return value as Shape;
    throw this.error(
      `${name} must be an array of ${rank === undefined ? '' : `${rank} `}whole numbers, 0 or more, but is ${listText(value)}.`,
    );
  }

  /** One number for both axes, or `[y, x]`. */
  pair(name: string, value: unknown, least: number): readonly [number, number] {
    const pair: unknown[] = Array.isArray(value) ? value : [value, value];
    const [y, x] = pair;
    if (pair.length === 2 && isCount(y, least) && isCount(x, least)) return [y, x];
    throw this.error(
      `${name} must be a whole number, ${least} or more, or two of them, but is ${listText(value)}.`,
    );
  }

  /** A negative axis counts from the end. */
  axis(name: string, value: unknown, shape: Shape): number {
    if (isCount(value, -shape.length) && value < shape.length) return (value + shape.length) % shape.length;
    throw this.error(
      `${name} is ${describeFound(value)}, which is no axis of the shape ${shapeText(shape)}.`,
    );
  }

  axes(name: string, value: unknown, shape: Shape): number[] {
    if (!Array.isArray(value)) throw this.error(`${name} must be an array, but is ${describeFound(value)}.`);
    const axes = Array.from(value, (axis, index) => this.axis(`${name}[${index}]`, axis, shape));
    if (new Set(axes).size < axes.length)
      throw this.error(`${name} names an axis twice: ${listText(value)}.`);
    return axes;
  }

  /** A type that is given by itself, where no buffer shows that the device has it. */
  type(name: string, value: unknown, allowed: readonly ElementType[]): void {
    const given = isNumberType(value) ? value.name : undefined;
    this.oneOf(name, given, allowed);
    const { info } = this.#queue.device;
    if (!supportsType(info, given!)) throw unsupportedType(info, this.#routine, given!);
  }

  /** With no `types` any will do, and with no `shape` any length. */
  buffer(name: string, value: unknown, types?: readonly ElementType[], shape?: Shape): void {
    if (!isBuffer(value))
      throw this.error(`${name} must be a buffer from alloc or upload, but is ${describeFound(value)}.`);
    if (value.device !== this.#queue.device)
      throw this.error(`${name} belongs to another device. Bring its data over with copy(source, target).`);
    if (types && !types.includes(value.type.name))
      throw this.error(`${name} must hold ${types.join(' or ')}, but holds ${value.type.name}.`);
    if (shape && value.length !== sizeOf(shape))
      throw this.error(
        `${name} has ${value.length} elements, but the shape ${shapeText(shape)} needs ${sizeOf(shape)}.`,
      );
  }

  /** For an output that is written while the inputs are still being read. */
  apart(name: string, output: DeviceBuffer, inputs: readonly unknown[]): void {
    if (output.length > 0 && inputs.includes(output))
      throw this.error(
        `${name} is also an input, and this routine cannot work in place. Give it a buffer of its own.`,
      );
  }
}
