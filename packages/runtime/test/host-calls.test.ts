import { i32, LanewiseError } from '@lanewise/core';
import type { Device, DeviceBuffer, Stream } from '@lanewise/runtime';
import { enqueueHostCall, type StreamHandle } from '@lanewise/runtime/internal';
import { describe, expect, test } from 'vitest';
import { bump } from './kernels.js';
import { failureOf, openMock, turn } from './mock-backend.js';

/** Gives the buffer that will hold the function's result. */
function callHost(stream: Stream, compute: () => Promise<Int32Array>) {
  const out = stream.alloc(i32, 1);
  enqueueHostCall(stream as StreamHandle, 'The function', [], out, compute);
  return out;
}

/** Each gives 5. */
const USES: Record<string, (device: Device, table: DeviceBuffer<'i32'>) => Promise<Int32Array>> = {
  reads: (_, table) => table.read(),
  'launches in new memory': (device) => {
    const out = device.upload([1], i32);
    device.launch(bump, { k: 3, out }, { threads: [1] });
    return device.read(out);
  },
  'trims memory': (device, table) => device.trimMemory().then(() => table.read()),
};

describe.each(Object.entries(USES))('a host function that %s', (_, use) => {
  function start() {
    const { device } = openMock();
    const table = device.upload([5], i32);
    const out = callHost(device, () => turn().then(() => use(device, table)));
    return { device, table, reading: out.read() };
  }

  test('gives its result', async () => {
    expect([...(await start().reading)]).toEqual([5]);
  });

  test('still has its device while dispose waits, and nobody else has', async () => {
    const { device, table, reading } = start();
    const disposal = device.dispose();
    expect((await failureOf(() => table.read())).code).toBe('disposed');
    await disposal;
    expect([...(await reading)]).toEqual([5]);
  });
});

test('dispose waits for work that a host function leaves behind', async () => {
  const { device } = openMock();
  let last: Promise<unknown> = Promise.resolve();
  callHost(device, async () => {
    const out = device.alloc(i32, 1);
    for (let i = 0; i < 20; i++) device.launch(bump, { k: 1, out }, { threads: [1] });
    last = out.read().then(String);
    return Int32Array.of(0);
  });
  await device.dispose();
  expect(await Promise.race([last, turn()])).toBe(String(2 ** 20 - 1));
});

test('a failure that is handled while a host function runs does not fail the next request', async () => {
  const { device } = openMock({
    fail: ({ kind }) => (kind === 'launch' ? new LanewiseError('data-race', 'x') : undefined),
  });
  const [stream, out, copy] = [device.createStream(), device.alloc(i32, 1), device.alloc(i32, 1)];
  const finish = await new Promise<(result: Int32Array) => void>((started) => {
    callHost(device.createStream(), () => new Promise(started));
  });
  device.launch(bump, { k: 1, out }, { threads: [1] });
  stream.copy(out, copy);
  expect((await failureOf(() => copy.read())).message).toBe('x');
  stream.fill(copy, 1);
  await stream.sync();
  finish(Int32Array.of(0));
  await device.dispose();
});
