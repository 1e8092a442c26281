import { f32, u32 } from '@lanewise/core';
import { randomBits, randomNormal, randomUniform } from '@lanewise/kernels';
import { expect, test } from 'vitest';
import { dirty, expectClose, put, type Target } from './target.js';

/** Threefry-2x32-20, round by round. */
function threefry(key: number[], counter: number[]) {
  const schedule = [...key, 0x1bd11bda ^ key[0] ^ key[1]];
  const x = Uint32Array.of(counter[0] + key[0], counter[1] + key[1]);
  for (let round = 0; round < 20; round++) {
    const bits = [13, 15, 26, 6, 17, 29, 16, 24][round % 8];
    x[0] += x[1];
    x[1] = ((x[1] << bits) | (x[1] >>> (32 - bits))) ^ x[0];
    if (round % 4 < 3) continue;
    const injection = (round + 1) / 4;
    x[0] += schedule[injection % 3];
    x[1] += schedule[(injection + 1) % 3] + injection;
  }
  return x;
}

export function randomCases({ device, large }: Target) {
  const [seed, key] = [0x1234_89abcdef, [0x89abcdef, 0x1234]];
  const bitsOf = (length: number, counter: number) =>
    Array.from({ length }, (_, i) => threefry(key, [i >> 1, counter])[i & 1]);

  test("random bits are Threefry's", async () => {
    const pair = dirty(device, 2, u32);
    randomBits(device, pair, { seed: 0 });
    // The algorithm's published answer for a key and a counter of zeros.
    await expectClose(pair, [0x6b200159, 0x99ba4efe], 0);
    for (const length of [0, 1, 77]) {
      const out = dirty(device, length, u32);
      randomBits(device, out, { seed, counter: 2 ** 32 - 2 });
      await expectClose(out, bitsOf(length, 2 ** 32 - 2), 0);
    }
  });

  test('uniform numbers are exact, and take their counter from a buffer', async () => {
    const out = dirty(device, 51);
    const epilogue = {
      apply: (value, index, { scale }) => (index === 3 ? -1 : value * scale),
      args: { scale: f32 },
      values: { scale: 4 },
    };
    randomUniform(device, out, {
      seed,
      counter: 7,
      counterBuffer: put(device, [2 ** 32 - 2], u32),
      epilogue,
    });
    await expectClose(
      out,
      bitsOf(51, 5)
        .map((bits) => (bits >>> 8) / 2 ** 22)
        .with(3, -1),
      0,
    );
  });

  test('normal numbers follow from the bits, and have the right moments', async () => {
    const length = large ? 50_001 : 301;
    const [out, bits] = [dirty(device, length), bitsOf(length + 1, 0)];
    randomNormal(device, out, { seed });
    const expected = Array.from({ length }, (_, i) => {
      const radius = Math.sqrt(-2 * Math.log(((bits[i & ~1] >>> 8) + 1) / 2 ** 24));
      return radius * (i & 1 ? Math.sin : Math.cos)(2 * Math.PI * ((bits[i | 1] >>> 8) / 2 ** 24 - 0.5));
    });
    await expectClose(out, expected, 1e-4);
    const values = Array.from(await out.read());
    for (const [power, moment, deviation] of [
      [1, 0, 1],
      [2, 1, 1.5],
      [4, 3, 10],
    ]) {
      const mean = values.reduce((sum, value) => sum + value ** power, 0) / length;
      expect(Math.abs(mean - moment)).toBeLessThan((4 * deviation) / Math.sqrt(length));
    }
  });
}
