import { cpuBackend } from '@lanewise/backend-cpu';
import { DummyBackend } from '@lanewise/backend-dummy';
import { f32 } from '@lanewise/core';
import { matmul, tuneMatmul } from '@lanewise/kernels';
import { createDevice } from '@lanewise/runtime';
import { autotune } from '@lanewise/runtime/tuning';
import { expect, test } from 'vitest';
import { CallChecks } from '../src/call-checks.js';
import { tuningKey } from '../src/matmul/choice.js';
import { checkedShapes } from '../src/matmul/problem.js';
import { variantsFor } from '../src/matmul/variants.js';
import { product } from './cases/matmul.js';
import { dirty, expectClose, openTarget, put, seeded } from './cases/target.js';

const { device } = openTarget(await cpuBackend({ engine: 'wasm' }));

function problemOf(shapes) {
  const { problem } = checkedShapes(new CallChecks('test', device, {}, []), shapes);
  return { key: tuningKey(f32, problem), ...variantsFor(device.info, f32, problem) };
}

async function kernelsOf(shapes) {
  const [a, b] = [shapes.aShape, shapes.bShape].map(([rows, columns]) => seeded(rows).values(rows * columns));
  const expected = product(a, b, shapes);
  const out = dirty(device, expected.length);
  const { kernels } = await device.profile(() => matmul(device, put(device, a), put(device, b), out, shapes));
  await expectClose(out, expected, 1e-5);
  return kernels.map(({ name }) => name);
}

test('tuning picks one of the variants, and the product stays right', async () => {
  const shapes = { aShape: [20, 9], bShape: [9, 7] };
  expect(Object.keys(problemOf(shapes).byName)).toContain(await tuneMatmul(device, shapes));
  await kernelsOf(shapes);
});

test('matmul runs the variant that won', async () => {
  const shapes = { aShape: [3, 9], bShape: [9, 8] };
  expect(await kernelsOf(shapes)).toEqual(['matmul-panels']);
  const { key, preferred } = problemOf(shapes);
  await autotune(device, { key, preferred, candidates: { [preferred]: () => expect.fail(), streamed() {} } });
  expect(await kernelsOf(shapes)).toEqual(['matmul-stream']);
});

test('nothing runs for an empty product, with tuning off, or in a dry run', async () => {
  const shapes = { aShape: [30, 9], bShape: [9, 8] };
  const { spans } = await device.profile(async () => {
    expect(await tuneMatmul(device, { ...shapes, aShape: [0, 9] })).toBeUndefined();
    expect(await tuneMatmul(device, shapes, { enabled: false })).toBe(problemOf(shapes).preferred);
  });
  expect(spans).toEqual([]);

  const dry = createDevice(new DummyBackend({ info: device.info }));
  expect(await tuneMatmul(dry, shapes)).toBe(problemOf(shapes).preferred);
  expect(dry.memoryUsage().peakBytesInUse).toBe(0);
});
