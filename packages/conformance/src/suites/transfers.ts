import { bf16, f16, f32, f64, i16, i32, i8, u16, u32, u8, type NumberType } from '@lanewise/core';
import { expect, test } from 'vitest';
import type { Subject } from '../subject.js';
import { contentsOf } from './expectations.js';

/** Every host has it, but the language's own types do not. */
declare const WebAssembly: { Memory: new (pages: { initial: number }) => { buffer: ArrayBuffer } };

const WASM_PAGE_BYTES = 65_536;

/** A value of each type whose bytes all differ. */
const SAMPLES: readonly (readonly [NumberType, number])[] = [
  [u8, 200],
  [i8, -100],
  [f16, -1.0009765625],
  [bf16, -1.0078125],
  [i16, -0x0102],
  [u16, 0xf1f2],
  [i32, -0x01020304],
  [u32, 0xf1f2f3f4],
  [f32, Math.fround(0.123)],
  [f64, 0.123],
];

export function testTransfers(subject: Subject): void {
  for (const [type, value] of SAMPLES) {
    test(`${type.name} is filled, copied, written and read at odd offsets`, async ({ skip }) => {
      const device = await subject.sharedWith(skip, type);
      const buffer = device.upload([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13], type);
      device.fill(buffer.subarray(1, 4), value);
      device.copy(buffer.subarray(3, 6), buffer.subarray(7, 10));
      device.write(buffer.subarray(11, 12), [value]);
      expect(await contentsOf(buffer)).toEqual([1, value, value, value, 5, 6, 7, value, 5, 6, 11, value, 13]);
      expect(await contentsOf(buffer.subarray(5, 8))).toEqual([6, 7, value]);
    });
  }

  test('five bytes travel whole, and a view reads the same bytes as another type', async () => {
    const device = await subject.shared();
    const bytes = device.upload(Uint8Array.of(1, 2, 3, 255, 5));
    expect(await contentsOf(bytes)).toEqual([1, 2, 3, 255, 5]);
    expect(await contentsOf(bytes.subarray(0, 4).view(u32))).toEqual([0xff030201]);
    expect(await contentsOf(bytes.view(i8))).toEqual([1, 2, 3, -1, 5]);
  });

  test("a typed array's subarray is uploaded as it is at the call, and can be read into", async () => {
    const device = await subject.shared();
    const host = Int32Array.of(1, 2, 3, 4, 5, 6);
    const buffer = device.upload(host.subarray(1, 4));
    host.fill(0);
    await buffer.read(host.subarray(2, 5));
    expect([...host]).toEqual([0, 0, 2, 3, 4, 0]);
  });

  test('a buffer may be disposed during its read', async () => {
    const device = await subject.shared();
    const buffer = device.upload([1, 2, 3], i32);
    const read = contentsOf(buffer);
    buffer.dispose();
    const next = device.upload([7, 8, 9], i32);
    expect([await read, await contentsOf(next)]).toEqual([
      [1, 2, 3],
      [7, 8, 9],
    ]);
  });

  test.each([5, 300_001])('%i elements travel from above 2 GiB in WebAssembly memory', async (length) => {
    const device = await subject.shared();
    const { buffer: heap } = new WebAssembly.Memory({ initial: 2 ** 31 / WASM_PAGE_BYTES + 64 });
    const source = new Uint32Array(heap, 2 ** 31 + 4, length);
    const target = new Uint32Array(heap, 2 ** 31 + 2 ** 21, length);
    for (let i = 0; i < length; i++) source[i] = i + 1;
    await device.upload(source).read(target);
    expect(target.findIndex((value, i) => value !== i + 1)).toBe(-1);
  });

  test('transfers of many megabytes keep every element', async () => {
    const device = await subject.open();
    const values = new Uint32Array(2_500_001).map((_, i) => i);
    const [source, target] = [device.alloc(u32, values.length), device.alloc(u32, values.length)];
    device.fill(source, 5);
    device.write(source, values);
    device.copy(source, target);
    device.fill(target.subarray(1, 2_000_000), 0x01020304);
    values.fill(0x01020304, 1, 2_000_000);
    expect((await target.read()).findIndex((value, i) => value !== values[i])).toBe(-1);
  });

  test('a layout picks elements by shape and strides', async () => {
    const device = await subject.shared();
    const matrix = device.upload([1, 2, 3, 4, 5, 6], i32);
    device.write(matrix, [20, 50], { shape: [2], strides: [3], offset: 1 });
    const transposed = await device.read(matrix, { layout: { shape: [3, 2], strides: [1, 3] } });
    expect([...transposed]).toEqual([1, 4, 20, 50, 3, 6]);
  });

  test('staging buffers and peek carry the same data as a read', async () => {
    const device = await subject.shared();
    const [buffer, sent, received] = [
      device.alloc(i32, 3),
      device.createStaging(i32, 3),
      device.createStaging(i32, 3),
    ];
    sent.data.set([4, 5, 6]);
    device.write(buffer, sent);
    await device.read(buffer, { into: received });
    expect([...received.data]).toEqual([4, 5, 6]);
    expect(await buffer.subarray(1).peek((data) => [...data])).toEqual([5, 6]);
  });

  test('a copy goes from one device to another', async () => {
    const [here, there] = [await subject.shared(), await subject.open()];
    const target = there.alloc(i32, 4);
    there.copy(here.upload([1, 2, 3], i32).subarray(1), target.subarray(1, 3));
    expect(await contentsOf(target)).toEqual([0, 2, 3, 0]);
  });
}
