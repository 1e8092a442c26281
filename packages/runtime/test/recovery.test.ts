import { i32, kernel, LanewiseError, output, u32, u8 } from '@lanewise/core';
import { expect, test } from 'vitest';
import { bump } from './kernels.js';
import { failureOf, openMock } from './mock-backend.js';

const table = kernel(
  { name: 'table', args: { w: i32, h: i32, out: output(i32) }, workgroup: [4, 4] },
  ({ w, h, out }, { globalId: { x, y } }) => {
    if (x >= w || y >= h) return;
    out[y * w + x] = x;
    out[y * w + x]! += y;
  },
);

async function poisoned(length: number) {
  const { device, backend } = openMock({
    fail: (command) =>
      'program' in command && command.program.ir.name === 'bump'
        ? new LanewiseError('data-race', 'x')
        : undefined,
  });
  const out = device.alloc(i32, length);
  device.launch(bump, { k: 1, out }, { threads: [1] });
  await failureOf(() => device.sync());
  return { device, backend, out };
}

test('a guarded launch cleans a poisoned output when it replaces all of it, and only then', async () => {
  const { device, out } = await poisoned(6);
  device.launch(table, { w: 3, h: 1, out }, { groups: [1, 1] });
  expect((await failureOf(() => out.read())).code).toBe('data-race');
  device.launch(table, { w: 3, h: 2, out }, { groups: [1, 1] });
  expect([...(await out.read())]).toEqual([0, 1, 2, 1, 2, 3]);
});

test('a transposed write cleans a poisoned buffer', async () => {
  const { device, out } = await poisoned(6);
  device.write(out, [1, 2, 3, 4, 5, 6], { shape: [3, 2], strides: [1, 3] });
  expect([...(await out.read())]).toEqual([1, 3, 5, 2, 4, 6]);
});

test.each([
  [200, ['launch']],
  [199, ['fill', 'launch']],
])('a large new output, of whose 200 rows %i are stored, takes %j', async (h, kinds) => {
  const { device, backend } = openMock({ pace: 'manual' });
  device.launch(table, { w: 200, h, out: device.alloc(i32, 40_000) }, { threads: [200, 200] });
  device.flush();
  expect(backend.kinds).toEqual(kinds);
});

test('a refused launch poisons what depends on it, while the rest of its batch stands', async () => {
  const { device, backend } = openMock({ pace: 'now' });
  const [out, copy, other] = [device.upload([1], i32), device.upload([2], i32), device.upload([3], i32)];
  const groups = device.upload([0, 0, 0], u32);
  await device.sync();
  const submit = backend.submit.bind(backend);
  const error = new LanewiseError('limit-exceeded', 'too many');
  backend.submit = (batch) => {
    void submit(batch);
    return batch.commands[0]!.kind === 'launch-indirect' ? { refusals: [{ index: 0, error }] } : {};
  };
  device.launch(bump, { k: 1, out }, { groups });
  device.copy(out, copy);
  device.fill(other, 4);
  const reads = await Promise.allSettled([copy.read(), other.read(), device.sync()]);
  expect(reads).toMatchObject([{ reason: error }, { value: Int32Array.of(4) }, { reason: error }]);
});

test('a loop that never yields drains through a backend that can be asked', async () => {
  const { device, backend } = openMock({ pace: 'manual' }, { maxBatch: 4, maxQueued: 16 });
  Object.assign(backend, { hasSucceeded: () => (backend.finishBatch(0), true) });
  const out = device.alloc(i32, 1);
  for (let i = 1; i <= 100; i++) device.launch(table, { w: 1, h: 1, out }, { threads: [1] });
  device.fill(out, 7);
  expect([...(await out.read())]).toEqual([7]);
  expect(backend.kinds.filter((kind) => kind === 'launch')).toHaveLength(100);
  expect(backend.breaches).toEqual([]);
});

test('gigabytes that wait to be written hold back other writes, and no launch', () => {
  const { device } = openMock({ pace: 'manual' });
  for (let i = 0; i < 2; i++) device.write(device.alloc(u8, 2 ** 31), device.createStaging(u8, 2 ** 31));
  const out = device.alloc(i32, 1);
  device.launch(bump, { k: 1, out }, { threads: [1] });
  expect(() => device.write(out, [1])).toThrow('wait to be written');
});
