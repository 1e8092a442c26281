import { f32, i32, u8 } from '@lanewise/core';
import type { Device } from '@lanewise/runtime';
import { describe, expect, test } from 'vitest';
import { openMock, seeded, turn } from './mock-backend.js';

const MiB = 2 ** 20;
const PAUSES = {
  'never yields': () => undefined,
  'awaits microtasks': () => Promise.resolve(),
  'awaits turns': turn,
};

describe.each(Object.entries(PAUSES))('in a loop that %s', (_, pause) => {
  async function loop(passes: number, body: (pass: number) => void) {
    for (let pass = 0; pass < passes; pass++) {
      body(pass);
      const waiting = pause();
      if (waiting) await waiting;
    }
  }

  test('dropped views of disposed buffers take no memory', async () => {
    const { device } = openMock({ pace: 'now' });
    await loop(100, () => {
      using buffer = device.alloc(f32, 2 * MiB, { zeroed: false });
      device.fill(buffer.view(i32).subarray(0, 1), 1);
    });
    // Another collection can come first, and make a view too old to be found at once.
    expect(device.memoryUsage().peakBytesReserved).toBeLessThanOrEqual(3 * 8 * MiB);
  });

  test.each([1000, MiB])('dropped buffers of %i bytes make room under a limit', async (bytes) => {
    const { device } = openMock({ pace: 'now' }, { memoryLimit: 1100 * bytes });
    const kept = device.upload([7], i32).subarray(0);
    await loop(5000, () => device.alloc(u8, bytes, { zeroed: false }));
    expect([...(await kept.read())]).toEqual([7]);
  });
});

test('a buffer that was dropped long after it was made makes room', async () => {
  const { device } = openMock({}, { memoryLimit: 8 * MiB });
  const held = [device.alloc(u8, 6 * MiB)];
  for (let i = 0; i < 3; i++) expect(() => device.alloc(u8, 6 * MiB)).toThrow('Out of memory');
  await turn();
  held.length = 0;
  expect(device.alloc(u8, 6 * MiB).length).toBe(6 * MiB);
});

test('views that are kept hold their values while others are reclaimed', async () => {
  const random = seeded(5);
  const { device } = openMock({ pace: 'now' }, { memoryLimit: 40 * 4096 });
  const viewOfNew = (on: Device, value: number) => {
    using buffer = on.alloc(i32, 1024);
    on.fill(buffer, value);
    return { value, view: buffer.subarray(1000) };
  };
  const kept = Array.from({ length: 30 }, (_, i) => viewOfNew(device, i));
  for (let value = 30; value < 400; value++) {
    const made = viewOfNew(device, value);
    if (random(2)) kept[random(kept.length)] = made;
    if (random(20) === 0) await turn();
  }
  for (const { value, view } of kept) expect([...(await view.read())]).toEqual(Array(24).fill(value));
});
