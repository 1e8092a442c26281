import { record } from '@lanewise/command-buffer';
import { f32, i32 } from '@lanewise/core';
import type { Device } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import {
  adam,
  compile,
  concat,
  constant,
  evaluate,
  grad,
  normal,
  sgd,
  uniform,
  variable,
  type Tensor,
} from '../../src/index.js';
import { FAMILIES, type Case } from './operations.js';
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
  // Each is one graph, so that its kernels compile side by side.
  test.each(Object.entries(FAMILIES))('each %s operation agrees with float64', async (_, cases) => {
    const runs = cases.map((entry) => ({ entry, ...inputsOf(entry) }));
    const results = runs.map(({ entry, tensors }) => entry.graph(...tensors));
    const found = await valuesOf(device, results);
    runs.forEach(({ entry, arrays }, i) => {
      const { shape, data } = entry.expected(...arrays);
      expect(results[i]!.shape, entry.name).toEqual(shape);
      expectClose(found[i]!, data, 1e-5, entry.name);
    });
  });

  test('an index out of range takes NaN or the least i32', async () => {
    const indices = constant(i32, [3], [2, -3, 1]);
    const taken = [f32, i32].map((type) => constant(type, [2], [5, 6]).take(indices));
    expect(await valuesOf(device, taken)).toEqual([
      [NaN, NaN, 6],
      [-(2 ** 31), -(2 ** 31), 6],
    ]);
  });

  test('NaN and infinities pass through as in JavaScript', async () => {
    const x = variable(f32, [2, 3], [0, -Infinity, 1000, 1, NaN, 2]);
    const expected: [Tensor, number[]][] = [
      [x.max(1), [1000, NaN]],
      [x.argmin(1), [1, 1]],
      [x.relu(), [0, 0, 1000, 1, NaN, 2]],
      [x.ne(x), [0, 0, 0, 0, 1, 0]],
    ];
    expect(await valuesOf(device, [concat(expected.map(([y]) => y.cast(f32).reshape([-1])))])).toEqual([
      expected.flatMap(([, values]) => values),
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
export function testGradients(device: Device) {
  test.each(
    Object.values(FAMILIES)
      .flat()
      .filter(({ hasNoGradient }) => !hasNoGradient),
  )('the gradient of $name agrees with finite differences', async (entry) => {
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
  });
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

/** Twenty recorded steps of a least-squares fit, beside the same in float64. */
export function testTraining(device: Device) {
  const [rows, start, wanted] = [
    [1, 2, -1, 0.5, 0.25, -2],
    [0.3, -0.2],
    [1, -1, 2],
  ];
  test.each(['sgd', 'adam'])('%s trains as PyTorch defines it, in a loop on the device', async (name) => {
    const w = variable(f32, [2], start);
    const loss = constant(f32, [3, 2], rows)
      .matmul(w)
      .sub(constant(f32, [3], wanted))
      .square()
      .sum();
    const options = { learningRate: 0.02, weightDecay: 0.1 };
    const updates = name === 'sgd' ? sgd(loss, [w], { ...options, momentum: 0.5 }) : adam(loss, [w], options);
    using plan = await compile(device, [...updates.values()]);
    const state = new Map(Array.from(updates.keys(), (key) => [key, device.upload(key.data!)]));
    using counter = device.alloc(i32, 1);
    using commands = record(device, (c) =>
      c.for(20, counter, (c) => plan.enqueue(c, state, [...state.values()])),
    );
    commands.submit();

    const [model, first, second] = [[...start], [0, 0], [0, 0]];
    for (let step = 1; step <= 20; step++) {
      const errors = wanted.map((y, i) => rows[2 * i]! * model[0]! + rows[2 * i + 1]! * model[1]! - y);
      for (const j of [0, 1]) {
        const slope = sum(errors.map((error, i) => 2 * error * rows[2 * i + j]!)) + 0.1 * model[j]!;
        first[j] = name === 'sgd' ? 0.5 * first[j]! + slope : 0.9 * first[j]! + 0.1 * slope;
        second[j] = 0.999 * second[j]! + 0.001 * slope ** 2;
        const scale =
          name === 'sgd' ? 1 : (1 - 0.9 ** step) * (Math.sqrt(second[j] / (1 - 0.999 ** step)) + 1e-8);
        model[j]! -= (0.02 * first[j]) / scale;
      }
    }
    expectClose([...(await state.get(w)!.read())], model, 1e-5);
    for (const buffer of state.values()) buffer.dispose();
  });
}
