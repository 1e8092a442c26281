import { f32, f64, i32, input, kernel, output, u32, u8 } from '@lanewise/core';
import { expect, test } from 'vitest';
import { add, bump, reverse, saxpy } from './kernels.js';
import { failureOf, INFO, openMock, turn } from './mock-backend.js';

const any = (value: unknown) => value as never;

test('a launch takes its arguments as they are at the call', async () => {
  const { device } = openMock();
  const args = { a: 2, x: device.upload(new Float32Array([1, 2, 3])), y: device.alloc(f32, 3) };
  const threads = [3];
  device.launch(saxpy, args, { threads });
  args.a = 10;
  threads[0] = 1;
  device.launch(saxpy, args, { threads });
  args.x.dispose();
  expect(await args.y.read()).toEqual(new Float32Array([12, 4, 6]));
});

test('groups become threads, and a zero count launches nothing', async () => {
  const { device, backend } = openMock();
  const out = device.alloc(i32, 8);
  device.launch(reverse, { out }, { groups: [2] });
  for (const size of [{ groups: [0] }, { threads: [3, 0] }, { threads: [4, 1, 0] }])
    device.launch(reverse, { out }, size);
  device.launch(bump, { k: 1, out: out.subarray(8) }, { threads: [2] });
  expect([...(await out.read())]).toEqual([3, 2, 1, 0, 7, 6, 5, 4]);
  expect(backend.commands.flatMap((command) => (command.kind === 'launch' ? [command.threads] : []))).toEqual(
    [
      [8, 1, 1],
      [2, 1, 1],
    ],
  );
});

test('counts come from a buffer when the launch runs, with no read by the host', async () => {
  const { device, backend } = openMock();
  const [counts, out] = [device.alloc(u32, 4).subarray(1), device.alloc(i32, 6)];
  device.launch(bump, { k: 9, out }, { groups: counts });
  device.createStream().fill(counts, 1);
  device.launch(bump, { k: 1, out }, { groups: counts });
  device.launch(bump, { k: 1, out }, { threads: counts });
  await device.sync();
  expect(backend.kinds).not.toContain('read');
  expect([...(await out.read())]).toEqual([3, 1, 1, 1, 0, 0]);
});

test('a new output is zeroed unless the launch is sure to replace all of it', async () => {
  const { device, backend } = openMock();
  const a = device.upload([1, 1, 1], i32);
  const [whole, part, both] = [device.alloc(i32, 3), device.alloc(i32, 3), device.alloc(i32, 3)];
  device.launch(add, { k: 0, a, b: a, out: whole }, { threads: [3] });
  await device.sync();
  expect(backend.kinds).toEqual(['write', 'launch']);
  device.launch(add, { k: 0, a, b: a, out: part }, { threads: [2] });
  device.launch(add, { k: 0, a, b: both, out: both }, { threads: [3] });
  expect((await device.readAll([whole, part, both])).map((array) => [...array])).toEqual([
    [4, 4, 4],
    [4, 4, 0],
    [1, 1, 1],
  ]);
});

test('a kernel is compiled once for each mode and pattern of aliases', async () => {
  const { device, backend } = openMock();
  const whole = device.upload([1, 2, 3, 4], i32);
  const [x, y] = [whole.subarray(0, 2), whole.subarray(2)];
  await device.prepare(add);
  for (let round = 0; round < 2; round++) {
    device.launch(add, { k: 0, a: x, b: x, out: y }, { threads: [2] });
    device.launch(add, { k: 0, a: x, b: y, out: whole.subarray(2) }, { threads: [2] });
    device.launch(add, { k: 0, a: y, b: y, out: y }, { threads: [2] });
    device.launch(add, { k: 0, a: y, b: y, out: y }, { threads: [2], mode: 'unchecked' });
  }
  expect([...(await whole.read())]).toEqual([1, 2, 208, 416]);
  expect(
    backend.compiled.map(
      ({ ir, mode }) => `${mode} ${ir.arrays.map((array) => 'memory' in array && array.memory).join('')}`,
    ),
  ).toEqual(['checked 012', 'checked 011', 'checked 000', 'unchecked 000']);
});

test('inputs may overlap each other', async () => {
  const { device } = openMock();
  const [data, out] = [device.upload([1, 2, 3], i32), device.alloc(i32, 2)];
  device.launch(add, { k: 0, a: data.subarray(0, 2), b: data.subarray(1), out }, { threads: [2] });
  expect([...(await out.read())]).toEqual([7, 11]);
});

test('a released kernel lives until its launches are over, and compiles again', async () => {
  const { device, backend } = openMock();
  const out = device.alloc(i32, 1);
  device.launch(bump, { k: 1, out }, { threads: [1] });
  device.release(bump);
  device.release(bump);
  await device.sync();
  expect(backend.programs.size).toBe(0);
  device.launch(bump, { k: 1, out }, { threads: [1] });
  expect([...(await out.read())]).toEqual([3]);
  expect(backend.compiled).toHaveLength(2);
  void device.prepare(add);
  device.release(add);
  await device.dispose();
  expect(backend.breaches).toEqual([]);
});

test('scalars reach the backend in the range of their type', async () => {
  const { device, backend } = openMock();
  const scalars = kernel({ args: { a: f32, b: f64, c: i32, d: u32 } }, () => {});
  device.launch(scalars, { a: 0.1, b: 0.1, c: -0, d: 2 ** 32 - 1 }, { threads: [1] });
  device.launch(scalars, { a: -0, b: NaN, c: -(2 ** 31), d: 0 }, { threads: [1] });
  device.launch(scalars, { a: 0, b: NaN, c: -(2 ** 31), d: 0 }, { threads: [1] });
  await device.sync();
  expect(backend.commands.map((command) => 'scalars' in command && command.scalars)).toEqual([
    [Math.fround(0.1), 0.1, 0, 2 ** 32 - 1],
    [-0, NaN, -(2 ** 31), 0],
    [0, NaN, -(2 ** 31), 0],
  ]);
});

test('bad launches are refused at the call, and enqueue nothing', async () => {
  const { device, backend } = openMock();
  const out = device.alloc(i32, 8);
  const gone = device.alloc(i32, 8);
  const counts = device.alloc(u32, 3);
  const size = { threads: [8] };
  device.launch(bump, { k: 1, out: gone }, { threads: [0] });
  gone.dispose();
  const bytes = kernel({ args: { x: input(u8) } }, () => {});
  const launching =
    (args: unknown, given: unknown = size) =>
    () =>
      device.launch(bump, any(args), any(given));
  const cases: [() => unknown, string, string][] = [
    [launching({ k: 1, out: gone }), 'disposed', '"out" of kernel "bump" has been disposed'],
    [
      () =>
        device.launch(
          any(() => {}),
          {},
          size,
        ),
      'invalid-argument',
      'Expected a kernel',
    ],
    [() => device.launch(any(null), {}, size), 'invalid-argument', 'Expected a kernel'],
    [launching([1, out]), 'invalid-argument', 'as an object, { k, out }'],
    [launching({ out }), 'invalid-argument', '"k" of kernel "bump" must be a whole number'],
    [launching({ k: 1 }), 'invalid-argument', 'must be a buffer of i32, but is missing'],
    [launching({ k: 1, out, n: 2 }), 'invalid-argument', 'no argument "n"'],
    [launching({ k: 1.5, out }), 'invalid-argument', 'but is 1.5'],
    [launching({ k: 2 ** 31, out }), 'invalid-argument', 'to 2147483647'],
    [launching({ k: NaN, out }), 'invalid-argument', 'but is NaN'],
    [launching({ k: '1', out }), 'invalid-argument', 'but is "1"'],
    [launching({ k: 1n, out }), 'invalid-argument', 'but is 1n'],
    [launching({ k: out, out }), 'invalid-argument', 'but is a buffer of 8 i32'],
    [launching({ k: 1, out: counts }), 'invalid-argument', 'but is a buffer of 3 u32'],
    [launching({ k: 1, out: new Int32Array(8) }), 'invalid-argument', 'device.upload'],
    [launching({ k: 1, out: openMock().device.alloc(i32, 8) }), 'invalid-argument', 'another device'],
    [launching({ k: 1, out }, null), 'invalid-argument', 'either threads or groups'],
    [launching({ k: 1, out }, [8]), 'invalid-argument', 'either threads or groups'],
    [launching({ k: 1, out }, { threads: [1], groups: [1] }), 'invalid-argument', 'either threads or groups'],
    [launching({ k: 1, out }, { threads: [1], mod: 'unchecked' }), 'invalid-argument', 'no option "mod"'],
    [launching({ k: 1, out }, { threads: [1], mode: 'fast' }), 'invalid-argument', 'but is "fast"'],
    [launching({ k: 1, out }, { threads: 8 }), 'invalid-argument', 'an array of one to three'],
    [launching({ k: 1, out }, { threads: [] }), 'invalid-argument', 'one to three'],
    [launching({ k: 1, out }, { threads: [1, 1, 1, 1] }), 'invalid-argument', 'one to three'],
    [launching({ k: 1, out }, { threads: [1, undefined] }), 'invalid-argument', 'threads[1]'],
    [launching({ k: 1, out }, { threads: [-1] }), 'invalid-argument', 'but is -1'],
    [launching({ k: 1, out }, { groups: [2.5] }), 'invalid-argument', 'but is 2.5'],
    [launching({ k: 1, out }, { threads: [2 ** 31] }), 'limit-exceeded', '2147483648 threads'],
    [launching({ k: 1, out }, { groups: [2 ** 29] }), 'limit-exceeded', '2147483648 threads'],
    [launching({ k: 1, out }, { groups: out }), 'invalid-argument', 'a u32 buffer'],
    [launching({ k: 1, out }, { groups: counts.subarray(1) }), 'invalid-argument', 'holds three'],
    [
      () => device.launch(bytes, { x: device.alloc(u8, 2 ** 31) }, size),
      'limit-exceeded',
      'can index 2147483647',
    ],
    [() => device.launch(reverse, { out }, { threads: [6] }), 'invalid-argument', '{ groups: [2, 1, 1] }'],
    [
      () => device.launch(reverse, { out }, { threads: counts }),
      'invalid-argument',
      'cannot come from a buffer',
    ],
    [
      () =>
        device.launch(
          add,
          { k: 0, a: out.subarray(0, 4), b: out.subarray(4), out: out.subarray(4, 7) },
          size,
        ),
      'invalid-argument',
      'writes "out" (bytes 16 to 28), which partly overlaps "b" (bytes 16 to 32)',
    ],
  ];
  for (const [call, code, text] of cases) {
    expect(await failureOf(call), text).toMatchObject({ code, message: expect.stringContaining(text) });
  }
  await turn();
  expect(backend.commands).toEqual([]);
  expect(backend.compiled).toEqual([]);
});

test("a kernel past the device's limits is refused, with the limit's name", async () => {
  const { device } = openMock({ info: { features: { ...INFO.features, f64: false } } });
  const twelve = Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`x${i}`, input(f32)]));
  const args = { y: output(f32) };
  const cases = [
    [kernel({ args: twelve }, () => {}), "12 buffers, and this device's maxBuffers is 8"],
    [kernel({ args, workgroup: [32, 16] }, () => {}), 'maxGroupThreads is 256'],
    [kernel({ args, workgroup: [1, 1, 128] }, () => {}), 'maxGroupSize[2] is 64'],
    [
      kernel({ args }, ({ y }, { shared, f32, localId }) => void (y[0] = shared(f32, 4097)[localId.x]!)),
      'maxSharedBytes',
    ],
    [
      kernel({ args }, ({ y }, { local, f32, localId }) => void (y[0] = local(f32, 2049)[localId.x]!)),
      'maxLocalBytes',
    ],
    [kernel({ args: { a: f64 } }, () => {}), 'uses f64'],
    [kernel({ args }, ({ y }, { f64 }) => void (y[0] = f64(y[1]!) / 3)), 'uses f64'],
  ] as const;
  for (const [refused, text] of cases)
    expect((await failureOf(() => device.prepare(refused))).message).toContain(text);
  expect((await failureOf(() => device.alloc(f64, 1))).code).toBe('unsupported');
});
