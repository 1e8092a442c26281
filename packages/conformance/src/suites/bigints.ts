import { f32, i64, u64 } from '@lanewise/core';
import { expect, test } from 'vitest';
import { arithmetic, BIGINT_KERNELS, hashes, KEYS } from '../cases/bigints.js';
import { RAGGED } from '../cases/case.js';
import type { Subject } from '../subject.js';
import { failure } from './expectations.js';

const EDGES = [
  0n,
  1n,
  -1n,
  2n ** 63n,
  2n ** 63n - 1n,
  2n ** 32n,
  2n ** 32n - 1n,
  2n ** 53n + 1n,
  -(2n ** 53n) - 3n,
];
const valueAt = (i: number): bigint =>
  EDGES[i] ?? BigInt.asUintN(64, 0x5851f42d4c957f2dn ** BigInt(i)) >> BigInt(i % 50);
const UNSIGNED = BigUint64Array.from({ length: RAGGED }, (_, i) => valueAt(i));
const SIGNED = BigInt64Array.from(
  { length: RAGGED },
  (_, i) => valueAt((i * 5) % RAGGED) * (i % 3 ? 1n : -1n),
);

export function testBigInts(subject: Subject): void {
  for (const [name, rows] of [
    ['hashes', hashes],
    ['arithmetic', arithmetic],
  ] as const) {
    test(`bigints give JavaScript's answers in ${name}`, async ({ skip }) => {
      const device = await subject.sharedWith(skip, i64, u64);
      const inputs = { us: device.upload(UNSIGNED), ss: device.upload(SIGNED) };
      for (const seed of [2n ** 64n - 59n, 1000003n]) {
        const answers = Array.from(UNSIGNED, (u, i) => rows(u, SIGNED[i]!, seed, KEYS));
        const expected = BigUint64Array.from(
          answers[0]!.flatMap((_, row) => answers.map((all) => all[row]!)),
        );
        for (const mode of subject.settings.modes) {
          const out = device.alloc(u64, expected.length);
          device.launch(BIGINT_KERNELS[name], { ...inputs, seed, out }, { threads: [RAGGED], mode });
          expect(await out.read()).toEqual(expected);
        }
      }
    });
  }

  test('shared and local arrays hold bigints, and a view of them has its own bounds', async ({ skip }) => {
    const device = await subject.sharedWith(skip, i64, u64);
    const [shift, values] = [-(2n ** 40n) - 1n, SIGNED.subarray(1, 17)];
    const args = {
      shift,
      x: device.upload(SIGNED).subarray(1, 17),
      out: device.alloc(i64, 16),
      units: device.alloc(f32, 16),
    };
    device.launch(BIGINT_KERNELS.scratch, args, { groups: [2] });
    const tiles = values.map((value) => value + shift);
    const part = (i: number): bigint => BigInt.asUintN(64, tiles[i ^ 7]!) / [3n, 5n, 7n][(i % 8) % 3]!;
    expect(await args.out.read()).toEqual(values.map((_, i) => part(i) + (values[i - 1] ?? shift)));
    expect(await args.units.read()).toEqual(Float32Array.from(tiles, Number));
  });

  test('a launch fails where a bigint would throw, or has lost bits that it needs', async ({ skip }) => {
    const device = await subject.sharedWith(skip, i64, u64);
    const run = async (way: number, x: number, by: bigint): Promise<bigint | undefined> => {
      const [stream, out] = [device.createStream(), device.alloc(i64, 1)];
      stream.launch(BIGINT_KERNELS.failing, { way, x, by, out }, { threads: [1] });
      await stream.sync();
      return (await out.read())[0];
    };
    expect([
      await run(0, 0.5, -7n),
      await run(1, -3, 0n),
      await run(2, 0.5, 2n),
      await run(3, 0.5, -3n),
    ]).toEqual([-142n, -3n, 49n, -9842n]);
    await expect(run(0, 0, 0n)).rejects.toEqual(failure('range-error', 'by 0n'));
    await expect(run(1, 1.5, 1n)).rejects.toEqual(failure('range-error', 'whole number'));
    await expect(run(2, 0, -1n)).rejects.toEqual(failure('range-error', 'exponent'));
    await expect(run(3, 0, 2n ** 40n)).rejects.toEqual(
      failure('integer-overflow', '"bigint failures", line'),
    );
  });
}
