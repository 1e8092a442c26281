import { expect, test } from 'vitest';
import { IMPORTS } from '../programs.js';
import type { Site } from '../site.js';

/** Barriers in a helper, shared memory, atomics, a loop on the device and random input. The sum is checked here. */
const SUM = `${IMPORTS}
const total = helper({}, ({ shared, barrier, localId: { x }, i32 }, value: number) => {
  const parts = shared(i32, 8);
  parts[x] = value
  for (let half = 4; half > 0; half >>= 1) {
    barrier()
    if (x < half) parts[x] += parts[x + half];
  }
  return x === 0 ? parts[0] : 0;
});
const add = kernel({ args: { x: input(i32), sum: output(i32) }, workgroup: [8], uses: { total } },
  ({ x, sum }, { globalId, atomicAdd, total }) => atomicAdd(sum, 0, total(x[globalId.x])));
const values = Array.from({ length: 32 }, () => Math.floor(1000 * Math.random()));
const [x, sum, pass] = [device.upload(values, i32), device.alloc(i32, 1), device.alloc(i32, 1)];
record(device, (c) => c.for(3, pass, (c) => c.launch(add, { x, sum }, { groups: [4] }))).submit();
if ((await sum.read())[0] !== 3 * values.reduce((a, b) => a + b)) throw new Error('wrong sum');
await show.table('sum', sum);`;

/** Each backend checks its own answers. */
const ELEMENTS = `import { i16, kernel, openDevice, output, u64, u8 } from 'lanewise';
import { show } from 'playground';
const device = await openDevice();
const store = kernel({ args: { seed: u64, clamped: output(u8), plain: output(u8), short: output(i16), long: output(u64) } },
  ({ seed, clamped, plain, short, long }, { popcount }) => {
    clamped[0] = plain[0] = 300;
    short[0] = 1000 * popcount(seed);
    long[0] = seed * 3n;
  });
const [clamped, plain] = [device.upload(new Uint8ClampedArray(1)), device.alloc(u8, 1)];
const [short, long] = [device.alloc(i16, 1), device.alloc(u64, 1)];
device.launch(store, { seed: 2n ** 64n - 1n, clamped, plain, short, long }, { threads: [1] });
const found = (await device.readAll([clamped, plain, short, long])).join();
if (found !== '255,44,-1536,18446744073709551613') throw new Error(found);
await show.table('long', long);`;

export function comparison(site: Site) {
  test('plain JavaScript has clamped bytes, and integers of 16 and 64 bits', async () => {
    await site.type(ELEMENTS);
    await site.press('Compare all');
    await site.reaches('finished');
    const results = (await site.rows('Comparison')).map(([, result]) => result);
    expect(results).toEqual(['Reference', 'Identical', 'Identical', 'Identical']);
  });

  test('one button runs every backend and plain JavaScript, with their times', async () => {
    await site.type(SUM);
    await site.press('Compare all');
    await site.reaches('finished');
    const rows = await site.rows('Comparison');
    expect(rows.map(([backend, result]) => [backend, result])).toEqual([
      ['Plain JavaScript', 'Reference'],
      ['CPU (wasm)', 'Identical'],
      [expect.stringMatching(/^WebGPU\|.*swiftshader/i), 'Identical'],
      ['CPU (check)', 'Identical'],
    ]);
    for (const row of rows) expect(row.slice(2, 4).join()).toMatch(/^[\d.]+ m?s,[\d.]+ m?s$/);
  });
}
