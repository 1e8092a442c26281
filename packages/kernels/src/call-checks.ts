import { LanewiseError, type ElementType } from '@lanewise/core';
import { isNumberType } from '@lanewise/core/compiler';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import * as checks from '@lanewise/runtime/checks';
import { shapeText, sizeOf, type Shape } from './shapes.js';

export function isBuffer(value: unknown): value is DeviceBuffer {
  const { type, subarray } = (value ?? {}) as Partial<DeviceBuffer>;
  return isNumberType(type) && typeof subarray === 'function';
}

/** Checks the arguments of one call, before anything is enqueued. Messages start with the routine's name. */
export class CallChecks {
  readonly #routine: string;
  readonly #queue: Queue;

  constructor(routine: string, queue: Queue, options: unknown, known: readonly string[]) {
    this.#routine = routine;
    this.#queue = queue;
    const isQueue = typeof (queue as Partial<Queue> | undefined)?.launch === 'function';
    checks.demand(isQueue, `${routine}: the first argument`, 'a device, a stream or a recorder', queue);
    this.record('the last argument', options, known);
  }

  error(message: string): LanewiseError {
    return new LanewiseError('invalid-argument', `${this.#routine}: ${message}`);
  }

  record(name: string, value: unknown, known: readonly string[]): void {
    checks.checkOptions(`${this.#routine}: ${name}`, value, known);
  }

  oneOf(name: string, value: unknown, allowed: readonly unknown[]): void {
    if (allowed.includes(value)) return;
    throw checks.mustBe(`${this.#routine}: ${name}`, `one of ${allowed.join(', ')}`, value);
  }

  flag(name: string, value: unknown): boolean {
    if (value !== undefined) this.oneOf(name, value, [true, false]);
    return value === true;
  }

  count(name: string, value: unknown, most: number): number {
    return checks.checkedCount(`${this.#routine}: ${name}`, value, most);
  }

  shape(name: string, value: unknown, rank?: number): Shape {
    return checks.checkedLengths(`${this.#routine}: ${name}`, value, rank);
  }

  pair(name: string, value: unknown, least: number): readonly [number, number] {
    return checks.checkedPair(`${this.#routine}: ${name}`, value, least);
  }

  axis(name: string, value: unknown, shape: Shape): number {
    return checks.checkedAxis(`${this.#routine}: ${name}`, value, shape);
  }

  axes(name: string, value: unknown, shape: Shape): number[] {
    return checks.checkedAxes(`${this.#routine}: ${name}`, value, shape);
  }

  /** A type that is given by itself, where no buffer shows that the device has it. */
  type(name: string, value: unknown, allowed: readonly ElementType[]): void {
    const given = isNumberType(value) ? value.name : undefined;
    this.oneOf(name, given, allowed);
    const { info } = this.#queue.device;
    if (!checks.supportsType(info, given!)) throw checks.unsupportedType(info, this.#routine, given!);
  }

  /** With no `types` any will do, and with no `shape` any length. */
  buffer(name: string, value: unknown, types?: readonly ElementType[], shape?: Shape): void {
    checks.demand(isBuffer(value), `${this.#routine}: ${name}`, 'a buffer from alloc or upload', value);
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
