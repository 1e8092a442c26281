/** Launches change their way of running as an engine learns their cost, so each test here repeats its work. */
import { cpuBackend } from '@lanewise/backend-cpu';
import { f32, f64, i32, input, kernel, output, u32 } from '@lanewise/core';
import { createDevice, type Device } from '@lanewise/runtime';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

const THREADS = 300_001;
const REPEATS = 6;

function scattered(limit: number): Int32Array {
  let seed = limit;
  return Int32Array.from({ length: THREADS }, () => (seed = (seed * 48271) % 2147483647) % limit);
}

function firstDifference(found: ArrayLike<number>, wanted: ArrayLike<number>): number {
  return Array.from(wanted).findIndex((value, at) => !Object.is(value, found[at]));
}

const summarise = kernel(
  {
    name: 'summarise',
    args: { at: input(i32), counts: output(i32), sums: output(f64), least: output(f32), bits: output(u32) },
  },
  ({ at, counts, sums, least, bits }, { globalId: { x }, atomicAdd, atomicSub, atomicMin, atomicOr }) => {
    const bin = at[x]!;
    atomicAdd(counts, bin, 3);
    atomicSub(counts, bin, 1);
    atomicAdd(sums, bin, x / 4);
    atomicMin(least, bin, x % 1000 === 0 ? NaN : x % 7 === 0 ? -0 : x % 5);
    atomicOr(bits, bin, 1 << x);
  },
);

const enrol = kernel(
  { name: 'enrol', args: { at: input(i32), owners: output(i32), count: output(i32), list: output(i32) } },
  ({ at, owners, count, list }, { globalId: { x }, atomicAdd, atomicCompareExchange }) => {
    if (atomicCompareExchange(owners, at[x]!, 0, x + 1) === 0) list[atomicAdd(count, 0, 1)] = x;
  },
);

const blend = kernel(
  { name: 'blend', args: { from: i32, source: input(i32), target: output(i32) } },
  ({ from, source, target }, { globalId: { x } }) => {
    if (x >= from) target[x] = (Math.imul(source[source.length - 1 - x]!, 31) + source[x]! + 1) | 0;
  },
);

const countUp = kernel({ name: 'countUp', args: { cells: output(i32) } }, ({ cells }, { globalId }) => {
  cells[globalId.x] = (cells[globalId.x]! + 1) | 0;
});

const countUpBy = kernel({ name: 'countUpBy', args: { n: i32, cells: output(i32) } }, ({ n, cells }) => {
  for (let pass = 0; pass < n; pass++) cells[0] = (cells[0]! + 1) | 0;
});

describe.each([
  ['native', 1],
  ['native', 3],
  ['wasm', 1],
  ['wasm', 3],
] as const)('%s with %i workers', (engine, threads) => {
  let device: Device;
  beforeAll(async () => void (device = createDevice(await cpuBackend({ engine, threads }))));
  afterAll(() => device.dispose());

  // The last size leaves room for private totals of only some of the buffers.
  test.each([1, 37, 70_001, 1_100_003])('blind atomics on %i elements add to what is there', async (bins) => {
    const at = scattered(bins);
    const [counts, sums] = [new Int32Array(bins).fill(5), new Float64Array(bins).fill(-0)];
    const [least, bits] = [new Float32Array(bins).fill(3), new Uint32Array(bins).fill(2)];
    const buffers = {
      at: device.upload(at),
      counts: device.upload(counts),
      sums: device.upload(sums),
      least: device.upload(least),
      bits: device.upload(bits),
    };
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      device.launch(summarise, buffers, { threads: [THREADS] });
      at.forEach((bin, x) => {
        counts[bin]! += 2;
        sums[bin]! += x / 4;
        least[bin] = Math.min(least[bin]!, x % 1000 === 0 ? NaN : x % 7 === 0 ? -0 : x % 5);
        bits[bin]! |= 1 << x;
      });
    }
    for (const [name, wanted] of Object.entries({ counts, sums, least, bits })) {
      const found = await buffers[name as keyof typeof buffers].read();
      expect([name, firstDifference(found, wanted)]).toEqual([name, -1]);
    }
  });

  test('one thread wins each element, and each winner has a place of its own', async () => {
    const at = scattered(5000);
    const [owners, count, list] = [device.alloc(i32, 5000), device.alloc(i32, 1), device.alloc(i32, 5000)];
    const keys = device.upload(at);
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      device.fill(owners, 0);
      device.fill(count, 0);
      device.launch(enrol, { at: keys, owners, count, list }, { threads: [THREADS] });
      const [winners, owned] = [
        (await list.read()).subarray(0, (await count.read())[0]),
        await owners.read(),
      ];
      expect(winners.map((x) => at[x]!).toSorted()).toEqual(Int32Array.from(new Set(at)).toSorted());
      expect(winners.every((x) => owned[at[x]!] === x + 1)).toBe(true);
    }
  });

  test('each of a chain of short launches, on two streams, sees all of the one before', async () => {
    const run = async (length: number): Promise<number> => {
      const stream = device.createStream();
      const wanted = [new Int32Array(length), new Int32Array(length)];
      const buffers = wanted.map((values) => stream.upload(values));
      const starts = Array.from({ length: 600 }, (_, step) => (step % 50 < 40 ? step : length - step));
      starts.forEach((from, step) => {
        const args = { from, source: buffers[step % 2]!, target: buffers[1 - (step % 2)]! };
        stream.launch(blend, args, { threads: [length] });
      });
      const found = await stream.read(buffers[0]!);
      starts.forEach((from, step) => {
        const [source, target] = [wanted[step % 2]!, wanted[1 - (step % 2)]!];
        for (let x = from; x < length; x++)
          target[x] = Math.imul(source[length - 1 - x]!, 31) + source[x]! + 1;
      });
      return firstDifference(found, wanted[0]!);
    };
    expect([await run(20_011), ...(await Promise.all([run(30_011), run(9001)]))]).toEqual([-1, -1, -1]);
  });

  test.each(['no loop', 'a loop'])('timers fire while tiny launches with %s are awaited', async (shape) => {
    const cells = device.upload(new Int32Array(1));
    await Promise.all([device.prepare(countUp), device.prepare(countUpBy)]);
    let [launches, ticks] = [0, 0];
    const timer = setInterval(() => ticks++, 1);
    while (ticks < 20 && launches < 1e6) {
      if (shape === 'no loop') device.launch(countUp, { cells }, { threads: [1] });
      else device.launch(countUpBy, { n: 1, cells }, { threads: [1] });
      launches++;
      await device.sync();
    }
    clearInterval(timer);
    expect([ticks >= 20, (await cells.read())[0]]).toEqual([true, launches]);
  });

  test('a tiny launch waits for a long one before it', async () => {
    const cells = device.upload(new Int32Array(1));
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      device.launch(countUpBy, { n: 1e6, cells }, { threads: [1] });
      await Promise.resolve();
      device.launch(countUp, { cells }, { threads: [1] });
      await Promise.resolve();
    }
    expect((await cells.read())[0]).toBe(REPEATS * (1e6 + 1));
  });
});
