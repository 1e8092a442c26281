import { record, type Builder, type Recorder } from '@lanewise/command-buffer';
import { i32, u32 } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import { add, countDown, mix, visit } from '../cases/everyday-kernels.js';
import type { Subject } from '../subject.js';
import { contentsOf, failure } from './expectations.js';

type Integers = DeviceBuffer<'i32'>;

const ONE = { threads: [1] } as const;

/** Leaves a trace of `k`, and of its place in the order, in `log`. */
function note(c: Recorder, log: Integers, k: number, x: Integers = c.alloc(i32, 1)): void {
  c.launch(mix, { k, x, out: log }, ONE);
}

function traceOf(notes: readonly number[]): number[] {
  return [notes.reduce((held, k) => (Math.imul(held, 31) + k) | 0, 0)];
}

function repeated(notes: readonly number[], times: number): number[] {
  return Array.from({ length: times }, () => notes).flat();
}

export function testControlFlow(subject: Subject): void {
  test('if reads its flag at each run, and takes one branch though that changes the flag', async () => {
    const device = await subject.shared();
    const [flag, log] = [device.alloc(i32, 1), device.alloc(i32, 1)];
    const flipping =
      (k: number, value: number): Builder =>
      (c) => {
        note(c, log, k);
        c.fill(flag, value);
      };
    using commands = record(device, (c) => {
      c.if(flag, (c) => note(c, log, 1));
      c.if(flag, flipping(2, 0), flipping(3, -(2 ** 31)));
    });
    for (let run = 0; run < 3; run++) commands.submit();
    expect(await contentsOf(log)).toEqual(traceOf([3, 1, 2, 3]));
  });

  test.each([1, 2, 3, 8, 9, 20])(
    'case picks among %i branches, and the last when out of range',
    async (count) => {
      const device = await subject.shared();
      const [index, log] = [device.alloc(i32, 1), device.alloc(i32, 1)];
      const branches = Array.from({ length: count }, (_, k): Builder => (c) => {
        note(c, log, k + 1);
        c.fill(index, k + 1);
      });
      using commands = record(device, (c) => c.case(index, branches));
      const indices = [...branches.keys(), count, -1, 2 ** 31 - 1];
      for (const value of indices) {
        device.fill(index, value);
        commands.submit();
      }
      expect(await contentsOf(log)).toEqual(
        traceOf(indices.map((k) => (k >= 0 && k < count ? k + 1 : count))),
      );
    },
  );

  test('empty branches and bodies do nothing, and end', async () => {
    const device = await subject.shared();
    const [flag, counter, log] = [device.upload([1], u32), device.alloc(u32, 1), device.alloc(i32, 1)];
    using commands = record(device, (c) => {
      c.if(
        flag,
        () => {},
        (c) => note(c, log, 1),
      );
      c.if(flag, (c) => c.barrier());
      c.case(flag, []);
      c.case(flag, [() => {}, (c) => c.fill(log.subarray(1), 9), () => {}]);
      c.for(3, counter, () => {});
      c.while(flag, () => {}, { maxIterations: 5 });
      note(c, log, 2);
    });
    commands.submit();
    expect([await contentsOf(log), await contentsOf(counter)]).toEqual([traceOf([2]), [3]]);
  });

  test.each([0, 1, 5, 700])(
    'for sets the counter before each of %i passes, whatever the body stores',
    async (passes) => {
      const device = await subject.shared();
      const [counter, log] = [device.upload([77, 78], i32), device.alloc(i32, 1)];
      using commands = record(device, (c) =>
        c.for(passes, counter, (c) => {
          note(c, log, 1, counter);
          c.fill(counter.subarray(0, 1), 1000);
        }),
      );
      commands.submit();
      commands.submit();
      const once = Array.from({ length: passes }, (_, pass) => pass + 1);
      expect([await contentsOf(log), await contentsOf(counter)]).toEqual([
        traceOf(repeated(once, 2)),
        [passes, 78],
      ]);
    },
  );

  test.each([0, 1, 4, 5, 300])('while tests its flag before each of %i passes', async (passes) => {
    const device = await subject.shared();
    const [left, log] = [device.upload([passes], i32), device.alloc(i32, 1)];
    using commands = record(device, (c) => {
      c.while(left, (c) => {
        c.launch(countDown, { left }, ONE);
        note(c, log, 1);
      });
      note(c, log, 2);
    });
    commands.submit();
    expect(await contentsOf(log)).toEqual(traceOf([...repeated([1], passes), 2]));
  });

  test.each([
    [4, Infinity, 3],
    [1, Infinity, 0],
    [9, 2, 2],
    [9, 0, 0],
    [3, 2, 2],
  ])(
    "a while's condition runs before each test, from %i with at most %d passes",
    async (start, maxIterations, passes) => {
      const device = await subject.shared();
      const [left, log] = [device.upload([start], i32), device.alloc(i32, 1)];
      const condition: Builder = (c) => {
        c.launch(countDown, { left }, ONE);
        note(c, log, 1);
      };
      using commands = record(device, (c) =>
        c.while(left, (c) => note(c, log, 2), { condition, maxIterations }),
      );
      commands.submit();
      expect(await contentsOf(log)).toEqual(traceOf([...repeated([1, 2], passes), 1]));
      expect(await contentsOf(left)).toEqual([start - passes - 1]);
    },
  );

  test('a loop that has ended stays so, though its condition would set the flag again', async () => {
    const device = await subject.shared();
    const [flag, one, log] = [device.upload([-3], i32), device.upload([1], i32), device.alloc(i32, 1)];
    const condition: Builder = (c) => c.launch(add, { a: flag, b: one, out: flag }, ONE);
    using commands = record(device, (c) => c.while(flag, (c) => note(c, log, 1), { condition }));
    commands.submit();
    expect([await contentsOf(log), await contentsOf(flag)]).toEqual([traceOf([1, 1]), [0]]);
  });

  test('an inner loop starts afresh on each pass of the outer one', async () => {
    const device = await subject.shared();
    const [outer, inner, counter, log] = [
      device.upload([3], i32),
      device.alloc(i32, 1),
      device.alloc(i32, 1),
      device.alloc(i32, 1),
    ];
    using commands = record(device, (c) =>
      c.while(outer, (c) => {
        c.copy(outer, inner);
        const body: Builder = (c) => {
          c.for(2, counter, (c) => note(c, log, 5, counter));
          c.launch(countDown, { left: inner }, ONE);
        };
        c.while(inner, body, { maxIterations: 2 });
        c.launch(countDown, { left: outer }, ONE);
      }),
    );
    commands.submit();
    expect(await contentsOf(log)).toEqual(traceOf(repeated([5, 6], 2 + 2 + 1)));
  });

  test('nothing in a branch that is not taken has an effect', async () => {
    const device = await subject.shared();
    const [off, on, counts] = [device.alloc(i32, 1), device.upload([1], i32), device.upload([1, 1, 1], u32)];
    const [kept, visits] = [device.upload([1, 2, 3, 4], i32), device.alloc(u32, 2)];
    const groups = device.alloc(u32, 3);
    using commands = record(device, (c) => {
      c.launch(visit, { visits, groups }, { groups: counts });
      c.if(off, (c) => {
        c.fill(kept, 0);
        c.copy(kept.subarray(0, 2), kept.subarray(2, 4));
        c.copy(on, kept.subarray(1, 2));
        c.launch(visit, { visits, groups }, { groups: counts });
        c.for(2 ** 31 - 1, kept, (c) => c.fill(kept, 5));
        c.while(on, (c) => c.fill(kept, 6));
        c.if(
          off,
          () => {},
          (c) => c.fill(kept, 7),
        );
      });
    });
    commands.submit();
    expect([await contentsOf(kept), await contentsOf(visits)]).toEqual([
      [1, 2, 3, 4],
      [1, 1],
    ]);
  });

  test('a body can launch 65,537 groups, given directly and from a buffer', async () => {
    const device = await subject.shared();
    const [flag, counts] = [device.upload([1], i32), device.upload([65_537, 1, 1], u32)];
    const args = { visits: device.alloc(u32, 2 * 65_537), groups: device.alloc(u32, 3) };
    using commands = record(device, (c) =>
      c.if(flag, (c) => {
        c.launch(visit, args, { groups: [65_537] });
        c.launch(visit, args, { groups: counts });
      }),
    );
    commands.submit();
    expect(new Set(await args.visits.read())).toEqual(new Set([2]));
  });

  test('scratch memory in a body is zeros on every pass', async () => {
    const device = await subject.shared();
    const [counter, log] = [device.alloc(i32, 1), device.alloc(i32, 1)];
    using commands = record(device, (c) => {
      const early = c.alloc(i32, 1);
      c.fill(early, 100);
      c.for(3, counter, (c) => {
        note(c, log, 0, early);
        early.dispose();
        for (const k of [1, 2]) {
          using scratch = c.alloc(i32, 1);
          note(c, scratch, k, counter);
          note(c, log, 0, scratch);
        }
      });
    });
    commands.submit();
    commands.submit();
    expect(await contentsOf(log)).toEqual(traceOf(repeated([100, 1, 2, 100, 2, 3, 100, 3, 4], 2)));
  });

  test('bodies nest 32 deep', async () => {
    const device = await subject.shared();
    const [flag, counter, log] = [device.upload([1], i32), device.alloc(i32, 1), device.alloc(i32, 1)];
    const level =
      (depth: number): Builder =>
      (c) => {
        if (depth === 32) return note(c, log, 7);
        const inner = level(depth + 1);
        if (depth % 4 === 0) c.if(flag, inner);
        else if (depth % 4 === 1) c.for(1, counter, inner);
        else if (depth % 4 === 2) c.while(flag, inner, { maxIterations: 1 });
        else c.while(flag, () => {}, { condition: inner, maxIterations: 0 });
      };
    using commands = record(device, level(0));
    commands.submit();
    expect(await contentsOf(log)).toEqual([7]);
  });

  test('a while that has run is updated to other buffers and another limit, and runs again', async () => {
    const device = await subject.shared();
    const loop =
      (left: Integers, log: Integers, k: number, maxIterations?: number): Builder =>
      (c) => {
        const body: Builder = (c) => {
          c.launch(countDown, { left }, ONE);
          note(c, log, k);
        };
        c.while(left, body, { maxIterations });
      };
    const [first, second, third] = [device.alloc(i32, 1), device.alloc(i32, 1), device.alloc(i32, 1)];
    using commands = record(device, loop(device.upload([3], i32), first, 1));
    commands.submit();
    await device.sync();
    commands.update(loop(device.upload([9], i32), second, 2, 6));
    commands.submit();
    commands.update(loop(device.upload([0], i32), third, 3));
    commands.submit();
    expect(await Promise.all([first, second, third].map(contentsOf))).toEqual([
      traceOf([1, 1, 1]),
      traceOf(repeated([2], 6)),
      [0],
    ]);
  });

  test('branches, loops and whole bodies can be switched off', async () => {
    const device = await subject.shared();
    const [flag, counter, log] = [device.upload([1], i32), device.alloc(i32, 1), device.alloc(i32, 1)];
    using inner = record(device, (c) => c.if(flag, (c) => note(c, log, 4, flag)), { mode: 'nested' });
    const ids: number[] = [];
    using commands = record(device, (c) => {
      ids.push(c.if(flag, (c) => note(c, log, 1, flag)));
      ids.push(c.for(2, counter, (c) => note(c, log, 2, flag)));
      ids.push(c.while(flag, (c) => note(c, log, 3, flag), { maxIterations: 1 }));
      ids.push(c.nest(inner));
    });
    for (const offset of [0, 1]) {
      device.fill(counter, 9);
      for (const id of ids) commands.setEnabled(id + offset, false);
      commands.submit();
      expect([await contentsOf(log), await contentsOf(counter)]).toEqual([[0], [offset === 0 ? 9 : 2]]);
      for (const id of ids) commands.setEnabled(id + offset, true);
    }
    commands.submit();
    expect(await contentsOf(log)).toEqual(traceOf([2, 3, 3, 4, 5]));
  });

  test('a launch that fails ends its loop, and the next run starts clean', async () => {
    const device = await subject.open();
    const [flag, counts] = [device.upload([1], i32), device.upload([2 ** 30, 1, 1], u32)];
    const [visits, groups] = [device.alloc(u32, 2), device.alloc(u32, 3)];
    using commands = record(device, (c) => {
      c.fill(flag, 1);
      c.fill(groups, 0);
      c.while(flag, (c) => {
        c.fill(visits, 0);
        c.launch(visit, { visits, groups }, { groups: counts });
        c.copy(visits.view(i32).subarray(0, 1), flag);
        c.if(
          flag,
          (c) => c.fill(flag, 0),
          (c) => c.fill(flag, 1),
        );
      });
    });
    commands.submit();
    await expect(device.sync()).rejects.toEqual(failure('limit-exceeded'));
    await expect(groups.read()).rejects.toEqual(failure('limit-exceeded'));
    device.fill(counts, 1);
    commands.submit();
    expect([await contentsOf(groups), await contentsOf(flag)]).toEqual([[1, 1, 1], [0]]);
    await device.sync();
  });
}
