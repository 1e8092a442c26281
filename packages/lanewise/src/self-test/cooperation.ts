import { f32, i32, kernel, output, type Kernel } from '@lanewise/core';
import type { Device } from '@lanewise/runtime';
import type { Answers } from '@lanewise/runtime/kit';

/** The most that every WebGPU adapter allows, and more than one subgroup on nearly all. */
const GROUP = 128;
const THREADS = 3 * GROUP;

const cooperation = (hasSubgroups: boolean): Kernel =>
  kernel(
    {
      name: 'self-test of cooperation',
      args: { mirrored: output(i32), totals: output(i32), halves: output(f32), shuffled: output(i32) },
      workgroup: [GROUP],
      uses: { GROUP, hasSubgroups },
    },
    ({ mirrored, totals, halves, shuffled }, c) => {
      const i = c.globalId.x;
      const tile = c.shared(c.i32, c.GROUP);
      const count = c.shared(c.i32, 1);
      tile[c.localId.x] = i + 1;
      c.atomicAdd(count, 0, 1);
      c.barrier();
      mirrored[i] = tile[c.GROUP - 1 - c.localId.x]!;

      if (c.localId.x === 0) c.atomicAdd(totals, 0, count[0]!);
      c.atomicAdd(totals, 1, i);
      c.atomicMax(totals, 2, 100 - i);
      // A float sum is a loop of retries on WebGPU, so few threads contend for it.
      if (c.localId.x < 2) c.atomicAdd(halves, 0, 0.5);

      // Every subgroup operation is compiled to shuffles.
      if (c.hasSubgroups) shuffled[i] = c.subgroupShuffleXor(i, c.subgroupSize - 1);
    },
  );

export async function testCooperation(device: Device): Promise<Answers[]> {
  const { features, subgroupSize } = device.info;
  const args = {
    mirrored: device.alloc(i32, THREADS),
    totals: device.alloc(i32, 3),
    halves: device.alloc(f32, 1),
    shuffled: device.alloc(i32, THREADS),
  };
  device.launch(cooperation(features.subgroups), args, { threads: [THREADS] });
  const [mirrored, totals, halves, shuffled] = await device.readAll([
    args.mirrored,
    args.totals,
    args.halves,
    args.shuffled,
  ]);
  const ids = Array.from({ length: THREADS }, (_, i) => i);
  return [
    { area: 'barriers', found: mirrored, expected: ids.map((i) => (i ^ (GROUP - 1)) + 1) },
    {
      area: 'atomics',
      found: [...totals, ...halves],
      expected: [THREADS, (THREADS * (THREADS - 1)) / 2, 100, THREADS / GROUP],
    },
    {
      area: 'subgroups',
      found: shuffled,
      expected: features.subgroups ? ids.map((i) => i ^ (subgroupSize - 1)) : [],
    },
  ];
}
