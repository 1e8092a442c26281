import { i32, u8 } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import { add } from './kernels.js';
import { failureOf, openMock, seeded } from './mock-backend.js';

const LIMIT = 2 ** 16;

test.each(['sliced', 'whole'] as const)(
  'in %s pools, disposed memory that queued work still uses serves buffers of other sizes',
  async (pooling) => {
    for (let seed = 0; seed < 10; seed++) {
      const random = seeded(seed);
      const { device, backend } = openMock({ pooling, pace: 'manual', direct: true }, { memoryLimit: LIMIT });
      const allocate = backend.allocate.bind(backend);
      backend.allocate = (size) => {
        expect([...backend.blocks].reduce((sum, block) => sum + block.size, size)).toBeLessThanOrEqual(LIMIT);
        return allocate(size);
      };
      const streams = [device, ...Array.from({ length: random(3) }, () => device.createStream())];
      const stream = () => streams[random(streams.length)]!;
      const live: [DeviceBuffer, number][] = [];
      const reads: Promise<boolean>[] = [];
      for (let step = 1; step < 60; step++) {
        const length = 1 + random(random(4) ? 24_000 : 200);
        const value = random(3) ? step : 0;
        const uploads = random(2) === 0;
        const buffer = uploads
          ? stream().upload(new Uint8Array(length).fill(value))
          : device.alloc(u8, length);
        if (!uploads && value) stream().fill(buffer, value);
        if (live.push([buffer, value]) < 2) continue;
        const [old, expected] = live.splice(random(2), 1)[0]!;
        reads.push(
          stream()
            .read(old)
            .then((data) => data.every((found) => found === expected)),
        );
        old.dispose();
        if (random(8) === 0) await backend.drain([random(2)]);
      }
      await Promise.all([device.dispose(), backend.drain()]);
      expect(await Promise.all(reads), `seed ${seed}`).not.toContain(false);
      expect(backend.breaches).toEqual([]);
    }
  },
);

test('a buffer whose room never comes fails all of its work, and the device goes on', async () => {
  const { device, backend } = openMock({ pace: 'manual', direct: true }, { memoryLimit: LIMIT });
  const old = device.alloc(u8, 40_000);
  device.fill(old, 1);
  old.dispose();
  const waiting = device.alloc(u8, 50_000);
  device.fill(waiting, 2);
  const allocate = backend.allocate.bind(backend);
  backend.allocate = () => undefined as never;
  await backend.drain();
  device.write(waiting, new Uint8Array(50_000));
  expect((await failureOf(() => waiting.read())).code).toBe('out-of-memory');
  expect((await failureOf(() => device.sync())).code).toBe('out-of-memory');
  waiting.dispose();
  backend.allocate = allocate;
  const reading = device.alloc(u8, LIMIT).read();
  await backend.drain();
  expect((await reading).some(Boolean)).toBe(false);
  expect(backend.breaches).toEqual([]);
});

test("a wrapped resource keeps its data and its order, and is given back after its last buffer's work", async () => {
  const { device, backend } = openMock({ pace: 'manual' }, { memoryLimit: 256 });
  expect((await failureOf(() => device.wrap({}, i32))).code).toBe('unsupported');
  const resource = Object.assign(backend.allocate(512), { data: new Uint8Array(512).fill(1) });
  Object.assign(backend, { wrap: (memory: unknown) => ({ memory, offset: 0, bytes: 10 }) });
  const first = device.wrap(resource, i32);
  const before = first.read();
  device.createStream().fill(first, 2);
  first.dispose();
  const [a, b] = [device.wrap(resource, i32), device.wrap(resource, i32)];
  device.launch(add, { k: 0, a, b: a, out: b }, { threads: [2] });
  const after = a.read();
  await backend.drain();
  expect([[...(await before)], [...(await after)]]).toEqual([
    [0x01010101, 0x01010101],
    [8, 8],
  ]);
  expect(backend.compiled[0]!.ir.arrays).toMatchObject([{ memory: 0 }, { memory: 0 }, { memory: 0 }]);
  expect(device.memoryUsage()).toMatchObject({ bytesInUse: 0, bytesReserved: 0 });
  device.fill(a, 3);
  a.dispose();
  b.dispose();
  expect(backend.blocks.has(resource)).toBe(true);
  await backend.drain();
  expect(backend.blocks.has(resource)).toBe(false);
  await device.dispose();
  expect(backend.breaches).toEqual([]);
});
