import { DummyBackend } from '@lanewise/backend-dummy';
import { f32, f64, input, kernel, output, u32, u8 } from '@lanewise/core';
import { createDevice } from '@lanewise/runtime';
import { expect, test } from 'vitest';

const GiB = 2 ** 30;
const double = kernel(
  { name: 'double', args: { x: input(f32), y: output(f32) }, workgroup: [512] },
  ({ x, y }, { globalId }) => {
    y[globalId.x] = 2 * x[globalId.x]!;
  },
);

test('it holds 1 TiB to the byte, and goes on after running out', async () => {
  const device = createDevice(new DummyBackend());
  const buffers = [500, 500, 24].map((size) => device.alloc(u8, size * GiB));
  expect(device.memoryUsage()).toMatchObject({ bytesInUse: 2 ** 40, bytesReserved: 2 ** 40 });
  expect(() => device.alloc(u8, 1)).toThrow(expect.objectContaining({ code: 'out-of-memory' }));
  device.fill(buffers[0]!, 1);
  buffers[0]!.dispose();
  device.alloc(u8, 300 * GiB);
  device.alloc(u8, 200 * GiB);
  await device.dispose();
});

test('reads give zeros', async () => {
  const device = createDevice(new DummyBackend());
  const staging = device.createStaging(f32, 2);
  staging.data.fill(1);
  const buffer = device.upload(new Float32Array([1, 2]));
  expect([...(await buffer.read(new Float32Array([3, 4])))]).toEqual([0, 0]);
  expect([...(await device.read(buffer, { into: staging }))]).toEqual([0, 0]);
});

test('a dry run reports peak memory, launches and bytes moved', async () => {
  const backend = new DummyBackend();
  const device = createDevice(backend);
  let x = device.alloc(f32, GiB);
  device.fill(x, 1);
  for (let layer = 0; layer < 1000; layer++) {
    const y = device.alloc(f32, GiB);
    device.launch(double, { x, y }, { threads: [GiB] });
    x.dispose();
    x = y;
  }
  device.write(x.subarray(0, 10), new Float32Array(10));
  device.copy(x.subarray(0, 5), x.subarray(5, 10));
  await x.subarray(0, 3).read();
  expect(backend.report()).toEqual({
    bytesReserved: 8 * GiB,
    peakBytes: 8 * GiB,
    compiles: 1,
    launches: 1000,
    bytesWritten: 40,
    bytesRead: 12,
    bytesCopied: 20,
    bytesFilled: 4 * GiB,
  });
  device.launch(double, { x, y: x }, { groups: device.alloc(u32, 3) });
  await device.dispose();
  expect(backend.report()).toMatchObject({ bytesReserved: 0, launches: 1001 });
});

test('it poses as another device', async () => {
  const info = {
    name: 'Small',
    limits: { memoryBytes: GiB, maxGroupThreads: 256 },
    features: { f64: false },
  };
  const device = createDevice(new DummyBackend({ info }));
  expect(device.info).toMatchObject({ ...info, subgroupSize: 32 });
  expect(() => device.alloc(u8, GiB + 1)).toThrow('Out of memory');
  expect(() => device.alloc(f64, 1)).toThrow('lacks');
  await expect(device.prepare(double)).rejects.toThrow('maxGroupThreads is 256');
  expect(new DummyBackend({ info: device.info }).info).toEqual(device.info);
  expect(() => new DummyBackend({ info: { limits: { memory: 1 } } } as never)).toThrow('no field "memory"');
  expect(() => new DummyBackend({ info: { limits: { memoryBytes: NaN } } })).toThrow(
    'limits.memoryBytes must be',
  );
});

test('it catches a caller that breaks the contract', () => {
  const backend = new DummyBackend();
  const memory = backend.allocate(256)!;
  const fill = (bytes: number) =>
    backend.submit({
      queue: 0,
      timed: false,
      commands: [{ kind: 'fill', target: { memory, offset: 0, bytes }, pattern: new Uint8Array(1) }],
    });
  expect(() => fill(257)).toThrow('outside its block');
  expect(() => backend.dispose()).toThrow('free all');
  backend.free(memory);
  expect(() => backend.free(memory)).toThrow('not allocated');
  expect(() => fill(1)).toThrow('not allocated');
});

test('a copy between two dummy devices needs no room on the host', async () => {
  const backend = new DummyBackend();
  const [from, to] = [createDevice(new DummyBackend()), createDevice(backend)];
  to.copy(from.alloc(f32, 2 ** 36), to.alloc(f32, 2 ** 36));
  await to.sync();
  expect(backend.report().bytesCopied).toBe(2 ** 38);
});
