import { f16, i32 } from '@lanewise/core';
import { describe, expect, test, vi } from 'vitest';
import { openMock, turn } from './mock-backend.js';

const LENGTH = 5_000_000;
const firstWrong = (data: ArrayLike<number>, right: (i: number) => number) =>
  Array.prototype.findIndex.call(data, (value, i) => value !== right(i));
const iota = () => new Int32Array(LENGTH).map((_, i) => i);

/** On a clock that runs a slice out at each step, calls `between` in each turn that the job leaves to others. */
async function withTurns<T>(job: () => Promise<T>, between = () => {}): Promise<[T, turns: number]> {
  await turn();
  let [now, turns] = [performance.now(), 0];
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 3));
  let next = setImmediate(function count() {
    turns++;
    between();
    next = setImmediate(count);
  });
  try {
    return [await job(), turns];
  } finally {
    clearImmediate(next);
    clock.mockRestore();
  }
}

describe.for([{ direct: false }, { direct: true }])('with %o', { timeout: 60_000 }, (options) => {
  const open = () => openMock({ ...options, pace: 'now' }).device;

  test('a long read into an array lets the event loop turn', async () => {
    await using device = open();
    const buffer = device.upload(iota());
    const [data, turns] = await withTurns(() => buffer.read(new Int32Array(LENGTH)));
    expect([firstWrong(data, (i) => i), turns > 3]).toEqual([-1, true]);
  });

  test('so does widening f16, for a read and for a peek', async () => {
    await using device = open();
    const right = (i: number) => i % 2039;
    const buffer = device.upload(
      new Float32Array(LENGTH).map((_, i) => right(i)),
      f16,
    );
    for (const job of [
      async () => firstWrong(await buffer.read(), right),
      () => buffer.peek((data) => firstWrong(data, right)),
    ]) {
      const [wrong, turns] = await withTurns(job);
      expect([wrong, turns > 30]).toEqual([-1, true]);
    }
  });

  test.for([
    { shape: [2001, 1999], strides: [1, 2001] },
    { shape: [1_000_003, 3], strides: [4, 1] },
    { shape: [101, 7, 3001], strides: [1, 700_001, 103] },
  ])('and sorting out the layout %o, both ways', async (layout) => {
    await using device = open();
    const { shape, strides } = layout;
    const placeOf = (i: number) =>
      shape.reduceRight(
        ([at, rest], size, axis) => [at + (rest % size) * strides[axis], Math.floor(rest / size)],
        [0, i],
      )[0];
    const expected = iota();
    const buffer = device.upload(expected);
    const [data, turns] = await withTurns(() => device.read(buffer, { layout }));
    expect([firstWrong(data, placeOf), turns > 10]).toEqual([-1, true]);

    const negated = data.map((place) => ~place);
    for (const place of data) expected[place] = ~place;
    const [written, writeTurns] = await withTurns(
      () => (device.write(buffer, negated, layout), buffer.read()),
    );
    expect([firstWrong(written, (i) => expected[i]), writeTurns > 10]).toEqual([-1, true]);
  });

  test('later work waits for a long read: a fill, a read into the same array, and sync', async () => {
    await using device = open();
    const [buffer, small] = [device.upload(iota()), device.upload([-5], i32)];
    const into = new Int32Array(LENGTH);
    await withTurns(() => {
      void device.read(buffer, { into });
      device.fill(buffer, 7);
      void device.read(small, { into: into.subarray(-1) });
      return device.sync();
    });
    expect(firstWrong(into, (i) => (i === LENGTH - 1 ? -5 : i))).toBe(-1);
  });

  test('an array that is detached halfway fails its read, and the stream goes on', async () => {
    await using device = open();
    const buffer = device.upload(iota());
    const into = new Int32Array(LENGTH);
    const detach = () => into[1] === 1 && structuredClone(into.buffer, { transfer: [into.buffer] });
    await expect(withTurns(() => buffer.read(into), detach)).rejects.toMatchObject({
      code: 'invalid-argument',
      message: expect.stringContaining('detached'),
    });
    expect([...(await buffer.subarray(-1).read())]).toEqual([LENGTH - 1]);
  });
});
