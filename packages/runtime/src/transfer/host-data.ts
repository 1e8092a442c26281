import { LanewiseError, type ElementType } from '@lanewise/core';
import {
  describeFound,
  ELEMENT_TYPES,
  ELEMENTS,
  isBigIntType,
  type Element,
  type NumberArray,
} from '@lanewise/core/compiler';
import { inPieces, type Steps } from '@lanewise/core/stepwise';
import type { HostArray } from '../buffer.js';
import { formatBytes, invalid, mustBe } from '../failures.js';
import { COPIED_BYTES_PER_STEP, ELEMENTS_PER_STEP, unitsToCopy } from './host-work.js';

/** Elements as the device holds them: like a `HostArray`, but with a narrow float as its bits. */
export type RawArray = HostArray;

/** Whether elements are converted on their way, and so cannot be used where they lie. */
export function isConverted(type: ElementType): boolean {
  return ELEMENTS[type].coding !== undefined;
}

const ELEMENT_OF_CLASS: ReadonlyMap<string, ElementType> = new Map([
  ...ELEMENT_TYPES.filter((type) => !isConverted(type)).map(
    (type) => [ELEMENTS[type].storage.name, type] as const,
  ),
  [Uint8ClampedArray.name, 'u8'],
]);

export function fits({ integer, bytes }: Element<unknown>, value: unknown): boolean {
  if (!integer) return typeof value === 'number';
  const isWhole = bytes === 8 ? typeof value === 'bigint' : Number.isInteger(value);
  return isWhole && (value as number) >= integer.least && (value as number) < integer.limit;
}

/** In words, what `fits` accepts. */
export function rangeOf(type: ElementType): string {
  const { integer } = ELEMENTS[type];
  if (!integer) return `a number (${type})`;
  const kind = isBigIntType(type) ? 'bigint' : 'whole number';
  return `a ${kind} from ${BigInt(integer.least)} to ${BigInt(integer.limit) - 1n} (${type})`;
}

/** Goes by the array's tag, which holds for an array from another realm too. */
function classOf(data: unknown): string {
  return ArrayBuffer.isView(data) ? (data as HostArray)[Symbol.toStringTag] : '';
}

export function elementOfArray(data: unknown): ElementType | undefined {
  return ELEMENT_OF_CLASS.get(classOf(data));
}

export function isClampedArray(data: unknown): boolean {
  return classOf(data) === 'Uint8ClampedArray';
}

export function checkHostArray(role: string, data: unknown, type: ElementType): asserts data is HostArray {
  const travelsAs = isConverted(type) ? 'f32' : type;
  if (elementOfArray(data) === travelsAs) return;
  const { name } = ELEMENTS[travelsAs].storage;
  throw mustBe(role, `${name[0] === 'I' ? 'an' : 'a'} ${name}, as the buffer holds ${type}`, data);
}

export function checkHostLength(role: string, found: number, expected: number): void {
  if (found === expected) return;
  throw invalid(
    `${role} has ${found} elements, but the transfer has ${expected}. Take a subarray of the longer one.`,
  );
}

export function newRawArray(type: ElementType, length: number): RawArray {
  try {
    return new ELEMENTS[type].storage(length);
  } catch (cause) {
    throw new LanewiseError(
      'out-of-memory',
      `The host has no room for an array of ${formatBytes(length * ELEMENTS[type].bytes)}. Transfer it in subarrays.`,
      { cause },
    );
  }
}

export function rawArrayOver(
  type: ElementType,
  { buffer, byteOffset, byteLength }: ArrayBufferView,
): RawArray {
  const length = byteLength / ELEMENTS[type].bytes;
  try {
    return new ELEMENTS[type].storage(buffer, byteOffset, length);
  } catch (cause) {
    throw new LanewiseError(
      'limit-exceeded',
      `This host cannot make an array of ${length} elements. Take the buffer in subarrays.`,
      { cause },
    );
  }
}

export function bytesOf(array: ArrayBufferView, offset = 0, bytes = array.byteLength): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset + offset, bytes);
}

export function copyElements(source: RawArray, target: RawArray, start = 0): void {
  (target as Int32Array).set(source as Int32Array, start);
}

/** Checks host data and gives it as the device holds it. That is `data` itself when nothing needs converting. */
export function encode(role: string, data: unknown, type: ElementType): RawArray {
  const { coding } = ELEMENTS[type];
  if (Array.isArray(data)) {
    const wrong = data.findIndex((value) => !fits(ELEMENTS[type], value));
    if (wrong >= 0)
      throw invalid(
        `${role} has ${describeFound(data[wrong])} at index ${wrong}, which must be ${rangeOf(type)}.`,
      );
  } else {
    checkHostArray(role, data, type);
    if (!coding) return data;
  }
  const values = data as ArrayLike<number>;
  const raw = newRawArray(type, values.length) as NumberArray;
  if (!coding) raw.set(values);
  else for (let i = 0; i < raw.length; i++) raw[i] = coding.toBits(values[i]!);
  return raw;
}

export function checkStillThere(into: RawArray, length: number): void {
  if (into.length === length) return;
  throw invalid(
    'The array to read into was detached or resized during the read. Keep it until the read resolves.',
  );
}

/** What `decode` has to do, in the units of `host-work.ts`. */
export function unitsToDecode(raw: RawArray, type: ElementType, into?: HostArray): number {
  if (isConverted(type)) return raw.length;
  return into ? unitsToCopy(raw.byteLength) : 0;
}

/** Gives `into` if there is one, and otherwise `raw` itself when nothing needs converting. */
export function* decode(raw: RawArray, type: ElementType, into?: HostArray): Steps<HostArray> {
  const { coding } = ELEMENTS[type];
  if (!coding && !into) return raw;
  const values = into ?? newRawArray('f32', raw.length);
  const perStep = coding ? ELEMENTS_PER_STEP : COPIED_BYTES_PER_STEP / raw.BYTES_PER_ELEMENT;
  yield* inPieces(raw.length, perStep, (start, end) => {
    checkStillThere(values, raw.length);
    if (!coding) copyElements(raw.subarray(start, end), values, start);
    else for (let i = start; i < end; i++) values[i] = coding.fromBits(raw[i] as number);
  });
  return values;
}
