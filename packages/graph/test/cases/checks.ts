import { f32, i32 } from '@lanewise/core';
import type { Device } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import { concat, constant, evaluate, grad, normal, uniform, variable, type Tensor } from '../../src/index.js';
import { CASES, ELEMENTWISE, type Case } from './operations.js';
import { randomGraph } from './random-graph.js';
import { sizeOf, sum, type Array64 } from './reference.js';
import { seeded } from './seeded.js';

export async function valuesOf(device: Device, tensors: Tensor[], fuse = true) {
  const buffers = await evaluate(device, tensors, [], { fuse });
  const arrays = await Promise.all(buffers.map((buffer) => buffer.read()));
  for (const buffer of buffers) buffer.dispose();
  return arrays.map((array) => [...array]);
}

export function expectClose(
  found: readonly number[],
  expected: readonly number[],
  tolerance: number,
  label = '',
) {
  expect(found.length, label).toBe(expected.length);
  const wrong = found.findIndex(
    (value, i) => !(Math.abs(value - expected[i]!) <= tolerance * Math.max(1, Math.abs(expected[i]!))),
  );
  if (wrong >= 0) expect.fail(`${label}: element ${wrong} is ${found[wrong]}, not ${expected[wrong]}`);
}

function inputsOf({ shapes, values = [-2, 2] }: Case) {
  const random = seeded(7);
  const arrays = shapes.map((shape): Array64 => {
    const data =
      values === 'i32'
        ? random.floats(sizeOf(shape), -50, 50).map((v) => Math.round(v) + 0)
        : random.floats(sizeOf(shape), ...values);
    return { shape, data };
  });
  return {
    arrays,
    tensors: arrays.map(({ shape, data }) => variable(values === 'i32' ? i32 : f32, shape, data)),
  };
}

export function testValues(device: Device) {
  test.each(CASES.filter((entry) => !ELEMENTWISE.includes(entry)))(
    '$name agrees with float64',
    async (entry) => {
      const { arrays, tensors } = inputsOf(entry);
      const [result, expected] = [entry.graph(...tensors), entry.expected(...arrays)];
      expect(result.shape).toEqual(expected.shape);
      expectClose((await valuesOf(device, [result]))[0]!, expected.data, 1e-5);
    },
  );

  // One graph, so that its kernels compile side by side.
  test('each elementwise operation agrees with float64', async () => {
    const runs = ELEMENTWISE.map((entry) => ({ entry, ...inputsOf(entry) }));
    const found = await valuesOf(
      device,
      runs.map(({ entry, tensors }) => entry.graph(...tensors)),
    );
    runs.forEach(({ entry, arrays }, i) =>
      expectClose(found[i]!, entry.expected(...arrays).data, 2e-6, entry.name),
    );
  });

  test('an index out of range takes NaN or the least i32', async () => {
    const indices = constant(i32, [3], [2, -3, 1]);
    const taken = [f32, i32].map((type) => constant(type, [2], [5, 6]).take(indices));
    expect(await valuesOf(device, taken)).toEqual([
      [NaN, NaN, 6],
      [-(2 ** 31), -(2 ** 31), 6],
    ]);
  });

  test('noise has the right mean and spread', async () => {
    const moments = [uniform([4001], { seed: 1 }), normal([4001], { seed: 2 })].flatMap((x) => [
      x.mean(),
      x.square().mean(),
    ]);
    expectClose(
      (await valuesOf(device, [concat(moments.map((moment) => moment.reshape([1])))]))[0]!,
      [1 / 2, 1 / 3, 0, 1],
      0.05,
    );
  });
}

/** The loss weighs each element at random. Its slopes come from central differences of the float64 version. */
export function testGradients(device: Device, cases = CASES) {
  test.each(cases.filter(({ hasNoGradient }) => !hasNoGradient))(
    'the gradient of $name agrees with finite differences',
    async (entry) => {
      const { arrays, tensors } = inputsOf(entry);
      const result = entry.graph(...tensors);
      const weights = seeded(3).floats(result.size);
      const found = await valuesOf(
        device,
        grad(result.mul(constant(f32, result.shape, weights)).sum(), tensors),
      );
      arrays.forEach(({ shape, data }, input) => {
        const lossAt = (i: number, step: number) =>
          sum(
            entry
              .expected(...arrays.with(input, { shape, data: data.with(i, data[i]! + step) }))
              .data.map((y, j) => y * weights[j]!),
          );
        expectClose(
          found[input]!,
          data.map((_, i) => (lossAt(i, 1e-6) - lossAt(i, -1e-6)) / 2e-6),
          1e-4,
          `input ${input}`,
        );
      });
    },
  );
}

export function testFusion(device: Device, graphs: number) {
  test('fused equals unfused on random graphs', async () => {
    for (let seed = 1; seed <= graphs; seed++) {
      const outputs = randomGraph(seed);
      const [fused, unfused] = await Promise.all([
        valuesOf(device, outputs),
        valuesOf(device, outputs, false),
      ]);
      if (!device.info.looseFloats) expect(fused, `seed ${seed}`).toEqual(unfused);
      else expectClose(fused.flat(), unfused.flat(), 1e-4, `seed ${seed}`);
    }
  });
}
