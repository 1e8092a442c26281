import { record, type Builder } from '@lanewise/command-buffer';
import { f16, f32, i32, u32, u8 } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import { RAGGED, tabulate } from '../cases/case.js';
import { add, countDown, mix, visit } from '../cases/everyday-kernels.js';
import type { Subject } from '../subject.js';
import { contentsOf, failure } from './expectations.js';

type Integers = DeviceBuffer<'i32'>;

function mixing(k: number, x: Integers, out: Integers): Builder {
  return (c) => c.launch(mix, { k, x, out }, { threads: [out.length] });
}

export function testCommands(subject: Subject): void {
  test('a recording runs at each submit, in its place among other work on any stream', async () => {
    const device = await subject.shared();
    const [x, out] = [device.upload([1, 2], i32), device.alloc(i32, 2)];
    using commands = record(device, mixing(3, x, out));
    using empty = record(device, () => {});
    const before = contentsOf(out);
    commands.submit();
    empty.submit();
    device.write(x, [10, 20]);
    commands.submit(device.createStream());
    const after = contentsOf(out);
    device.fill(out, 0);
    expect([await before, await after]).toEqual([
      [0, 0],
      [4 * 31 + 13, 5 * 31 + 23],
    ]);
  });

  test('a chain of 3,000 launches keeps its order, twice', async () => {
    const device = await subject.shared();
    const [x, out] = [device.alloc(i32, 1), device.alloc(i32, 1)];
    using commands = record(device, (c) => {
      for (let k = 0; k < 3000; k++) mixing(k, x, out)(c);
    });
    commands.submit();
    commands.submit();
    const expected = tabulate(6000, (k) => k % 3000).reduce((held, k) => (Math.imul(held, 31) + k) | 0, 0);
    expect(await contentsOf(out)).toEqual([expected]);
  });

  test.each(['at the top', 'in a body'])(
    'fills of 8, 16 and 32 bits and copies keep to their bytes, %s',
    async (where) => {
      const device = await subject.shared();
      const [bytes, halves] = [
        device.upload(
          tabulate(11, () => 9),
          u8,
        ),
        device.upload([9, 9, 9, 9, 9], f16),
      ];
      const [words, other] = [device.upload([9, 9, 9, 9], f32), device.alloc(u8, 7)];
      const work: Builder = (c) => {
        c.fill(bytes.subarray(1, 6), 200);
        c.fill(bytes.subarray(8), 0);
        c.fill(halves.subarray(1, 4), -1.5);
        c.fill(words.subarray(1, 2), 0.25);
        c.copy(words.subarray(0, 2), words.subarray(2, 4));
        c.copy(bytes.subarray(3, 8), other.subarray(1, 6));
      };
      using commands = record(
        device,
        where === 'at the top' ? work : (c) => c.if(device.upload([1], i32), work),
      );
      commands.submit();
      expect(await Promise.all([bytes, halves, words, other].map(contentsOf))).toEqual([
        [9, 200, 200, 200, 200, 200, 9, 9, 0, 0, 0],
        [9, -1.5, -1.5, -1.5, 9],
        [9, 0.25, 9, 0.25],
        [0, 200, 200, 200, 9, 9, 0],
      ]);
    },
  );

  test('launches that may overlap each read their own counts, at each run', async () => {
    const device = await subject.shared();
    const jobs = [1, 2, 3].map((count) => ({
      counts: device.upload([count, 1, 1], u32),
      args: { visits: device.alloc(u32, 6), groups: device.alloc(u32, 3) },
    }));
    using commands = record(device, (c) => {
      for (const { args, counts } of jobs) c.launch(visit, args, { groups: counts });
    });
    commands.submit();
    device.fill(jobs[2]!.counts, 0);
    commands.submit();
    expect(await Promise.all(jobs.map(({ args }) => contentsOf(args.visits)))).toEqual([
      [2, 2, 0, 0, 0, 0],
      [2, 2, 2, 2, 0, 0],
      [1, 1, 1, 1, 1, 1],
    ]);
  });

  test('an update changes kernels, buffers, scalars and sizes, for later submits alone', async () => {
    const device = await subject.shared();
    const [x, first, second] = [device.upload([5, 6, 7], i32), device.alloc(i32, 3), device.alloc(i32, 5)];
    const copied = device.alloc(i32, 5);
    using commands = record(device, (c) => {
      c.fill(first.subarray(0, 1), 1);
      c.launch(mix, { k: 1, x, out: first }, { threads: [2] });
      c.copy(first.subarray(0, 1), copied.subarray(0, 1));
    });
    commands.submit();
    commands.update((c) => {
      c.fill(second, 4);
      c.launch(add, { a: x, b: x, out: second }, { threads: [3] });
      c.copy(second.subarray(1), copied.subarray(1));
    });
    commands.submit();
    expect(await Promise.all([first, second, copied].map(contentsOf))).toEqual([
      [37, 7, 0],
      [10, 12, 14, 4, 4],
      [37, 12, 14, 4, 4],
    ]);
  });

  test('an update may make independent commands depend on each other, and a size zero', async () => {
    const device = await subject.shared();
    const [a, b, c, d] = [1, 2, 3, 4].map((value) =>
      device.upload(
        tabulate(RAGGED, () => value),
        i32,
      ),
    ) as [Integers, Integers, Integers, Integers];
    const both =
      (...builders: Builder[]): Builder =>
      (recorder) =>
        builders.forEach((builder) => builder(recorder));
    using commands = record(device, both(mixing(0, a, b), mixing(0, c, d)));
    commands.submit();
    commands.update(both(mixing(0, a, b), mixing(0, b, d)));
    commands.submit();
    commands.update(both(mixing(0, a, b.subarray(0, 0)), mixing(0, a, c)));
    commands.submit();
    const finalB = (2 * 31 + 1) * 31 + 1;
    const values = await Promise.all([b, c, d].map(async (buffer) => [...new Set(await buffer.read())]));
    expect(values).toEqual([[finalB], [3 * 31 + 1], [(4 * 31 + 3) * 31 + finalB]]);
  });

  test('an update of another structure throws, and changes nothing', async () => {
    const device = await subject.shared();
    const [x, out] = [device.upload([1], i32), device.alloc(i32, 1)];
    using commands = record(device, (c) => [mixing(1, x, out)(c), mixing(2, x, out)(c)]);
    expect(() => commands.update((c) => [mixing(7, x, out)(c), c.fill(out, 0)])).toThrow(
      failure('invalid-argument', 'command 1'),
    );
    commands.submit();
    expect(await contentsOf(out)).toEqual([2 * 31 + 3]);
  });

  test('commands are switched off and on, and stay off through an update', async () => {
    const device = await subject.shared();
    const [x, out, copied] = [device.upload([1], i32), device.alloc(i32, 1), device.alloc(i32, 1)];
    const work =
      (k: number): Builder =>
      (c) => [
        c.fill(out, k),
        c.launch(countDown, { left: out }, { threads: [1] }),
        c.copy(out, copied),
        mixing(0, x, out)(c),
      ];
    using commands = record(device, work(5));
    const results: Promise<number[][]>[] = [];
    const run = (...off: number[]): void => {
      for (const id of [0, 1, 2]) commands.setEnabled(id, !off.includes(id));
      commands.submit();
      results.push(Promise.all([contentsOf(out), contentsOf(copied)]));
    };
    run(1);
    run(0, 2);
    commands.update(work(9));
    commands.submit();
    results.push(Promise.all([contentsOf(out), contentsOf(copied)]));
    run();
    expect((await Promise.all(results)).map((pair) => pair.flat())).toEqual([
      [156, 5],
      [155 * 31 + 1, 5],
      [155 * 31 * 31 + 1, 5],
      [8 * 31 + 1, 8],
    ]);
  });

  test('a nested buffer counts as it was, whatever becomes of it', async () => {
    const device = await subject.shared();
    const [x, out] = [device.upload([0], i32), device.alloc(i32, 1)];
    const inner = record(device, mixing(1, x, out), { mode: 'nested' });
    using commands = record(device, (c) => {
      c.nest(inner);
      inner.update(mixing(2, x, out));
      c.nest(inner);
      inner.setEnabled(0, false);
      c.nest(inner);
    });
    inner.dispose();
    commands.submit();
    expect(await contentsOf(out)).toEqual([33]);
  });

  test('a command buffer keeps its memory and kernels, and a queued run outlives it', async () => {
    const device = await subject.open();
    const [x, out] = [device.upload([7], i32), device.alloc(i32, 1)];
    const commands = record(device, mixing(0, x, out));
    x.dispose();
    device.release(mix);
    await device.trimMemory();
    const other = device.upload([1000], i32);
    commands.submit();
    expect(device.liveGraphs).toBe(1);
    commands.dispose();
    device.upload([2000], i32).dispose();
    expect([await contentsOf(out), await contentsOf(other)]).toEqual([[7], [1000]]);
    expect([device.liveGraphs, device.memoryUsage().allocations]).toEqual([0, 2]);
  });

  test('a device is disposed with command buffers alive and running', async () => {
    const device = await subject.open();
    const [x, out] = [device.upload([7], i32), device.alloc(i32, 1)];
    const commands = record(device, mixing(0, x, out));
    commands.submit();
    const result = contentsOf(out);
    await device.dispose();
    expect([await result, device.liveGraphs]).toEqual([[7], 0]);
    expect(() => commands.submit()).toThrow(failure('disposed'));
    commands.dispose();
  });

  test('a kernel that does not compile fails the run, and an update mends it', async () => {
    const device = await subject.open({}, (backend) => ({
      compile: (ir, options) =>
        ir.name === 'add' ? Promise.reject(new Error('no such opcode')) : backend.compile(ir, options),
    }));
    const [x, out] = [device.upload([3], i32), device.alloc(i32, 1)];
    const work =
      (launch: (scratch: Integers) => Builder): Builder =>
      (c) => {
        using scratch = c.alloc(i32, 1);
        launch(scratch)(c);
        c.copy(scratch, out);
      };
    using commands = record(
      device,
      work((scratch) => (c) => c.launch(add, { a: x, b: x, out: scratch }, { threads: [1] })),
    );
    commands.submit();
    await expect(out.read()).rejects.toEqual(failure('compile-failed', 'no such opcode'));
    await expect(device.sync()).rejects.toEqual(failure('compile-failed'));
    commands.update(work((scratch) => mixing(1, x, scratch)));
    commands.submit();
    expect(await contentsOf(out)).toEqual([4]);
  });

  test('a failed run spares what is switched off, and branches that all replace a value clean it', async () => {
    const device = await subject.open({}, (backend) => ({
      compile: (ir, options) =>
        ir.name === 'add' ? Promise.reject(new Error('no such opcode')) : backend.compile(ir, options),
    }));
    const [flag, spared, chosen, out] = [
      device.upload([1], i32),
      device.upload([5], i32),
      device.alloc(i32, 1),
      device.alloc(i32, 1),
    ];
    using commands = record(device, (c) => {
      c.launch(add, { a: flag, b: flag, out }, { threads: [1] });
      c.fill(spared, 0);
      c.if(
        flag,
        (c) => c.fill(chosen, 1),
        (c) => c.fill(chosen, 2),
      );
      c.copy(chosen, out);
    });
    commands.setEnabled(1, false);
    commands.submit();
    await expect(chosen.read()).rejects.toEqual(failure('compile-failed'));
    commands.setEnabled(0, false);
    commands.submit();
    expect([await contentsOf(spared), await contentsOf(out)]).toEqual([[5], [1]]);
  });

  test('an update that reads old scratch memory does not get it for new scratch', async () => {
    const device = await subject.shared();
    const [first, out] = [device.upload([6], i32), device.alloc(i32, 1)];
    let kept!: Integers;
    using commands = record(device, (c) => [c.copy(first, out), c.copy(out, (kept = c.alloc(i32, 1)))]);
    commands.submit();
    commands.update((c) => {
      c.copy(kept, out);
      kept.dispose();
      c.copy(device.upload([9], i32), c.alloc(i32, 1));
    });
    commands.submit();
    commands.submit();
    expect(await contentsOf(out)).toEqual([6]);
  });

  test('a profile has one span for a run', async () => {
    const device = await subject.shared();
    const [counter, out] = [device.alloc(i32, 1), device.alloc(i32, 1)];
    using commands = record(device, (c) => c.for(3, counter, mixing(0, counter, out)), { name: 'three' });
    const { spans } = await device.profile(() => commands.submit());
    const runs = spans.filter(({ kind }) => kind === 'graph');
    expect(runs.map(({ name, durationMs }) => [name, durationMs >= 0 && durationMs < 60_000])).toEqual([
      ['three', true],
    ]);
    expect(await contentsOf(out)).toEqual([33]);
  });
}
