import { i32 } from '@lanewise/core';
import type { DeviceOptions } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import { RAGGED, scattered, tabulate, zeros } from '../cases/case.js';
import { add, mix } from '../cases/everyday-kernels.js';
import type { Interference, Subject } from '../subject.js';
import { contentsOf } from './expectations.js';

/** Holds up every compilation, and so every stream that has a launch, until `release` is called. */
function stalledCompiler(): { interfere: Interference; release: () => void } {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  return {
    interfere: (backend) => ({ compile: (ir, options) => released.then(() => backend.compile(ir, options)) }),
    release,
  };
}

/** Does random work on several streams, and the same in order on plain arrays. */
async function compareRandomWork(subject: Subject, options: DeviceOptions, seed: number): Promise<void> {
  const device = await subject.open(options);
  await device.prepare(mix);
  const streams = [device, device.createStream(), device.createStream(), device.createStream()];
  const buffers = tabulate(6, (i) => i).map(() => device.alloc(i32, RAGGED));
  const model = buffers.map(() => zeros(RAGGED));
  const reads: Promise<number[]>[] = [];
  const expected: number[][] = [];
  const draws = scattered(5 * 400, 0, 2 ** 20, seed);
  const draw = (count: number): number => draws.pop()! % count;

  for (let k = 0; draws.length > 0; k++) {
    const [stream, to, action, pause] = [streams[draw(4)]!, draw(6), draw(10), draw(20)];
    const from = (to + 1 + draw(5)) % 6;
    const [source, target] = [buffers[from]!, buffers[to]!];
    if (action < 5) {
      stream.launch(mix, { k, x: source, out: target }, { threads: [RAGGED] });
      model[to] = model[to]!.map((held, i) => (Math.imul(held, 31) + model[from]![i]! + k) | 0);
    } else if (action === 5) {
      stream.copy(source, target);
      model[to] = model[from]!;
    } else if (action === 6) {
      stream.fill(target.subarray(3, 40), k);
      model[to] = model[to]!.map((held, i) => (i >= 3 && i < 40 ? k : held));
    } else if (action === 7) {
      target.dispose();
      model[to] = tabulate(RAGGED, (i) => i * k);
      buffers[to] = stream.upload(model[to], i32);
    } else {
      reads.push(stream.read(target).then((values) => [...values]));
      expected.push(model[to]!);
    }
    if (pause === 0) await stream.sync();
    else if (pause < 5) stream.flush();
  }
  expect(await Promise.all([...reads, ...buffers.map(contentsOf)])).toEqual([...expected, ...model]);
}

export function testStreams(subject: Subject): void {
  test('each of 3,000 launches sees what the last one wrote, with its own scalars', async () => {
    const device = await subject.shared();
    const [x, out] = [device.upload([1], i32), device.alloc(i32, 1)];
    let expected = 0;
    for (let k = 0; k < 3000; k++) {
      device.launch(mix, { k, x, out }, { threads: [1] });
      expected = (Math.imul(expected, 31) + 1 + k) | 0;
    }
    expect(await contentsOf(out)).toEqual([expected]);
  });

  test('a read takes its place in order at the call', async () => {
    const device = await subject.shared();
    const buffer = device.upload([1, 2], i32);
    const before = contentsOf(buffer);
    device.createStream().fill(buffer, 9);
    expect([...(await before), ...(await contentsOf(buffer))]).toEqual([1, 2, 9, 9]);
  });

  test('a large launch on one stream is whole before another stream reads it', async () => {
    const device = await subject.shared();
    const length = 100_003;
    const [a, b, c] = [device.alloc(i32, length), device.alloc(i32, length), device.alloc(i32, length)];
    device.createStream().fill(a, 1);
    device.createStream().launch(add, { a, b: a, out: b }, { threads: [length] });
    device.createStream().launch(add, { a, b, out: c }, { threads: [length] });
    device.createStream().fill(a, 50);
    expect((await c.read()).findIndex((value) => value !== 3)).toBe(-1);
  });

  test('a stalled reader sees the old data of a buffer that was disposed and replaced', async () => {
    const { interfere, release } = stalledCompiler();
    const device = await subject.open({}, interfere);
    const [stalled, other] = [device.createStream(), device.createStream()];
    const [old, out] = [device.upload([1, 2, 3], i32), device.alloc(i32, 3)];
    const bystander = other.upload([5], i32);
    let replacement;
    try {
      stalled.launch(add, { a: old, b: old, out }, { threads: [3] });
      old.dispose();
      replacement = other.alloc(i32, 3);
      other.fill(replacement, 9);
      other.flush();
      await device.createStream().read(bystander);
    } finally {
      release();
    }
    expect([...(await contentsOf(out)), ...(await contentsOf(replacement))]).toEqual([2, 4, 6, 9, 9, 9]);
  });

  test('a stalled stream holds up only the streams that wait for its event', async () => {
    const { interfere, release } = stalledCompiler();
    const device = await subject.open({}, interfere);
    const [stalled, waiting, free] = [device.createStream(), device.createStream(), device.createStream()];
    const [x, y, z] = [stalled.upload([1], i32), waiting.alloc(i32, 1), free.alloc(i32, 1)];
    try {
      stalled.launch(add, { a: x, b: x, out: x }, { threads: [1] });
      waiting.waitEvent(stalled.recordEvent());
      waiting.fill(y, 3);
      const filled = waiting.recordEvent();
      free.fill(z, 4);
      expect([...(await free.read(z))]).toEqual([4]);
      expect(filled.done).toBe(false);
    } finally {
      release();
    }
    expect([...(await contentsOf(x)), ...(await contentsOf(y))]).toEqual([2, 3]);
  });

  test.each<DeviceOptions>([{}, { maxStreams: 2, maxBatch: 3 }, { maxStreams: 1, scheduling: 'sequential' }])(
    'random work on four streams equals the same work in order, with %j',
    (options) => compareRandomWork(subject, options, 1 + (options.maxStreams ?? 0)),
  );

  test('a released kernel finishes its launches, and is compiled again', async () => {
    const device = await subject.open();
    const [x, out] = [device.upload([1], i32), device.alloc(i32, 1)];
    for (let round = 0; round < 2; round++) {
      device.launch(mix, { k: 0, x, out }, { threads: [1] });
      device.release(mix);
    }
    expect(await contentsOf(out)).toEqual([32]);
  });

  test('a profile counts launches, and its times are finite', async () => {
    const device = await subject.shared();
    const [x, out] = [device.upload([1], i32), device.alloc(i32, 1)];
    const { kernels } = await device.profile(() => {
      for (let k = 0; k < 3; k++) device.launch(mix, { k, x, out }, { threads: [1] });
    });
    expect(kernels).toMatchObject([{ name: 'mix', launches: 3 }]);
    expect(kernels[0]!.totalMs).toBeGreaterThanOrEqual(0);
    expect(kernels[0]!.totalMs).toBeLessThan(Infinity);
  });

  test('disposing a device waits for its work', async () => {
    const device = await subject.open();
    const [x, out] = [device.upload([1], i32), device.alloc(i32, 1)];
    device.launch(mix, { k: 1, x, out }, { threads: [1] });
    const read = contentsOf(out);
    await device.dispose();
    expect(await read).toEqual([2]);
  });
}
