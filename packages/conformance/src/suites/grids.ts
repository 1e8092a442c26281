import { i32, u32 } from '@lanewise/core';
import { expect, test } from 'vitest';
import { add, total, visit } from '../cases/everyday-kernels.js';
import type { Subject } from '../subject.js';
import { contentsOf } from './expectations.js';

/** One more than the 16 bits that some hardware counts groups in. */
const MANY = 65_537;

export function testGrids(subject: Subject): void {
  for (const origin of ['given directly', 'from a buffer']) {
    test.each([
      [MANY, 1, 1],
      [1, MANY, 1],
      [1, 1, MANY],
      [3, 5, 7],
    ])(`each thread of %i × %i × %i groups, ${origin}, runs once`, async (x, y, z) => {
      const device = await subject.shared();
      const threads = 2 * x * y * z;
      const args = { visits: device.alloc(u32, threads + 4), groups: device.alloc(u32, 3) };
      const groups = origin === 'from a buffer' ? device.upload([x, y, z], u32) : [x, y, z];
      device.launch(visit, args, { groups });
      const visits = await args.visits.read();
      expect(visits.findIndex((count, i) => count !== Number(i < threads))).toBe(-1);
      expect(await contentsOf(args.groups)).toEqual([x, y, z]);
    });
  }

  test('counts in a buffer are read when the launch runs, and threads are exact', async () => {
    const device = await subject.shared();
    const counts = device.upload([9, 0, 0, 0], u32).subarray(1);
    const args = { visits: device.alloc(u32, 6), groups: device.alloc(u32, 3) };
    device.launch(visit, { visits: device.alloc(u32, 6), groups: counts }, { groups: [3] });
    device.launch(visit, args, { threads: counts });
    device.fill(counts, 1);
    expect(await contentsOf(args.visits)).toEqual([1, 1, 1, 0, 0, 0]);
    expect(await contentsOf(args.groups)).toEqual([2, 1, 1]);
  });

  test('a launch may overwrite the buffer that its counts came from', async () => {
    const device = await subject.shared();
    const [visits, counts] = [device.alloc(u32, 2000), device.upload([2000, 1, 1], u32)];
    device.launch(visit, { visits, groups: counts }, { threads: counts });
    expect(new Set(await visits.read())).toEqual(new Set([1]));
    expect(await contentsOf(counts)).toEqual([1000, 1, 1]);
  });

  test('a zero count launches nothing', async () => {
    const device = await subject.shared();
    const args = { visits: device.alloc(u32, 8), groups: device.alloc(u32, 3) };
    for (const counts of [
      [0, 1, 1],
      [4, 0, 1],
      [4, 1, 0],
    ]) {
      device.launch(visit, args, { threads: counts });
      device.launch(visit, args, { threads: device.upload(counts, u32) });
      device.launch(visit, args, { groups: device.upload(counts, u32) });
    }
    expect(await contentsOf(args.visits)).toEqual([0, 0, 0, 0, 0, 0, 0, 0]);
  });

  test('no elements can be allocated, launched over, summed, copied and read', async () => {
    const device = await subject.shared();
    const [none, out, sum] = [device.upload([], i32), device.alloc(i32, 0), device.alloc(i32, 1)];
    device.launch(add, { a: none, b: none, out }, { threads: [0] });
    device.launch(total, { x: none, out: sum }, { groups: [1] });
    device.copy(none, out);
    device.fill(out, 1);
    expect([await contentsOf(out), await contentsOf(sum)]).toEqual([[], [0]]);
  });
}
