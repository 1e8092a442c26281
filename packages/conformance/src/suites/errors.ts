import { i32, LanewiseError, u32, u8 } from '@lanewise/core';
import { expect, test } from 'vitest';
import { add, mix, visit } from '../cases/everyday-kernels.js';
import { MISTAKE_CASES } from '../cases/mistakes.js';
import { testCases } from '../run-cases.js';
import type { Interference, Subject } from '../subject.js';
import { contentsOf, failure } from './expectations.js';

const MIB = 2 ** 20;

/** Fails the compilation of `add`, and of no other kernel. */
function failingToAdd(fail: () => unknown): Interference {
  return (backend) => ({
    compile: (ir, options) => (ir.name === 'add' ? fail() : backend.compile(ir, options)),
  });
}

function throwPlainError(): never {
  throw new Error('no such opcode');
}

export function testErrors(subject: Subject): void {
  testCases(subject, MISTAKE_CASES);

  test.each([
    ['throws', throwPlainError],
    ['rejects', () => Promise.reject(new LanewiseError('compile-failed', 'no such opcode'))],
  ])('when compilation %s, the read rejects and gives no zeros', async (_, fail) => {
    const device = await subject.open({}, failingToAdd(fail));
    const [x, out] = [device.upload([1, 2], i32), device.alloc(i32, 2)];
    device.launch(add, { a: x, b: x, out }, { threads: [2] });
    await expect(out.read()).rejects.toEqual(failure('compile-failed', 'no such opcode'));
    expect(await contentsOf(x)).toEqual([1, 2]);
  });

  test('a failure poisons what depends on it, is reported once, and the stream goes on', async () => {
    const device = await subject.open({}, failingToAdd(throwPlainError));
    const [x, lost, derived] = [device.upload([1, 2], i32), device.alloc(i32, 2), device.alloc(i32, 2)];
    device.launch(add, { a: x, b: x, out: lost }, { threads: [2] });
    device.createStream().launch(mix, { k: 0, x: lost, out: derived }, { threads: [2] });
    await expect(derived.read()).rejects.toEqual(failure('compile-failed', 'no such opcode'));
    expect(device.healthy).toBe(false);
    await expect(device.sync()).rejects.toEqual(failure('compile-failed'));
    await device.sync();
    expect(device.healthy).toBe(true);
    device.fill(lost, 1);
    device.launch(mix, { k: 0, x, out: lost }, { threads: [2] });
    expect(await contentsOf(lost)).toEqual([32, 33]);
  });

  test('too many threads from a buffer fail that launch alone', async () => {
    const device = await subject.open();
    const args = { visits: device.alloc(u32, 2), groups: device.alloc(u32, 3) };
    const [before, after] = [device.alloc(i32, 1), device.alloc(i32, 1)];
    await device.prepare(visit);
    device.fill(before, 1);
    device.launch(visit, args, { groups: device.upload([2 ** 30, 1, 1], u32) });
    device.fill(after, 2);
    await expect(device.sync()).rejects.toEqual(failure('limit-exceeded'));
    await expect(args.visits.read()).rejects.toEqual(failure('limit-exceeded'));
    expect([...(await contentsOf(before)), ...(await contentsOf(after))]).toEqual([1, 2]);
  });

  test('bad arguments throw at the call, and harm nothing', async () => {
    const device = await subject.open();
    const [x, gone] = [device.upload([1], i32), device.alloc(i32, 1)];
    gone.dispose();
    const launching = (out: unknown, threads: number) => (): void =>
      device.launch(add, { a: x, b: x, out: out as never }, { threads: [threads] });
    expect(launching(device.alloc(u32, 1), 1)).toThrow(failure('invalid-argument', 'out'));
    expect(launching(undefined, 1)).toThrow(failure('invalid-argument', 'out'));
    expect(launching(gone, 1)).toThrow(failure('disposed'));
    expect(launching(x, 2 ** 31)).toThrow(failure('limit-exceeded'));
    await device.sync();
    expect(await contentsOf(x)).toEqual([1]);
  });

  test('a device goes on after running out of memory', async () => {
    const device = await subject.open({ memoryLimit: 16 * MIB });
    const first = device.alloc(u8, 10 * MIB);
    expect(() => device.alloc(u8, 10 * MIB)).toThrow(failure('out-of-memory'));
    first.dispose();
    await device.sync();
    expect(await contentsOf(device.alloc(u8, 12 * MIB).subarray(-1))).toEqual([0]);
  });

  test('a disposed device refuses work', async () => {
    const device = await subject.open();
    await device.dispose();
    expect(() => device.alloc(i32, 1)).toThrow(failure('disposed'));
  });
}
