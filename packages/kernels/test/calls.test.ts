/** What a routine asks of its queue, and what it refuses. Nothing here is computed. */
import { DummyBackend } from '@lanewise/backend-dummy';
import {
  bf16,
  f16,
  f32,
  f64,
  i16,
  i32,
  i64,
  i8,
  input,
  u16,
  u32,
  u64,
  u8,
  type Kernel,
  type NumberType,
} from '@lanewise/core';
import { isBufferArgument } from '@lanewise/core/compiler';
import * as kernels from '@lanewise/kernels';
import { createDevice, type Queue } from '@lanewise/runtime';
import { describe, expect, test } from 'vitest';

describe.each([
  ['a GPU', 0],
  ['vector units', 8],
])('on %s', (_, vectorLanes) => {
  const device = createDevice(new DummyBackend({ info: { vectorLanes } }));
  const z = (length: number) => device.alloc(f32, length);

  /** The commands of a call, through a queue that has nothing but what `Queue` promises. */
  function record(call: (queue: Queue) => void) {
    const launched: Kernel[] = [];
    const commands: unknown[] = [];
    call({
      device,
      alloc: (type, length) => (commands.push(['alloc', length]), device.alloc(type, length)),
      launch(kernel, args, size) {
        launched.push(kernel);
        commands.push([kernel.name, size, Object.values(args).filter((value) => typeof value === 'number')]);
      },
      copy: (source) => commands.push(['copy', source.length]),
      fill: (buffer, value) => commands.push(['fill', buffer.length, value]),
    });
    return { launched, commands };
  }

  const apply = (value, _index, { extra }) => value + extra[0];
  const epilogue = () => ({ apply, args: { extra: input(f32) }, values: { extra: z(1) } });
  const conv = { inputShape: [9, 2, 30, 30], weightShape: [3, 2, 3, 3], padding: 1 };
  const fusedInput = (index, { x }) => x[index];

  test.each<[string, number, (queue: Queue) => void]>([
    [
      'matmul',
      3,
      (q) =>
        kernels.matmul(q, z(9e4), z(9e4), z(9e4), {
          aShape: [300, 300],
          bShape: [300, 300],
          epilogue: epilogue(),
        }),
    ],
    [
      'a split matmul',
      3,
      (q) =>
        kernels.matmul(q, z(9e4), z(9e4), z(9), { aShape: [3, 3e4], bShape: [3e4, 3], epilogue: epilogue() }),
    ],
    ['conv2d', 3, (q) => kernels.conv2d(q, z(16200), z(54), z(24300), { ...conv, epilogue: epilogue() })],
    [
      'its gradient',
      3,
      (q) => kernels.conv2dWeightGradient(q, z(16200), z(24300), z(54), { ...conv, epilogue: epilogue() }),
    ],
    ['a sum', 2, (q) => kernels.reduce(q, 'sum', z(1e6), z(1), { shape: [1e6], epilogue: epilogue() })],
    ['argmax', 3, (q) => kernels.reduce(q, 'argmax', z(1e6), z(1), { shape: [1e6], epilogue: epilogue() })],
    [
      'a fused sum',
      2,
      (q) =>
        kernels.reduce(
          q,
          'sum',
          { type: f32, apply: fusedInput, args: { x: input(f32) }, values: { x: z(9) } },
          z(1),
          { shape: [9], epilogue: epilogue() },
        ),
    ],
    [
      'a draw',
      2,
      (q) =>
        kernels.randomNormal(q, z(9), { seed: 1, counterBuffer: device.alloc(u32, 1), epilogue: epilogue() }),
    ],
  ])('%s repeats its commands and kernels, and binds %i buffers beside the epilogue', (_, own, call) => {
    const [first, second] = [record(call), record(call)];
    expect(second.commands).toEqual(first.commands);
    expect(second.launched.every((kernel, i) => kernel === first.launched[i])).toBe(true);
    const fused = first.launched.filter(
      ({ name, args }) => 'epilogue.extra' in args && name !== 'mend-product',
    );
    expect(fused).toHaveLength(1);
    expect(Object.values(fused[0].args).filter(isBufferArgument).length - 1).toBeLessThanOrEqual(own);
  });

  test('one helper with other declarations gets a kernel of its own', () => {
    const [floats, integers] = [f32, i32].map((type) => {
      const own = { apply, args: { extra: input(type) }, values: { extra: device.alloc(type, 1) } };
      return record((q) => kernels.randomUniform(q, z(1), { seed: 1, epilogue: own })).launched[0];
    });
    expect(floats.args['epilogue.extra']).not.toEqual(integers.args['epilogue.extra']);
  });
});

test('f64 is refused by name on a device that lacks it', async () => {
  const device = createDevice(new DummyBackend({ info: { features: { f64: false } } }));
  const refusal = (routine: string) =>
    expect.objectContaining({
      code: 'unsupported',
      message: expect.stringContaining(`${routine} uses f64, which the device`),
    });
  expect(() =>
    kernels.reduce(device, 'sum', { type: f64, apply: Math.abs }, device.alloc(f32, 1), {
      shape: [4],
      epilogue: { apply: Math.abs },
    }),
  ).toThrow(refusal('reduce'));
  await expect(kernels.tuneMatmul(device, { aShape: [2, 2], bShape: [2, 2], type: f64 })).rejects.toThrow(
    refusal('tuneMatmul'),
  );
});

describe('a bad call throws before it enqueues anything', () => {
  const device = createDevice(new DummyBackend());
  const z = (length: number, type: NumberType = f32) => device.alloc(type, length);
  const square = { aShape: [2, 2], bShape: [2, 2] };
  const same = z(4);
  const conv = { inputShape: [1, 1, 2, 2], weightShape: [1, 1, 2, 2] };
  const { matmul, reduce, scan, sort, transpose, softmax, conv2d, maxPool2d, randomBits } = kernels as Record<
    string,
    Function
  >;

  test.each([u8, i8, u16, i16, f16, bf16, i64, u64].map((type) => [type.name, type] as const))(
    'with %s, where a routine has no form for it',
    (name, type) => {
      const [x, y, out] = [z(4, type), z(4, type), z(4, type)];
      const calls = [
        () => matmul(device, x, y, out, square),
        () => reduce(device, 'sum', x, out, { shape: [4], axes: [] }),
        () => scan(device, 'max', x, out),
        () => softmax(device, x, out, { shape: [4] }),
        () => conv2d(device, x, y, z(1, type), conv),
        () => maxPool2d(device, x, out, { inputShape: conv.inputShape, window: 1 }),
        () => randomBits(device, out, { seed: 1 }),
      ];
      if (type !== i64 && type !== u64)
        calls.push(
          () => sort(device, x, out),
          () => sort(device, z(4), z(4), { values: x, sortedValues: out }),
        );
      for (const call of calls) expect(call).toThrow(new RegExp(`must hold .*, but holds ${name}\\.$`));
    },
  );

  test.each<[string, (queue: Queue) => void]>([
    ['matmul: the first argument must be a device', () => matmul(z(4), z(4), z(4), square)],
    ['the last argument takes an object with aShape', (q) => matmul(q, z(4), z(4), z(4))],
    ['has no option "transposed"', (q) => matmul(q, z(4), z(4), z(4), { ...square, transposed: true })],
    [
      'cannot multiply [2, 3] by [2, 3]: the inner sizes are 3 and 2',
      (q) => matmul(q, z(6), z(6), z(4), { aShape: [2, 3], bShape: [2, 3] }),
    ],
    [
      'batch sizes of 2 and 3 do not broadcast',
      (q) => matmul(q, z(2), z(3), z(3), { aShape: [2, 1, 1], bShape: [3, 1, 1] }),
    ],
    ['each needs two axes', (q) => matmul(q, z(2), z(4), z(2), { ...square, aShape: [2] })],
    [
      'aShape must be an array of whole numbers, 0 or more, but is [2, 1.5]',
      (q) => matmul(q, z(3), z(4), z(4), { ...square, aShape: [2, 1.5] }),
    ],
    ['out has 5 elements, but the shape [2, 2] needs 4', (q) => matmul(q, z(4), z(4), z(5), square)],
    ['b must hold f32, but holds i32', (q) => matmul(q, z(4), z(4, i32), z(4), square)],
    ['a must be a buffer', (q) => matmul(q, new Float32Array(4), z(4), z(4), square)],
    [
      'a belongs to another device',
      (q) => matmul(q, createDevice(new DummyBackend()).alloc(f32, 4), z(4), z(4), square),
    ],
    ['out is also an input', (q) => matmul(q, same, z(4), same, square)],
    [
      'epilogue.apply must be a helper or a function',
      (q) => matmul(q, z(4), z(4), z(4), { ...square, epilogue: {} }),
    ],
    [
      'Its value goes in epilogue.values',
      (q) => matmul(q, z(4), z(4), z(4), { ...square, epilogue: { apply: Math.abs, args: { scale: 2 } } }),
    ],
    ['the operation must be one of sum', (q) => reduce(q, 'median', z(4), z(1), { shape: [4] })],
    ['there is no max of zero elements', (q) => reduce(q, 'max', z(0), z(2), { shape: [2, 0], axes: [1] })],
    [
      'axes must be a list that names no axis twice',
      (q) => reduce(q, 'sum', z(4), z(2), { shape: [2, 2], axes: [1, -1] }),
    ],
    ['out must hold i32', (q) => reduce(q, 'argmin', z(4), z(1), { shape: [4] })],
    ['input.type must be one of', (q) => reduce(q, 'sum', { apply: Math.abs }, z(1), { shape: [4] })],
    [
      'axis must be an axis of the shape [2, 2], but is 2',
      (q) => softmax(q, z(4), z(4), { shape: [2, 2], axis: 2 }),
    ],
    ['exclusive must be one of true, false', (q) => scan(q, 'sum', z(4), z(4), { exclusive: 1 })],
    ['sortedValues must be a buffer', (q) => sort(q, z(4), z(4), { values: z(4) })],
    ['axes must name every axis', (q) => transpose(q, z(4), z(4), { shape: [2, 2], axes: [1] })],
    [
      'has 1 channels, but the weights [1, 2, 1, 1] are for 2',
      (q) => conv2d(q, z(4), z(2), z(4), { ...conv, weightShape: [1, 2, 1, 1] }),
    ],
    [
      'a window of 3 × 1 does not fit',
      (q) => conv2d(q, z(4), z(3), z(0), { ...conv, weightShape: [1, 1, 3, 1] }),
    ],
    [
      'stride must be a whole number, 1 or more',
      (q) => conv2d(q, z(4), z(4), z(1), { ...conv, stride: [1, 0] }),
    ],
    [
      'more than half the window',
      (q) => maxPool2d(q, z(4), z(9), { inputShape: conv.inputShape, window: 2, padding: 2 }),
    ],
    ['seed must be a whole number', (q) => randomBits(q, z(1, u32), { seed: -1 })],
    ['counterBuffer is empty', (q) => randomBits(q, z(1, u32), { seed: 1, counterBuffer: z(0, u32) })],
  ])('%s', (message, call) => {
    const refuse = () => expect.fail('it used the queue');
    expect(() => call({ device, alloc: refuse, launch: refuse, copy: refuse, fill: refuse })).toThrow(
      expect.objectContaining({ code: 'invalid-argument', message: expect.stringContaining(message) }),
    );
  });
});
