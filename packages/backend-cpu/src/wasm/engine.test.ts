import { host } from '#host';
import { i32, input, kernel, output, u8 } from '@lanewise/core';
import { createDevice } from '@lanewise/runtime';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { bundleWorker } from '../../scripts/worker-text.js';
import { cpuBackend } from '../index.js';
import { WORKER_TEXT } from './worker-text.js';

const GiB = 2 ** 30;

const pick = kernel(
  { name: 'pick', args: { at: input(i32), x: input(i32), y: output(i32) }, workgroup: [4] },
  ({ at, x, y }, { globalId, atomicAdd }) => {
    atomicAdd(y, globalId.x, x[at[globalId.x]!]! + x[globalId.x]!);
  },
);

test("the worker's text is that of its source. If not, run `npm run worker-text` in this package", () => {
  expect(WORKER_TEXT).toBe(bundleWorker());
});

afterEach(() => vi.restoreAllMocks());

describe.each([
  ['on workers that share memory', () => {}, 3, /^(?!.*own thread)/],
  [
    'on one worker',
    () => vi.spyOn(host, 'whyNoSharedMemory').mockReturnValue('No sharing.'),
    1,
    /No sharing/,
  ],
  ['with no workers', () => vi.spyOn(host, 'workerStarters', 'get').mockReturnValue([]), 1, /its own thread/],
])('%s', (_, restrict, computeUnits, note) => {
  async function open(options = {}) {
    restrict();
    return createDevice(await cpuBackend({ engine: 'wasm', threads: 3 }), options);
  }

  test('the device says what it has', async () => {
    await using device = await open();
    expect(device.info.computeUnits).toBe(computeUnits);
    expect(device.info.notes.join(' ')).toMatch(note);
  });

  test('data above 2 GiB is written, copied, computed on and read, and the memory ends in an error', async () => {
    await using device = await open();
    using _belowTheData = device.alloc(u8, 2.25 * GiB);
    const upload = (values: number[]) => {
      const buffer = device.alloc(i32, values.length, { persistent: true });
      device.write(buffer, values);
      return buffer;
    };
    const [at, x, y] = [upload([4, 3, -1, 5, 0]), upload([10, 20, 30, 40, 50]), upload([1, 1, 1, 1, 1])];
    device.launch(pick, { at, x, y }, { threads: [5] });
    device.copy(y, at);
    expect(() => device.alloc(u8, 2 * GiB)).toThrow(expect.objectContaining({ code: 'out-of-memory' }));
    expect([...(await at.read())]).toEqual([61, 61, 31, 41, 61]);
  });

  test('an unchecked launch that leaves the memory fails, and the device goes on', async () => {
    await using device = await open();
    const [at, x, y] = [device.upload([2 ** 29], i32), device.upload([5], i32), device.alloc(i32, 1)];
    device.launch(pick, { at, x, y }, { threads: [1], mode: 'unchecked' });
    await expect(device.sync()).rejects.toMatchObject({ code: 'out-of-bounds' });
    device.fill(y, 1);
    device.launch(pick, { at, x, y }, { threads: [1] });
    expect([...(await y.read())]).toEqual([6]);
  });

  test('the batch behind a launch that fails runs once', async () => {
    await using device = await open({ maxBatch: 2 });
    const power = kernel({ name: 'power', args: { k: i32, x: output(i32) } }, ({ k, x }) => {
      x[0] = x[0]! ** k % 7;
    });
    const [at, x, y] = [device.upload([0], i32), device.upload([5], i32), device.upload([0], i32)];
    const lost = device.upload([3], i32);
    await Promise.all([device.prepare(power), device.prepare(pick), device.sync()]);
    device.launch(power, { k: 40, x: lost }, { threads: [1] });
    for (let step = 0; step < 5; step++) device.launch(pick, { at, x, y }, { threads: [1] });
    await expect(lost.read()).rejects.toMatchObject({ code: 'integer-overflow' });
    expect([...(await y.read())]).toEqual([50]);
  });
});
