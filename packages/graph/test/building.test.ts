/** What is refused as a graph is built, and the corners of `grad`. */
import { cpuBackend } from '@lanewise/backend-cpu';
import { f32, f64, i32 } from '@lanewise/core';
import { ELEMENTS, ELEMENT_TYPES, NUMBER_TYPES } from '@lanewise/core/compiler';
import { createDevice } from '@lanewise/runtime';
import { afterAll, expect, test } from 'vitest';
import {
  adam,
  concat,
  constant,
  createRegistry,
  evaluate,
  grad,
  sgd,
  stopGradient,
  uniform,
  variable,
  where,
} from '../src/index.js';
import { expectClose, valuesOf } from './cases/checks.js';

const device = createDevice(await cpuBackend({ engine: 'check' }));
afterAll(() => device.dispose());

const zeros = (...shape: number[]) => variable(f32, shape);
const [a, b, integers, images] = [zeros(2, 3), zeros(4, 5), variable(i32, [2, 3]), zeros(1, 2, 5, 5)];

test.each<[() => unknown, string]>([
  [() => a.add(b), 'add() cannot broadcast [2, 3] with [4, 5]'],
  [() => a.mul(integers), 'f32 [2, 3] and i32 [2, 3]'],
  [() => integers.add(0.5), '0.5'],
  [() => integers.div(2), 'cast(f32)'],
  [() => a.floorDiv(2), 'needs i32'],
  [() => a.add([1] as never), 'needs a tensor'],
  [() => where(a, b, 0), '[4, 5] with [] with [2, 3]'],
  [() => a.matmul(b), '[2, 3] by [4, 5]: the inner sizes are 3 and 4'],
  [() => zeros(2, 1, 1).matmul(zeros(3, 1, 1)), 'batches do not broadcast'],
  [() => a.reshape([4, -1]), '[2, 3], which has 6 elements, into [4, -1]'],
  [() => a.broadcastTo([3]), '[2, 3] to [3]'],
  [() => a.transpose([0, 0]), 'twice'],
  [() => a.slice(2), 'got 2 for axis 0'],
  [() => a.slice(0, [0, 1, 0]), 'for axis 1'],
  [() => a.slice(0, 0, 0), 'for axis 2'],
  [() => a.pad([[1, 1]]), 'for each axis'],
  [() => a.repeat(-1), 'whole number'],
  [() => concat([a, b]), '[2, 3] and [4, 5] along axis 0'],
  [() => a.take(a), 'i32 indices'],
  [() => a.sum(2), 'an axis of the shape [2, 3]'],
  [() => a.sum(0, 1 as never), 'in one array'],
  [() => a.max(a as never), 'maximum()'],
  [() => zeros(0, 3).max(0), 'zero elements'],
  [() => images.conv2d(zeros(4, 3, 3, 3)), '[4, 3, 3, 3] to [1, 2, 5, 5]: they are for 3 channels'],
  [() => images.conv2d(zeros(4, 2, 7, 7)), 'larger than the padded picture'],
  [
    () => images.conv2d(zeros(4, 2, 3, 3), { bias: zeros(2) }),
    'bias must be f32 [4] for [1, 4, 3, 3], but is a tensor of f32 [2]',
  ],
  [() => images.conv2d(zeros(4, 2, 3, 3), { strides: 2 } as never), 'no option "strides"'],
  [() => images.maxPool2d(6), '[6, 6] over [1, 2, 5, 5]'],
  [() => images.batchNorm({} as never), 'runningMean'],
  [() => zeros(1, 3).batchNormTraining(), 'more than one value'],
  [() => variable(f32, [2], [1]), '2 elements, but has 1'],
  [() => variable(f64 as never, [2]), 'f32 or i32'],
  [() => zeros(2.5), 'whole numbers'],
  [() => zeros(2 ** 16, 1).add(zeros(2 ** 16)), 'at most 32 axes and 2147483647 elements'],
  [() => uniform([1], { seed: -1 }), 'seed'],
  [() => grad(a, [a]), 'loss of one element'],
  [() => grad(a.sum(), [integers]), 'needs f32'],
  [() => sgd(a.sum(), [a], {} as never), 'learningRate'],
  [() => adam(a.sum(), [a], { beta1: 1 }), 'beta1'],
  [() => sgd(a.sum(), [a], { learningRate: a }), 'learningRate of one f32, but got f32 [2, 3]'],
  [() => a.mean(2), 'mean(): axes must be an axis'],
  [() => a.batchNormTraining({ eps: -1 }), 'eps must be a number from 0'],
  [() => a.batchNormTraining({ momentum: 9 }), 'momentum must be a number from 0 to 1'],
])('%s is refused with "%s"', (build, text) => {
  expect(build).toThrow(
    expect.objectContaining({ name: 'LanewiseError', message: expect.stringContaining(text) }),
  );
});

test.each(ELEMENT_TYPES.filter((name) => name !== 'f32' && name !== 'i32'))(
  'no tensor is made of %s, and none takes its data for its own',
  async (name) => {
    const type = NUMBER_TYPES[name] as never;
    const infer = () => ({ type, shape: [1] });
    const custom = createRegistry().define({ name: 'custom', infer });
    for (const build of [
      () => variable(type, [1]),
      () => constant(type, [1]),
      () => a.cast(type),
      () => custom([a]),
    ])
      expect(build).toThrow(`f32 or i32, but got ${name}`);
    const [array, buffer] = [new ELEMENTS[name].storage(6) as never, device.alloc(type, 6)];
    for (const x of [a, integers]) {
      expect(() => x.set(array)).toThrow(/must be an? (Float|Int)32Array/);
      await expect(evaluate(device, [x.neg()], [[x, array]])).rejects.toThrow(
        /must be an? (Float|Int)32Array/,
      );
      await expect(evaluate(device, [x.neg()], [[x, buffer]])).rejects.toThrow(`a buffer of 6 ${name}`);
    }
  },
);

test('an operation with no gradient is an error, unless stopGradient says otherwise', async () => {
  const x = variable(f32, [2], [3, 4]);
  const registry = createRegistry();
  const opaque = registry.define({ name: 'opaque', host: ({ inputs }) => inputs[0]! });
  const partial = registry.define({ name: 'partial', gradient: ({ dy }) => [dy] });
  const wrong = registry.define({ name: 'wrong', gradient: ({ dy }) => [dy.sum()] });
  expect(() => grad(opaque([x]).add(x).sum(), [x])).toThrow('opaque() has no gradient');
  expect(() => grad(partial([x, x]).sum(), [x])).toThrow('no gradient for its input 1');
  expect(() => grad(wrong([x]).sum(), [x])).toThrow(
    'for its input 0 must be f32 [2], but is a tensor of f32 []',
  );
  expect(() => grad(x.argmax().cast(f32), [x])).toThrow('argmax() has no gradient');
  expect(() => grad(x.gt(0).cast(f32).sum(), [x])).toThrow('gt() has no gradient');
  const gradients = [
    ...grad(
      stopGradient(opaque([x]))
        .mul(x)
        .sum(),
      [x, variable(f32, [1])],
    ),
    ...grad(stopGradient(x.argmax().cast(f32)), [x]),
    ...grad(x.mul(x.gt(3).cast(f32)).sum(), [x]),
  ];
  expect(await valuesOf(device, gradients)).toEqual([[3, 4], [0], [0, 0], [0, 1]]);
});

test('ties share a gradient, a power of 0 has one, and a gradient has one too', async () => {
  const x = variable(f32, [3], [0, 2, 2]);
  const [slope] = grad(x.pow(3).sum(), [x]);
  const losses = [x.max(), x.maximum(2).sum(), x.pow(0).sum(), constant(f32, [3]).pow(x).sum(), slope!.sum()];
  const found = await valuesOf(
    device,
    losses.flatMap((loss) => grad(loss, [x])),
  );
  expectClose(found.flat(), [0, 0.5, 0.5, 0, 0.5, 0.5, 0, 0, 0, 0, 0, 0, 0, 12, 12], 1e-6);
});

test('a transposed operand of a product has its own gradient, at the first order and the second', async () => {
  const w = variable(f32, [2, 2], [1, 2, 3, 4]);
  const [turned, x] = [w.transpose(), variable(f32, [1, 2], [5, 6])];
  const [slope, ...others] = grad(x.matmul(turned).sum(), [x, turned, w]);
  const second = grad(slope!.mul(constant(f32, [2], [7, 8])).sum(), [turned]);
  expect(await valuesOf(device, [...others, ...second])).toEqual([
    [5, 5, 6, 6],
    [5, 6, 5, 6],
    [7, 7, 8, 8],
  ]);
});

test('the gradient of maxPool2d has one, which follows the first of equal maxima', async () => {
  const x = variable(f32, [1, 1, 2, 4], [-5, -1, -1, -7, -3, -2, -4, -6]);
  const pooled = x.maxPool2d([2, 3], { stride: [1, 2], padding: [0, 1] });
  // Both windows pick element 1, so the loss is 2x³ there.
  const [slope] = grad(pooled.pow(3).sum(), [x]);
  const weighed = slope!.mul(constant(f32, x.shape, [1, 2, 3, 4, 5, 6, 7, 8])).sum();
  expect(await valuesOf(device, grad(weighed, [x]))).toEqual([[0, -24, 0, 0, 0, 0, 0, 0]]);
});
