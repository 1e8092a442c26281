import { f32, i32, u8 } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { describe, expect, test } from 'vitest';
import { failureOf, openMock, seeded } from './mock-backend.js';

const MiB = 2 ** 20;

describe.each(['sliced', 'whole'] as const)('%s pools', (pooling) => {
  test('memory is accounted for, and lives until its last handle is gone', async () => {
    const { device, backend } = openMock({ pooling });
    const buffer = device.upload([1, 2, 3], i32);
    const view = buffer.subarray(1);
    expect(device.memoryUsage()).toMatchObject({ bytesInUse: 12, bytesPadding: 244, allocations: 1 });
    buffer.dispose();
    buffer.dispose();
    {
      using scratch = device.alloc(i32, 3);
      device.fill(scratch, 9);
    }
    await device.trimMemory();
    expect([...(await view.read())]).toEqual([2, 3]);
    view.dispose();
    expect(device.memoryUsage()).toMatchObject({
      bytesInUse: 0,
      bytesPadding: 0,
      allocations: 0,
      peakBytesInUse: 24,
    });
    await device.trimMemory();
    expect([device.memoryUsage().bytesReserved, backend.blocks.size]).toEqual([0, 0]);
  });

  test('reserved bytes level off over mixed sizes', () => {
    const random = seeded(2);
    const { device } = openMock({ pooling });
    const live: DeviceBuffer[] = [];
    const peaks = [0, 1].map(() => {
      for (let i = 0; i < 10_000; i++) {
        live.push(device.alloc(u8, random(2 ** (1 + random(26)))));
        if (live.length > 20) live.splice(random(live.length), 1)[0]!.dispose();
      }
      return device.memoryUsage();
    });
    expect(peaks[1]!.peakBytesReserved).toBeLessThan(1.3 * peaks[0]!.peakBytesReserved);
    expect(peaks[1]!.peakBytesReserved).toBeLessThan(3 * peaks[1]!.peakBytesInUse);
  });

  test('a large buffer reserves its own size', () => {
    const { device } = openMock({ pooling });
    device.alloc(u8, 600 * MiB);
    expect(device.memoryUsage().bytesReserved).toBe(600 * MiB);
  });

  test('a loop that never waits reuses memory that queued work still uses', async () => {
    const { device, backend } = openMock({ pooling, pace: 'manual' }, { memoryLimit: 4096 });
    const streams = [device, device.createStream()];
    const reads = Array.from({ length: 50 }, (_, i) => {
      using buffer = device.alloc(i32, 1000);
      streams[i % 2]!.fill(buffer, i);
      return buffer.read();
    });
    await backend.drain();
    expect((await Promise.all(reads)).map((values) => values[999])).toEqual([...reads.keys()]);
  });

  test('a stalled reader keeps its data, and does not hold up the next owner on another stream', async () => {
    const { device, backend } = openMock({ pooling, pace: 'manual' });
    const [stalled, other] = [device.createStream(), device.createStream()];
    const old = stalled.upload([1, 2], i32);
    const reading = stalled.read(old);
    stalled.flush();
    old.dispose();
    const fresh = device.alloc(i32, 2);
    other.fill(fresh, 9);
    const filled = fresh.read();
    await backend.drain([1]);
    expect([...(await filled)]).toEqual([9, 9]);
    await backend.drain();
    expect([...(await reading)]).toEqual([1, 2]);
  });

  test('out of memory trims, retries, then throws with the figures, and the device goes on', async () => {
    const { device } = openMock({ pooling }, { memoryLimit: 64 * MiB });
    const small = device.upload([5], i32);
    for (const size of [20, 40, 60]) device.alloc(u8, size * MiB).dispose();
    const kept = device.alloc(u8, 40 * MiB);
    const error = await failureOf(() => device.alloc(u8, 30 * MiB));
    expect(error.code).toBe('out-of-memory');
    expect(error.message).toMatch(
      /asked for 31457280 bytes \(30.0 MiB\), with 41943044 bytes .* limit of 67108864/,
    );
    kept.dispose();
    device.alloc(u8, 30 * MiB);
    expect(device.memoryUsage().peakBytesReserved).toBeLessThanOrEqual(64 * MiB);
    expect([...(await small.read())]).toEqual([5]);
  });

  test('all of a limit can be used', () => {
    for (const size of [256, 4096, 65536, MiB]) {
      const { device } = openMock({ pooling }, { memoryLimit: MiB });
      const held = Array.from({ length: MiB / size }, () => device.alloc(u8, size));
      expect(() => device.alloc(u8, 1)).toThrow('Out of memory');
      for (const buffer of held) buffer.dispose();
    }
  });
});

test('a backend with no room is asked again after a trim', () => {
  const { device, backend } = openMock();
  const allocate = backend.allocate.bind(backend);
  backend.allocate = (size) => (backend.blocks.size > 0 ? (undefined as never) : allocate(size));
  device.alloc(f32, 10).dispose();
  using large = device.alloc(u8, 100 * MiB);
  expect(large.length).toBe(100 * MiB);
  expect(() => device.alloc(f32, 10)).toThrow('Out of memory');
});

test('free neighbours join up again', () => {
  const random = seeded(3);
  const { device, backend } = openMock();
  const buffers = Array.from({ length: 2048 }, () => device.alloc(u8, 1024));
  while (buffers.length > 0) buffers.splice(random(buffers.length), 1)[0]!.dispose();
  device.alloc(u8, 2 * MiB - 1024);
  expect(backend.blocks.size).toBe(1);
});

test('a persistent buffer pins no shared page', async () => {
  const { device } = openMock();
  const scratch = device.alloc(f32, 100);
  device.alloc(f32, 100, { persistent: true });
  scratch.dispose();
  await device.trimMemory();
  expect(device.memoryUsage().bytesReserved).toBe(512);
});
