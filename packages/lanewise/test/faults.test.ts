/** What goes wrong around the CPU's engines ends in a right result or a clear error. */
import type { Worker } from 'node:worker_threads';
import { i32, kernel, openDevice, output, record, type Device, type DeviceBuffer } from 'lanewise';
import { describe, expect, onTestFinished, test } from 'vitest';

const ENDLESS = -1;
const THREADS = { threads: [256] };

const churn = kernel(
  { name: 'churn', args: { rounds: i32, data: output(i32) } },
  ({ rounds, data }, { globalId }) => {
    for (let round = 0; round !== rounds; round = (round + 1) & 0xfffffff) {
      data[globalId.x] = (data[globalId.x]! * 3 + 1) & 0xffff;
    }
  },
);

function churned(rounds: number) {
  let value = 0;
  for (let round = 0; round < rounds; round++) value = (value * 3 + 1) & 0xffff;
  return new Int32Array(256).fill(value);
}

function churning(device: Device, rounds: number) {
  const data = device.alloc(i32, 256);
  device.launch(churn, { rounds, data }, THREADS);
  return data.read();
}

const failure = (code: string, text: string) =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

describe.each(['native', 'wasm', 'check'] as const)('on %s', (engine) => {
  test.each<[string, (device: Device, data: DeviceBuffer<'i32'>) => void]>([
    ['kernel', (device, data) => device.launch(churn, { rounds: ENDLESS, data }, THREADS)],
    [
      'kernel in a command buffer',
      (device, data) => record(device, (c) => c.launch(churn, { rounds: ENDLESS, data }, THREADS)).submit(),
    ],
    [
      'while',
      (device, data) =>
        record(device, (c) =>
          c.while(device.upload([1], i32), (c) => c.launch(churn, { rounds: 1, data }, THREADS)),
        ).submit(),
    ],
    [
      'while with an empty body',
      (device) => record(device, (c) => c.while(device.upload([1], i32), () => {})).submit(),
    ],
  ])('dispose stops an endless %s, and fails all that waits for it', async (_, start) => {
    const device = await openDevice({ engine, disposeTimeout: 100 });
    const data = device.alloc(i32, 256);
    expect(await churning(device, 3)).toEqual(churned(3));
    start(device, data);
    device.fill(data, 1);
    const waits = [data.read(), data.peek(() => 0), device.createStream().read(data), device.sync()];
    await device.dispose();
    for (const wait of waits) await expect(wait).rejects.toEqual(failure('disposed', 'disposeTimeout'));
    expect([device.memoryUsage().bytesReserved, device.liveGraphs]).toEqual([0, 0]);
  });

  test('twelve devices work at once, and stopping one spares the others', async () => {
    const stuck = await openDevice({ engine, threads: 1, disposeTimeout: 100 });
    const devices = await Promise.all(Array.from({ length: 11 }, () => openDevice({ engine, threads: 1 })));
    const endless = churning(stuck, ENDLESS);
    const before = devices.map(churning);
    await stuck.dispose();
    const after = devices.map(churning);
    await expect(endless).rejects.toEqual(failure('disposed', 'stopped'));
    const expected = devices.map((_, rounds) => churned(rounds));
    expect(await Promise.all([...before, ...after])).toEqual([...expected, ...expected]);
    await Promise.all(devices.map((device) => device.dispose()));
  });
});

test.each(['idle', 'busy'])(
  'a worker of wasm that dies while %s loses its device, and no other',
  async (state) => {
    const workers: Worker[] = [];
    const keep = (worker: Worker) => void workers.push(worker);
    process.on('worker', keep);
    onTestFinished(() => void process.off('worker', keep));
    await using device = await openDevice({ engine: 'wasm', threads: 2 });
    await using other = await openDevice({ engine: 'wasm', threads: 1 });
    await churning(device, 1);
    const running = state === 'busy' ? churning(device, ENDLESS) : undefined;
    await workers[1]!.terminate();
    await expect(running ?? churning(device, 1)).rejects.toEqual(failure('device-lost', 'worker'));
    expect(() => device.alloc(i32, 1)).toThrow(failure('device-lost', 'Open a new device'));
    expect(await churning(other, 3)).toEqual(churned(3));
  },
);
