import { f16, f32, f64, i32, i8, u32, u8 } from '@lanewise/core';
import { describe, expect, test } from 'vitest';
import { failureOf, openMock, seeded, turn } from './mock-backend.js';

const iota = (length: number) => Int32Array.from({ length }, (_, i) => i);

describe.each([{ direct: false }, { direct: true }, { pooling: 'whole' as const }])('with %o', (options) => {
  test('each type makes the round trip, and starts as zeros', async () => {
    const { device, backend } = openMock(options);
    for (const Class of [Float32Array, Float64Array, Int32Array, Uint32Array, Uint8Array, Int8Array]) {
      for (const length of [0, 5, 20_000]) {
        const data = new Class(length).map((_, i) => i * 1.5 - 7);
        const buffer = device.upload(data);
        expect(Buffer.from((await buffer.read()).buffer).equals(Buffer.from(data.buffer))).toBe(true);
        expect(await buffer.read()).toBeInstanceOf(Class);
        buffer.dispose();
        expect((await device.alloc(buffer.type, length).read()).every((value) => value === 0)).toBe(true);
      }
    }
    await device.dispose();
    expect(backend.breaches).toEqual([]);
  });

  test.each([8, 10_000])('host data of %i elements is taken as it is at the call', async (length) => {
    const { device } = openMock(options);
    const data = iota(length + 2);
    const buffer = device.upload(data.subarray(1, -1));
    const before = buffer.read(new Int32Array(length));
    data.fill(7);
    device.write(buffer, data.subarray(2));
    data.fill(8);
    const after = buffer.read();
    buffer.dispose();
    device.fill(device.alloc(i32, length), 9);
    expect(await before).toEqual(iota(length + 1).subarray(1));
    expect(await after).toEqual(new Int32Array(length).fill(7));
  });

  test('a Node Buffer, whose slice() does not copy, is copied too', async () => {
    const { device } = openMock(options);
    const data = Buffer.from([1, 2, 3, 4, 5]);
    const buffer = device.upload(data);
    data.fill(0);
    expect([...(await buffer.read())]).toEqual([1, 2, 3, 4, 5]);
  });

  test('a large write to part of a new buffer leaves zeros around it', async () => {
    const { device } = openMock(options);
    const buffer = device.alloc(i32, 10_002);
    device.write(buffer.subarray(1, -1), new Int32Array(10_000).fill(5));
    const result = await buffer.read();
    expect([result[0], result[1], result[10_000], result[10_001]]).toEqual([0, 5, 5, 0]);
  });

  test.each([4, 10_000])('an array of %i that is detached during a read fails it', async (length) => {
    const { device } = openMock(options);
    const into = new Int32Array(length);
    const reading = device.upload(iota(length)).read(into);
    structuredClone(into.buffer, { transfer: [into.buffer] });
    expect((await failureOf(() => reading)).message).toContain('detached');
    await device.sync();
  });

  test('peek sees the data in its turn, and cannot keep it', async () => {
    const { device } = openMock(options);
    const buffer = device.upload(iota(4));
    let kept = new Int32Array(1) as Int32Array;
    const seen = buffer.peek((data) => [...(kept = data)]);
    device.createStream().fill(buffer, 9);
    expect(await seen).toEqual([0, 1, 2, 3]);
    expect(kept.length).toBe(0);
    await expect(
      buffer.peek(() => {
        throw new Error('mine');
      }),
    ).rejects.toThrow('mine');
    expect([...(await buffer.read())]).toEqual([9, 9, 9, 9]);
  });

  test('copies between devices keep their place in both orders', async () => {
    const [here, there] = [openMock(options), openMock(options)];
    const a = here.device.upload(iota(4));
    const b = there.device.alloc(i32, 4);
    const c = here.device.alloc(i32, 4);
    here.device.copy(a, b);
    here.device.fill(a, -1);
    a.dispose();
    there.device.fill(b.subarray(0, 1), 7);
    here.device.copy(b, c);
    there.device.fill(b, -2);
    expect([...(await c.read())]).toEqual([7, 1, 2, 3]);
    expect(there.backend.kinds.includes('copy')).toBe(options.direct === true);
    await Promise.all([here.device.dispose(), there.device.dispose()]);
    expect([...here.backend.breaches, ...there.backend.breaches]).toEqual([]);
  });
});

test('f16 travels as a Float32Array', async () => {
  const { device } = openMock();
  const buffer = device.upload(new Float32Array([1, -2.5, 0.1, 1e6, NaN]), f16);
  expect(buffer.byteLength).toBe(10);
  expect([...(await buffer.read())]).toEqual([1, -2.5, 0.0999755859375, Infinity, NaN]);
  device.fill(buffer, 1);
  expect([...(await buffer.subarray(0, 1).view(u8).read())]).toEqual([0x00, 0x3c]);
});

test('views share bytes, and fills and copies leave their neighbours alone', async () => {
  const { device } = openMock();
  const words = device.alloc(u32, 4);
  device.fill(words.view(u8).subarray(1, 3), 0xab);
  device.copy(words.subarray(0, 1), words.subarray(-1));
  device.fill(words.view(i8).subarray(4, 5), -1);
  expect([...(await words.read())]).toEqual([0xabab00, 0xff, 0, 0xabab00]);
  device.fill(words.view(f64).subarray(1), 1);
  expect([...(await words.read())]).toEqual([0xabab00, 0xff, 0, 0x3ff00000]);
  expect(await words.subarray(4, 4).read()).toEqual(new Uint32Array(0));
});

test('several reads share one batch', async () => {
  const { device, backend } = openMock();
  const [a, b] = [device.upload([1, 2], i32), device.upload([0.5], f32)];
  await device.sync();
  expect(await device.readAll([a, b])).toEqual([new Int32Array([1, 2]), new Float32Array([0.5])]);
  expect(backend.batches.at(-1)!.commands.map(({ kind }) => kind)).toEqual(['read', 'read']);
});

test('a staging buffer is used in place, and is off limits meanwhile', async () => {
  const { device, backend } = openMock();
  const staging = device.createStaging(i32, 3);
  const memory = staging.data.buffer;
  const buffer = device.alloc(i32, 3);
  staging.data.set([4, 5, 6]);
  device.write(buffer, staging);
  expect(() => staging.data).toThrow('still using');
  expect(() => device.write(buffer, staging)).toThrow('still using');
  await device.sync();
  device.fill(buffer.subarray(2), 0);
  await device.read(buffer, { into: staging });
  expect([...staging.data]).toEqual([4, 5, 0]);
  const [write, , read] = backend.commands;
  expect(write!.kind === 'write' && write!.source.buffer).toBe(memory);
  expect(read!.kind === 'read' && read!.target.buffer).toBe(memory);
});

test('native() gives the region once its zeros are there', async () => {
  const { device } = openMock();
  const region = (await device.alloc(i32, 4).subarray(1).native()) as {
    memory: { data: Uint8Array };
    offset: number;
  };
  expect(region).toMatchObject({ offset: 4, bytes: 12 });
  expect([...region.memory.data.subarray(4, 16)]).toEqual(Array(12).fill(0));
});

test('random layouts move the elements that plain indexing names', async () => {
  const random = seeded(1);
  const { device, backend } = openMock({ pace: 'now' });
  for (let round = 0; round < 300; round++) {
    const shape = Array.from({ length: random(4) }, () => random(7) + (round % 10 === 0 ? 0 : 1));
    const order = shape.map((_, axis) => axis).sort(() => random(3) - 1);
    const strides = shape.map(() => 0);
    let extent = 1;
    for (const axis of order) {
      strides[axis] = extent + [0, 0, 1, 3, 900][random(5)]!;
      extent += Math.max(0, shape[axis]! - 1) * strides[axis]!;
    }
    const offset = random(5);
    const layout = { shape, strides, offset };
    const indices = shape.reduce(
      (bases, size, axis) =>
        bases.flatMap((base) => Array.from({ length: size }, (_, i) => base + i * strides[axis]!)),
      [offset],
    );
    const Class = [Uint8Array, Int32Array, Float64Array][random(3)]!;
    const expected = new Class(offset + extent + 2).map((_, i) => i);
    const buffer = device.upload(expected);
    expect([...(await device.read(buffer, { layout }))]).toEqual(indices.map((i) => expected[i]));
    const data = new Class(indices.length).map(() => random(200));
    device.write(buffer, data, layout);
    indices.forEach((at, i) => (expected[at] = data[i]!));
    expect((await buffer.read()).every((value, i) => value === expected[i])).toBe(true);
    buffer.dispose();
  }
  expect(backend.breaches).toEqual([]);
});

test('a long column takes two commands, and a stride of 0 repeats', async () => {
  const { device, backend } = openMock();
  const matrix = device.upload(iota(20_000));
  device.write(matrix, new Int32Array(10_000), { shape: [10_000], strides: [2] });
  await device.sync();
  expect(backend.kinds).toEqual(['write', 'read', 'write']);
  expect([...(await device.read(matrix, { layout: { shape: [2, 2], strides: [0, 1], offset: 2 } }))]).toEqual(
    [0, 3, 0, 3],
  );
});

test('bad transfers are refused at the call, and enqueue nothing', async () => {
  const { device, backend } = openMock();
  const other = openMock().device;
  const buffer = device.alloc(i32, 8);
  const gone = device.alloc(i32, 8);
  gone.dispose();
  const two = new Int32Array(2);
  const any = (value: unknown) => value as never;
  const cases: [() => unknown, string, string][] = [
    [() => device.alloc(f32, -1), 'invalid-argument', 'but is -1'],
    [() => device.alloc(f32, 1.5), 'invalid-argument', 'but is 1.5'],
    [() => device.alloc(any('f32'), 1), 'invalid-argument', 'but is "f32"'],
    [() => device.alloc(f32, 1, any({ persistant: true })), 'invalid-argument', 'no option "persistant"'],
    [() => device.alloc(f32, 1e30), 'out-of-memory', 'limit of'],
    [() => device.alloc(f64, 2 ** 32), 'limit-exceeded', 'maxBufferBytes'],
    [() => device.upload(any([1, 2])), 'invalid-argument', 'plain array and its type'],
    [() => device.upload(any(new DataView(two.buffer))), 'invalid-argument', 'DataView'],
    [() => device.upload(any(two), f32), 'invalid-argument', 'must be a Float32Array'],
    [() => device.upload([1, 256], u8), 'invalid-argument', '256 at index 1'],
    [() => device.write(buffer, two), 'invalid-argument', 'has 2 elements, but the transfer has 8'],
    [() => device.write(gone, two), 'disposed', 'has been disposed'],
    [() => other.write(buffer, two), 'invalid-argument', 'another device'],
    [() => device.write(buffer, two, { shape: [2], strides: [0] }), 'unsupported-layout', 'overlap'],
    [
      () => device.read(buffer, { layout: { shape: [2], strides: [-1], offset: 1 } }),
      'unsupported-layout',
      'negative',
    ],
    [() => device.read(buffer, { layout: { shape: [3, 3] } }), 'invalid-argument', 'reaches element 8'],
    [
      () => device.read(buffer, { layout: { shape: [2], strides: [1, 1] } }),
      'invalid-argument',
      'one stride',
    ],
    [() => device.read(buffer, { layout: { shape: [2 ** 50], strides: [0] } }), 'out-of-memory', 'host'],
    [() => device.read(buffer, any(two)), 'invalid-argument', '{ into: array }'],
    [
      () => device.read(device.alloc(u8, 2 ** 34), { layout: { shape: [2 ** 21], strides: [8192] } }),
      'unsupported-layout',
      'far apart',
    ],
    [() => device.createStaging(f32, 2 ** 30), 'limit-exceeded', 'at most'],
    [() => device.readAll([buffer, gone]), 'disposed', 'Buffer 1'],
    [() => buffer.read(two), 'invalid-argument', 'has 2 elements'],
    [() => buffer.read(any(new Float32Array(8))), 'invalid-argument', 'an Int32Array'],
    [() => gone.read(), 'disposed', 'has been disposed'],
    [() => gone.subarray(0, 1), 'disposed', 'has been disposed'],
    [() => buffer.subarray(2, 9), 'invalid-argument', 'subarray(2, 9)'],
    [() => buffer.subarray(3, 2), 'invalid-argument', 'subarray(3, 2)'],
    [() => buffer.subarray(0.5), 'invalid-argument', 'subarray(0.5, 8)'],
    [() => buffer.subarray(1, 3).view(f64), 'invalid-argument', 'offset 4'],
    [() => device.fill(buffer, 0.5), 'invalid-argument', 'whole number'],
    [() => device.fill(buffer.view(u32), -1), 'invalid-argument', 'from 0 to 4294967295'],
    [() => device.copy(buffer, buffer.subarray(1)), 'invalid-argument', 'one type and length'],
    [() => device.copy(buffer, any(buffer.view(f32))), 'invalid-argument', 'one type and length'],
    [() => device.copy(buffer.subarray(0, 4), buffer.subarray(3, 7)), 'invalid-argument', 'partly overlaps'],
    [() => other.copy(buffer, buffer), 'invalid-argument', 'Neither buffer'],
    [() => device.createStaging(any(f16), 1), 'invalid-argument', 'cannot be staged'],
  ];
  for (const [call, code, text] of cases) {
    expect(await failureOf(call), String(call)).toMatchObject({
      code,
      message: expect.stringContaining(text),
    });
  }
  await turn();
  expect(backend.commands).toEqual([]);
});
