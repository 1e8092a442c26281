import { LanewiseError, type ElementType } from '@lanewise/core';
import { describeFound, ELEMENTS, fromHalfBits, STORAGE_CLASSES, toHalfBits } from '@lanewise/core/compiler';
import { inPieces, type Steps } from '@lanewise/core/stepwise';
import type { HostArray } from '../buffer.js';
import { formatBytes, invalid } from '../failures.js';
import { COPIED_BYTES_PER_STEP, ELEMENTS_PER_STEP, unitsToCopy } from './host-work.js';

/** Elements as the device holds them: like a `HostArray`, but with f16 as its bits. */
export type RawArray = HostArray | Uint16Array;

const ELEMENT_OF_CLASS: Readonly<Record<string, ElementType>> = {
  Float32Array: 'f32',
  Float64Array: 'f64',
  Int32Array: 'i32',
  Uint32Array: 'u32',
  Uint8Array: 'u8',
  Uint8ClampedArray: 'u8',
  Int8Array: 'i8',
};

const INTEGER_RANGES: Partial<Record<ElementType, readonly [number, number]>> = {
  i32: [-(2 ** 31), 2 ** 31 - 1],
  u32: [0, 2 ** 32 - 1],
  u8: [0, 255],
  i8: [-128, 127],
};

export function fitsType(type: ElementType, value: unknown): value is number {
  if (typeof value !== 'number') return false;
  switch (type) {
    case 'i32':
      return (value | 0) === value;
    case 'u32':
      return value >>> 0 === value;
    case 'u8':
      return (value & 255) === value;
    case 'i8':
      return (value << 24) >> 24 === value;
    case 'f16':
    case 'f32':
    case 'f64':
      return true;
  }
}

/** In words, what `fitsType` accepts. */
export function rangeOf(type: ElementType): string {
  const range = INTEGER_RANGES[type];
  return range ? `a whole number from ${range[0]} to ${range[1]} (${type})` : `a number (${type})`;
}

/** Goes by the array's tag, which holds for an array from another realm too. */
export function elementOfArray(data: unknown): ElementType | undefined {
  return ArrayBuffer.isView(data) ? ELEMENT_OF_CLASS[(data as HostArray)[Symbol.toStringTag]] : undefined;
}

export function checkHostArray(role: string, data: unknown, type: ElementType): asserts data is HostArray {
  const travelsAs = type === 'f16' ? 'f32' : type;
  if (elementOfArray(data) === travelsAs) return;
  throw invalid(
    `${role} must be ${type[0] === 'i' ? 'an' : 'a'} ${STORAGE_CLASSES[travelsAs].name}, as the buffer holds ${type}, but is ${describeFound(data)}.`,
  );
}

export function checkHostLength(role: string, found: number, expected: number): void {
  if (found === expected) return;
  throw invalid(
    `${role} has ${found} elements, but the transfer has ${expected}. Take a subarray of the longer one.`,
  );
}

export function newRawArray(type: ElementType, length: number): RawArray {
  try {
    return new STORAGE_CLASSES[type](length);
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
    return new STORAGE_CLASSES[type](buffer, byteOffset, length);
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

/** Checks host data and gives it as the device holds it. That is `data` itself when nothing needs converting. */
export function encode(role: string, data: unknown, type: ElementType): RawArray {
  if (Array.isArray(data)) {
    const wrong = data.findIndex((value) => !fitsType(type, value));
    if (wrong >= 0)
      throw invalid(
        `${role} has ${describeFound(data[wrong])} at index ${wrong}, which must be ${rangeOf(type)}.`,
      );
  } else {
    checkHostArray(role, data, type);
    if (type !== 'f16') return data;
  }
  const values = data as ArrayLike<number>;
  const raw = newRawArray(type, values.length);
  if (type !== 'f16') raw.set(values);
  else for (let i = 0; i < raw.length; i++) raw[i] = toHalfBits(values[i]!);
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
  if (type === 'f16') return raw.length;
  return into ? unitsToCopy(raw.byteLength) : 0;
}

/** Gives `into` if there is one, and otherwise `raw` itself when nothing needs converting. */
export function* decode(raw: RawArray, type: ElementType, into?: HostArray): Steps<HostArray> {
  if (type !== 'f16' && !into) return raw as HostArray;
  const values = into ?? (newRawArray('f32', raw.length) as HostArray);
  const perStep = type === 'f16' ? ELEMENTS_PER_STEP : COPIED_BYTES_PER_STEP / raw.BYTES_PER_ELEMENT;
  yield* inPieces(raw.length, perStep, (start, end) => {
    checkStillThere(values, raw.length);
    if (type !== 'f16') values.set(raw.subarray(start, end), start);
    else for (let i = start; i < end; i++) values[i] = fromHalfBits(raw[i]!);
  });
  return values;
}
