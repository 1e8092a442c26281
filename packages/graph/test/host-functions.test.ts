import { f32 } from '@lanewise/core';
import { cpuBackend } from '@lanewise/backend-cpu';
import { compile, constant, createRegistry, evaluate, variable } from '@lanewise/graph';
import { createDevice, type Device, type DeviceBuffer, type DeviceOptions } from '@lanewise/runtime';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';

type Host = (x: Float32Array) => ArrayLike<number> | Promise<ArrayLike<number>>;

const open = async (options?: DeviceOptions) => createDevice(await cpuBackend({ engine: 'check' }), options);

/** `host(2x) * 2 + 1`, with temporaries on both sides of the host function. */
function around(host: Host, x = constant(f32, [1], [1])) {
  const call = createRegistry().define({
    name: 'lookUp',
    host: async ({ inputs: [input] }) => Float32Array.from(await host(input as Float32Array)),
  });
  return call([x.mul(2)])
    .mul(2)
    .add(1);
}

async function valueOf(device: Device, host: Host) {
  const [y] = await evaluate(device, [around(host)], [], { fuse: false });
  return (await y!.read())[0];
}

/** Each gives 5. */
const USES: Record<string, (device: Device, table: DeviceBuffer<'f32'>) => Promise<ArrayLike<number>>> = {
  'reads an idle buffer': (_, table) => table.read(),
  'peeks at one': (_, table) => table.peek((data) => data.slice()),
  'reads on the stream that waits for it': (device, table) => device.read(table),
  'works in new buffers, and syncs': async (device, table) => {
    const copies = Array.from({ length: 10 }, () => device.alloc(f32, 1));
    for (const copy of copies) device.copy(table, copy);
    await device.sync();
    return copies[9]!.read();
  },
  'evaluates a graph with a host function of its own': async (device) => [(await valueOf(device, (x) => x))!],
};

describe.each([0, 2])('after %i turns of the event loop, a host function', (turns) => {
  test.each(Object.entries(USES))('%s', async (_, use) => {
    await using device = await open();
    const table = device.upload([5], f32);
    const host = async () => {
      for (let turn = 0; turn < turns; turn++) await setImmediate();
      return use(device, table);
    };
    expect(await Promise.all([valueOf(device, host), valueOf(device, host)])).toEqual([11, 11]);
  });
});

test('a host function that waits for its own result fails, and says why', async () => {
  await using device = await open();
  const out = device.alloc(f32, 1);
  const plan = await compile(device, [around(() => out.read())]);
  plan.enqueue(device, [], [out]);
  await expect(out.read()).rejects.toMatchObject({
    code: 'invalid-state',
    message: expect.stringContaining(
      'The host function of lookUp() used a buffer that later work has claimed',
    ),
  });
});

test('others still wait for a host function that is running', async () => {
  await using device = await open();
  const out = device.alloc(f32, 1);
  let finish: ((values: number[]) => void) | undefined;
  const plan = await compile(device, [around(() => new Promise((resolve) => (finish = resolve)))]);
  plan.enqueue(device, [], [out]);
  while (!finish) await setImmediate();
  const readings = Promise.all([out.read(), device.read(out)]);
  finish([3]);
  expect((await readings).join()).toBe('7,7');
});

test('disposeTimeout ends the wait for a host function that never ends', async () => {
  const device = await open({ disposeTimeout: 50 });
  const evaluation = evaluate(device, [around(() => new Promise(() => {}))]);
  await setImmediate();
  const [result] = await Promise.allSettled([evaluation, device.dispose()]);
  expect(result).toMatchObject({ reason: { code: 'disposed' } });
});

test('of two requests on one device, only the one that fails hears of it', async () => {
  await using device = await open();
  const x = variable(f32, [1], [1]);
  const [bad, good] = [around(() => Promise.reject(new Error('no table')), x), around((value) => value, x)];
  const results = await Promise.allSettled([bad, good, bad].map((y) => evaluate(device, [y])));
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled', 'rejected']);
  await device.sync();
});
