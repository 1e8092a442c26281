import { record, type Builder } from '@lanewise/command-buffer';
import { f32, i64, input, kernel, output, u64, u8 } from '@lanewise/core';
import { ELEMENT_TYPES, isBigIntType, NUMBER_TYPES } from '@lanewise/core/compiler';
import type { DeviceBuffer } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import type { Subject } from '../subject.js';
import { contentsOf, failure } from './expectations.js';

const toBytes = kernel({ args: { x: input(f32), out: output(u8) } }, ({ x, out }, { globalId }) => {
  out[globalId.x] = x[globalId.x]!;
});

const toPair = kernel({ args: { a: i64, b: u64, out: output(i64) } }, ({ a, b, out }) => {
  out[0] = a;
  out[1] = b >> 1n;
});

export function testRecordedElements(subject: Subject): void {
  for (const name of ELEMENT_TYPES) {
    test(`${name} is allocated, filled and copied at odd places by a recording and its update`, async ({
      skip,
    }) => {
      const type = NUMBER_TYPES[name];
      const device = await subject.sharedWith(skip, type);
      // The two words of a bigint differ, and neither is 0.
      const element = (n: number): number | bigint => (isBigIntType(name) ? BigInt(n) * 0x300000001n : n);
      const out: DeviceBuffer = device.upload([1, 2, 3, 4, 5, 6, 7].map(element) as number[], type);
      const placing =
        (value: number, at: number): Builder =>
        (c) => {
          const scratch = c.alloc(type, 5);
          c.fill(scratch.subarray(1, 3), element(value));
          c.copy(scratch.subarray(1, 4), out.subarray(at, at + 3));
          c.fill(out.subarray(6), element(value + 1));
        };
      using commands = record(device, placing(100, 0));
      commands.submit();
      expect([...(await out.read())]).toEqual([100, 100, 0, 4, 5, 6, 101].map(element));
      commands.update(placing(40, 3));
      commands.submit();
      expect([...(await out.read())]).toEqual([100, 100, 0, 40, 40, 0, 41].map(element));
      expect(commands.nodes().map(({ dependencies }) => dependencies)).toEqual([[], [0], [1], []]);
      if (name === 'i32' || name === 'u32') return;
      expect(() => record(device, (c) => c.if(out as never, () => {}))).toThrow(
        failure('invalid-argument', 'i32 or u32'),
      );
    });
  }

  test('an update changes either word of a 64-bit scalar', async ({ skip }) => {
    const device = await subject.sharedWith(skip, i64);
    const out = device.alloc(i64, 2);
    const storing =
      (a: bigint, b: bigint): Builder =>
      (c) =>
        c.launch(toPair, { a, b, out }, { threads: [1] });
    using commands = record(device, storing(0n, 0n));
    for (const a of [1n, 2n ** 60n + 1n, 2n ** 60n + 2n, -(2n ** 63n)]) {
      const b = BigInt.asUintN(64, ~a);
      commands.update(storing(a, b));
      commands.submit();
      expect([...(await out.read())]).toEqual([a, b >> 1n]);
    }
  });

  test('an update may move a launch between plain and clamped bytes', async () => {
    const device = await subject.shared();
    const values = [-1, 2.5, 3.5, 300];
    const x = device.upload(values, f32);
    const storing =
      (out: DeviceBuffer<'u8'>): Builder =>
      (c) =>
        c.launch(toBytes, { x, out }, { threads: [4] });
    using commands = record(device, storing(device.alloc(u8, 4)));
    for (const Bytes of [Uint8ClampedArray, Uint8Array, Uint8ClampedArray]) {
      const out = device.upload(new Bytes(4));
      commands.update(storing(out));
      commands.submit();
      expect(await contentsOf(out)).toEqual([...new Bytes(values)]);
    }
  });
}
