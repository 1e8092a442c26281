import { f32, f64, i32, u32, type NumberType } from '@lanewise/core';
import { createDevice, type Backend, type Device, type DeviceBuffer } from '@lanewise/runtime';
import { afterAll, afterEach, expect } from 'vitest';

export interface Target {
  readonly device: Device;
  /** Where compiling is cheap, every operation runs on every type. Elsewhere each kernel runs in a few forms. */
  readonly everyForm: boolean;
  /** The interpreter gets no large inputs. */
  readonly large: boolean;
  /** f32, and f64 where the device has it. */
  readonly floats: readonly NumberType[];
}

/** With `vectorLanes`, the device poses as other hardware and so gets that hardware's variants. */
export function openTarget(
  backend: Backend,
  { everyForm = false, large = true, vectorLanes = backend.info.vectorLanes } = {},
): Target {
  const device = createDevice(Object.assign(backend, { info: { ...backend.info, vectorLanes } }));
  afterEach(() => {
    for (const buffer of held.splice(0)) buffer.dispose();
    expect(device.memoryUsage().bytesInUse, 'scratch memory that was not disposed').toBe(0);
  });
  afterAll(() => device.dispose());
  return { device, everyForm, large, floats: device.info.features.f64 ? [f32, f64] : [f32] };
}

const held: DeviceBuffer[] = [];

/** A buffer that lasts for the test. */
export function put<T extends NumberType>(device: Device, values: ArrayLike<number>, type: T = f32 as T) {
  const buffer = device.upload(Array.from(values), type);
  held.push(buffer);
  return buffer as DeviceBuffer<T['name']>;
}

/** An output that holds rubbish, as a routine must expect. */
export function dirty<T extends NumberType>(device: Device, length: number, type: T = f32 as T) {
  return put(device, new Int32Array(length).fill(77), type);
}

export function sizeOf(shape: readonly number[]) {
  return shape.reduce((size, length) => size * length, 1);
}

export function coordinatesOf(index: number, shape: readonly number[]) {
  return shape.map((size, axis) => Math.floor(index / sizeOf(shape.slice(axis + 1))) % size);
}

/** An axis of 1 broadcasts. */
export function indexOf(coordinates: readonly number[], shape: readonly number[]) {
  return shape.reduce((index, size, axis) => index * size + (size === 1 ? 0 : coordinates[axis]!), 0);
}

export const absorbingProduct = (a: number, b: number) => (a === 0 || b === 0 ? 0 : a * b);

export function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (count: number) => Math.floor(next() * count);
  return {
    below,
    /** Many zeros, and a few infinities and NaNs. */
    wildValues: (length: number, type: NumberType = f32) =>
      Array.from({ length }, () => {
        if (below(length) < 2) return [Infinity, -Infinity, Infinity, NaN][below(4)]!;
        return below(3) === 0 ? 0 : type(2 * next() - 1);
      }),
    pick: <T>(items: readonly T[]) => items[below(items.length)]!,
    /** Floats from -1 to 1 that use all of their bits, or integers of the type's whole range. */
    values: (length: number, type: NumberType = f32) =>
      Array.from({ length }, () =>
        type === i32
          ? below(2 ** 32) | 0
          : type === u32
            ? below(2 ** 32)
            : type(2 * next() - 1 + (type === f64 ? next() / 2 ** 32 : 0)),
      ),
  };
}

/** Within `tolerance` times 1 or the expected magnitude, and 2²⁴ times closer in f64. Integers must be equal. */
export async function expectClose(
  buffer: DeviceBuffer,
  expected: ArrayLike<number>,
  tolerance: number,
  label: unknown = '',
) {
  const found = await buffer.read();
  expect(found.length).toBe(expected.length);
  const allowed = buffer.type === f32 ? tolerance : buffer.type === f64 ? tolerance / 2 ** 24 : 0;
  const wrong = found.findIndex((value, i) => {
    const wanted = expected[i]!;
    if (!Number.isFinite(wanted)) return !Object.is(value, wanted);
    return !(Math.abs(value - wanted) <= allowed * Math.max(1, Math.abs(wanted)));
  });
  if (wrong >= 0)
    expect.fail(`${JSON.stringify(label)}: element ${wrong} is ${found[wrong]}, not ${expected[wrong]}`);
}
