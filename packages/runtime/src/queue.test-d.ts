import {
  f16,
  f32,
  i32,
  input,
  kernel,
  output,
  u32,
  u8,
  type ElementType,
  type Kernel,
  type NumberType,
} from '@lanewise/core';
import type { DeviceBuffer } from './buffer.js';
import type { Device, Queue } from './queue.js';

const saxpy = kernel({ args: { a: f32, x: input(f32), y: output(f32) } }, () => {});

export async function accepted(device: Device, unknownKernel: Kernel): Promise<unknown> {
  const x: DeviceBuffer<'f32'> = device.upload(new Float32Array(3));
  using y = device.alloc(f32, 3);
  const queue: Queue = device.createStream();
  queue.launch(saxpy, { a: 2, x, y }, { threads: [3] });
  queue.launch(saxpy, { a: 2, x, y }, { groups: device.alloc(u32, 3), mode: 'unchecked' });
  queue.launch(unknownKernel, { a: 2, x }, { threads: [3] });
  await device.prepare(saxpy);
  const half: DeviceBuffer<'f16'> = device.upload(new Float32Array(3), f16);
  const any: DeviceBuffer[] = [x, half, device.upload([1], i32)];
  const [floats, bytes]: [Float32Array, Uint8Array] = await device.readAll([half, x.view(u8)]);
  const owned: ArrayBuffer = (await y.read()).buffer;
  const pixels: Uint8ClampedArray = await x.view(u8).read(new Uint8ClampedArray(12));
  device.write(x, device.createStaging(f32, 3));
  device.write(x, await y.read(floats));
  return [any, bytes, owned, pixels];
}

export function generic<Element extends ElementType>(queue: Queue, type: NumberType<Element>): DeviceBuffer {
  const buffer = queue.alloc(type, 1);
  queue.copy(queue.alloc(type, 1), buffer);
  queue.fill(buffer, 0);
  queue.device.write(queue.device.upload([1], type), [2]);
  return buffer;
}

export function refused(device: Device, x: DeviceBuffer<'f32'>, n: DeviceBuffer<'i32'>): void {
  // @ts-expect-error: a missing argument
  device.launch(saxpy, { x, y: x }, { threads: [3] });
  // @ts-expect-error: an extra argument
  device.launch(saxpy, { a: 1, b: 1, x, y: x }, { threads: [3] });
  // @ts-expect-error: a buffer of another type
  device.launch(saxpy, { a: 1, x, y: n }, { threads: [3] });
  // @ts-expect-error: a buffer for a scalar
  device.launch(saxpy, { a: x, x, y: x }, { threads: [3] });
  // @ts-expect-error: a host array for a buffer
  device.launch(saxpy, { a: 1, x: new Float32Array(3), y: x }, { threads: [3] });
  // @ts-expect-error: two sizes
  device.launch(saxpy, { a: 1, x, y: x }, { threads: [3], groups: [1] });
  // @ts-expect-error: counts that are not u32
  device.launch(saxpy, { a: 1, x, y: x }, { groups: n });
  // @ts-expect-error: a copy between types
  device.copy(x, n);
  // @ts-expect-error: an array of another type
  device.write(x, new Int32Array(3));
  // @ts-expect-error: an array of another type
  void x.read(new Int32Array(3));
}
