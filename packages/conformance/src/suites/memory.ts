import { i32, input, kernel, output, u8, type KernelArgs, type KernelArray } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { describe, expect, test } from 'vitest';
import { RAGGED, scattered, tabulate } from '../cases/case.js';
import { add, mix } from '../cases/everyday-kernels.js';
import { MEMORY_CASES } from '../cases/memory.js';
import { testCases } from '../run-cases.js';
import type { Subject } from '../subject.js';
import { contentsOf, failure } from './expectations.js';
import { testGrids } from './grids.js';
import { testTransfers } from './transfers.js';

const MIB = 2 ** 20;

function testAliasing(subject: Subject): void {
  const values = tabulate(RAGGED, (i) => i + 1);

  test('an output may be the same buffer as the inputs', async () => {
    const device = await subject.shared();
    const x = device.upload(values, i32);
    device.launch(add, { a: x, b: x, out: x }, { threads: [RAGGED] });
    device.launch(mix, { k: 0, x, out: x }, { threads: [RAGGED] });
    expect(await contentsOf(x)).toEqual(values.map((value) => 64 * value));
  });

  test('one view of a buffer may be written while another is read', async () => {
    const device = await subject.shared();
    const whole = device.upload([...values, ...values, -1], i32);
    const [low, high] = [whole.subarray(0, RAGGED), whole.subarray(RAGGED, 2 * RAGGED)];
    device.launch(add, { a: low, b: low, out: high }, { threads: [RAGGED] });
    expect(await contentsOf(whole)).toEqual([...values, ...values.map((value) => 2 * value), -1]);
  });

  test('inputs may overlap in part, and an output may not', async () => {
    const device = await subject.shared();
    const whole = device.upload([1, 2, 3, 4], i32);
    const [a, b, out] = [whole.subarray(0, 3), whole.subarray(1), device.alloc(i32, 3)];
    device.launch(add, { a, b, out }, { threads: [3] });
    expect(await contentsOf(out)).toEqual([3, 5, 7]);
    expect(() => device.launch(add, { a, b: a, out: b }, { threads: [3] })).toThrow(
      failure('invalid-argument'),
    );
    expect(() => device.copy(a, b)).toThrow(failure('invalid-argument'));
  });
}

function testEmptyViews(subject: Subject): void {
  test('an empty view at the very end of a block loads as zeros', async () => {
    const device = await subject.open();
    const empty = device.alloc(i32, 1024, { persistent: true }).subarray(1024);
    const [b, out] = [device.upload([1, 2, 3], i32), device.alloc(i32, 3)];
    device.launch(add, { a: empty, b, out }, { threads: [3] });
    if (subject.settings.mistakes === 'reported')
      await expect(out.read()).rejects.toThrow(failure('out-of-bounds'));
    else expect(await contentsOf(out)).toEqual([1, 2, 3]);
  });
}

function testManyBuffers(subject: Subject): void {
  const names = tabulate(11, (i) => i).map((i) => `x${i}`);
  const inputs = Object.fromEntries(names.map((name) => [name, input(i32)]));
  const twelve = kernel(
    { name: 'twelve', args: { ...inputs, out: output(i32) } as KernelArgs, uses: { names } },
    (args, { names }) => {
      const buffers = args as unknown as Record<string, KernelArray>;
      let bits = 0;
      for (const name of names) bits = 2 * bits + buffers[name]![0]!;
      buffers['out']![0] = bits;
    },
  );

  test('a kernel with twelve buffers runs, or the error names the limit', async () => {
    const device = await subject.shared();
    const out = device.alloc(i32, 1);
    const buffers = Object.fromEntries(names.map((name, i) => [name, device.upload([i + 1], i32)]));
    const launch = (): void => device.launch(twelve, { ...buffers, out } as never, { threads: [1] });
    const { maxBuffers } = device.info.limits;
    if (maxBuffers < 12)
      return expect(launch).toThrow(failure('limit-exceeded', `maxBuffers is ${maxBuffers}`));
    launch();
    expect(await contentsOf(out)).toEqual([names.reduce((bits, _, i) => 2 * bits + i + 1, 0)]);
  });
}

function testPools(subject: Subject): void {
  test('memory that is used again starts as zeros', async () => {
    const device = await subject.open();
    for (const length of [3, 1000, 3, 1000, 5 * MIB, 5 * MIB]) {
      const buffer = device.alloc(u8, length);
      expect((await buffer.read()).findIndex((byte) => byte !== 0)).toBe(-1);
      device.fill(buffer, 255);
      buffer.dispose();
      if (length === 1000) await device.trimMemory();
    }
  });

  test('reserved bytes level off over 10,000 allocations, and go back when trimmed', async () => {
    const device = await subject.open();
    const sizes = scattered(1000, 0, 1600).map((power) => Math.ceil(2 ** (power / 100)));
    const reserved: number[] = [];
    for (let round = 0; round < 10; round++) {
      const live: DeviceBuffer[] = [];
      for (const size of sizes) if (live.push(device.alloc(u8, size)) > 8) live.shift()!.dispose();
      for (const buffer of live) buffer.dispose();
      await device.sync();
      reserved.push(device.memoryUsage().bytesReserved);
    }
    expect(reserved.at(-1)).toBeLessThanOrEqual(reserved[2]!);
    await device.trimMemory();
    expect(device.memoryUsage()).toMatchObject({ bytesInUse: 0, bytesReserved: 0 });
  });

  test('a buffer of 600 MiB reserves at most a quarter more, and its far end works', async ({ skip }) => {
    const device = await subject.open();
    const { maxBufferBytes, memoryBytes } = device.info.limits;
    if (Math.min(maxBufferBytes, memoryBytes) < 600 * MIB) skip('info.limits allows no buffer of 600 MiB');
    const large = device.alloc(i32, 150 * MIB);
    expect(device.memoryUsage().bytesReserved).toBeLessThanOrEqual(750 * MIB);
    const x = device.upload([1, 2], i32);
    device.launch(add, { a: x, b: x, out: large.subarray(-2) }, { threads: [2] });
    expect(await contentsOf(large.subarray(-3))).toEqual([0, 2, 4]);
  });
}

export function testMemory(subject: Subject): void {
  testCases(subject, MEMORY_CASES);
  testEmptyViews(subject);
  testManyBuffers(subject);
  describe('grids', () => testGrids(subject));
  describe('aliasing', () => testAliasing(subject));
  describe('transfers', () => testTransfers(subject));
  describe('pools', () => testPools(subject));
}
