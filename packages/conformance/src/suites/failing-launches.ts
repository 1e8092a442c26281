/** Launches that fail from inside their kernel, on a stream and in a command buffer. */
import { record, type Builder } from '@lanewise/command-buffer';
import { i32, input, kernel, output, u32, type Kernel, type KernelArray } from '@lanewise/core';
import { rewrite, type SourcePosition } from '@lanewise/core/compiler';
import type { Device, DeviceBuffer } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import { mix } from '../cases/everyday-kernels.js';
import {
  power,
  powerAtBarriers,
  powerInSubgroups,
  powersInLoop,
  twoPowers,
  uniformPower,
} from '../cases/failing-kernels.js';
import type { Interference, Subject } from '../subject.js';
import { contentsOf, failure } from './expectations.js';

type Integers = DeviceBuffer<'i32'>;

/** With this exponent a base of 3 fails, and 0 and 1 do not. */
const LARGE = 40;
const ONE = { threads: [1] } as const;

/** Zeros and ones, with a 3 at each of `places`. */
function bases(length: number, ...places: number[]): number[] {
  return Array.from({ length }, (_, i) => (places.includes(i) ? 3 : i % 2));
}

function powersOf(values: readonly number[], k: number): number[] {
  return values.map((value) => value ** k % 7);
}

function overflowIn({ name }: Kernel): Error {
  return failure('integer-overflow', `kernel ${JSON.stringify(name)}, line `);
}

async function positionOf(outcome: Promise<unknown>): Promise<SourcePosition> {
  const error: unknown = await outcome.catch((reason: unknown) => reason);
  expect(error).toEqual(failure('integer-overflow'));
  const { message, position } = error as { message: string; position: SourcePosition };
  const quoted = position.source.text.slice(position.start, position.end);
  // A minifier may have renamed the operands, or have written a call.
  expect(quoted).toMatch(/^[^=]*(\*\*|pow)[^=]*% ?7$/);
  expect(message).toContain(quoted);
  return position;
}

/** The stream reports the failure once, and `out` holds it. */
async function expectFailed(device: Device, culprit: Kernel, out: DeviceBuffer): Promise<void> {
  await expect(out.read()).rejects.toEqual(overflowIn(culprit));
  await expect(device.sync()).rejects.toEqual(overflowIn(culprit));
  await device.sync();
}

/** So that no launch waits for a compiler, which would end its batch. */
async function prepare(device: Device, ...kernels: Kernel[]): Promise<void> {
  await Promise.all([...kernels.map((each) => device.prepare(each)), device.sync()]);
}

function traceOf(steps: number): number[] {
  return [Array.from({ length: steps }).reduce((held: number, _, k) => (Math.imul(held, 31) + k) | 0, 0)];
}

/** Has `count` buffer arguments, and uses them all. */
function powerOfSum(count: number): Kernel {
  const names = Array.from({ length: count - 1 }, (_, index) => `x${index}`);
  const inputs = Object.fromEntries(names.map((name) => [name, input(i32)]));
  return kernel(
    {
      name: 'power of a sum',
      args: { ...inputs, k: i32, out: output(i32) },
      workgroup: [1],
      uses: { names },
    },
    (args, { names }) => {
      const buffers = args as unknown as Record<string, KernelArray>;
      let sum = 0;
      for (const name of names) sum = (sum + buffers[name]![0]!) | 0;
      args.out[0] = sum ** args.k % 7;
    },
  );
}

/** A thread whose `x` is not negative never leaves the loop, once `failingAtStores` has been over it. */
const endless = kernel(
  { name: 'endless', args: { x: input(i32), out: output(i32) } },
  ({ x, out }, { globalId: { x: i } }) => {
    for (let pass = 0; x[i]! >= 0; pass = (pass + 1) | 0) if (pass === x[i]) out[i] = pass;
  },
);

const failingAtStores: Interference = (backend) => ({
  compile: (ir, options) => {
    const failing = rewrite(ir, ({ kind, at }, out) => {
      if (kind !== 'store') return undefined;
      out.emit({ kind: 'fail', code: 'integer-overflow', site: 300, message: 'Far enough.', args: [], at });
      return [];
    });
    return backend.compile(failing, options);
  },
});

export function testFailingLaunches(subject: Subject): void {
  for (const mode of subject.settings.modes) {
    for (const origin of ['given directly', 'from a buffer']) {
      test.each([
        [1, 0],
        [67, 66],
        [50_000, 31_001],
      ])(`of %i threads, ${origin} and ${mode}, thread %i fails the launch`, async (count, place) => {
        const device = await subject.open();
        const values = bases(count, place);
        const [x, out] = [device.upload(values, i32), device.alloc(i32, count)];
        const threads = origin === 'from a buffer' ? device.upload([count, 1, 1], u32) : [count];
        device.launch(power, { k: LARGE, x, out }, { threads, mode });
        await positionOf(out.read());
        await expectFailed(device, power, out);
        device.fill(out, 0);
        device.launch(power, { k: 5, x, out }, { threads, mode });
        expect(await contentsOf(out)).toEqual(powersOf(values, 5));
        await device.sync();
      });
    }
  }

  test('the threads that a partial group lacks do not fail', async () => {
    const device = await subject.open();
    for (const count of [1, 5, 67]) {
      const x = device.upload([...bases(count), ...Array<number>(64).fill(3)], i32);
      for (const threads of [[count], device.upload([count, 1, 1], u32)]) {
        const out = device.alloc(i32, x.length);
        device.launch(power, { k: LARGE, x, out }, { threads });
        expect(await contentsOf(out.subarray(0, count))).toEqual(powersOf(bases(count), LARGE));
      }
    }
  });

  test('a thread that has left a loop, or skips a branch, does not fail there', async () => {
    const device = await subject.open();
    const values = bases(70, 2, 33, 69);
    const counts = values.map((value, i) => (value === 3 ? i % 2 : i % 9));
    const [x, passes, out] = [device.upload(values, i32), device.upload(counts, i32), device.alloc(i32, 70)];
    device.launch(powersInLoop, { k: LARGE, x, passes, out }, { threads: [70] });
    expect(await contentsOf(out)).toEqual(values.map((value, i) => value * (counts[i]! >> 1)));
    device.fill(passes.subarray(33, 34), 2);
    device.launch(powersInLoop, { k: LARGE, x, passes, out }, { threads: [70] });
    await expectFailed(device, powersInLoop, out);
  });

  test('a failure that all threads would share needs one that gets there', async () => {
    const device = await subject.open();
    const args = {
      k: LARGE,
      x: device.upload([3], i32),
      chosen: device.alloc(i32, 70),
      out: device.alloc(i32, 70),
    };
    device.fill(args.chosen.subarray(69), 1);
    device.launch(uniformPower, args, { threads: [69] });
    await device.sync();
    device.launch(uniformPower, args, { threads: [70] });
    await expectFailed(device, uniformPower, args.out);
  });

  test('one thread fails between barriers, and its group is not left waiting', async () => {
    const device = await subject.open();
    const values = bases(48, 21);
    const args = { rounds: 3, x: device.upload(values, i32), out: device.alloc(i32, 48) };
    for (const groups of [[3], device.upload([3, 1, 1], u32)]) {
      device.launch(powerAtBarriers, { ...args, k: LARGE }, { groups });
      await expectFailed(device, powerAtBarriers, args.out);
      device.fill(args.out, 0);
      device.launch(powerAtBarriers, { ...args, k: 3 }, { groups });
      expect(await contentsOf(args.out)).toEqual(values.map((_, i) => 3 * (values[i ^ 15]! ** 3 % 7)));
    }
  });

  test('one thread fails before a subgroup operation', async ({ skip }) => {
    const device = await subject.open();
    if (!device.info.features.subgroups) skip('info.features.subgroups is false');
    const [x, out] = [device.upload(bases(64, 37), i32), device.alloc(i32, 64)];
    device.launch(powerInSubgroups, { k: LARGE, x, out }, { groups: [2] });
    await expectFailed(device, powerInSubgroups, out);
  });

  test('a kernel with as many buffers as the device allows can fail', async () => {
    const device = await subject.open();
    const { maxBuffers } = device.info.limits;
    const wide = powerOfSum(maxBuffers);
    const inputs = Array.from(
      { length: maxBuffers - 1 },
      (_, i) => [`x${i}`, device.upload([i < 3 ? 1 : 0], i32)] as const,
    );
    const out = device.alloc(i32, 1);
    for (const threads of [[1], device.upload([1, 1, 1], u32)]) {
      device.launch(wide, { ...Object.fromEntries(inputs), k: LARGE, out }, { threads });
      await expectFailed(device, wide, out);
      device.fill(out, 0);
      device.launch(wide, { ...Object.fromEntries(inputs), k: 5, out }, { threads });
      expect(await contentsOf(out)).toEqual(powersOf([3], 5));
    }
  });

  test('a failure stops a thread that would never end', async () => {
    const device = await subject.open({}, failingAtStores);
    const limits = Array.from({ length: 200 }, (_, i) => (i % 3 === 0 ? -1 : 1000 + i));
    const [x, out] = [device.upload(limits, i32), device.alloc(i32, 200)];
    device.launch(endless, { x, out }, { threads: [200] });
    await expect(out.read()).rejects.toEqual(failure('integer-overflow', 'Far enough.'));
  });

  test('each of the launches that fail in one batch has its own line, and poisons what depends on it', async () => {
    const device = await subject.open();
    const [good, bad] = [device.upload([1], i32), device.upload([3], i32)];
    const outs = Array.from({ length: 5 }, () => device.alloc(i32, 1));
    const [first, sound, second, third, derived] = outs as [Integers, Integers, Integers, Integers, Integers];
    await prepare(device, power, twoPowers, mix);
    device.launch(twoPowers, { k: LARGE, x: bad, y: good, out: first }, ONE);
    device.launch(power, { k: LARGE, x: good, out: sound }, ONE);
    device.launch(twoPowers, { k: LARGE, x: good, y: bad, out: second }, ONE);
    device.launch(power, { k: LARGE, x: bad, out: third }, ONE);
    device.launch(mix, { k: 0, x: second, out: derived }, ONE);
    const [early, late, inherited] = await Promise.all(
      [first, second, derived].map((out) => positionOf(out.read())),
    );
    expect(early!.end).toBeLessThan(late!.start);
    expect(inherited).toEqual(late);
    expect(await contentsOf(sound)).toEqual([1]);
    await expect(third.read()).rejects.toEqual(overflowIn(power));
    await expectFailed(device, twoPowers, first);
  });

  test('of the same launch twice, only the one whose data is bad fails', async () => {
    const device = await subject.open();
    const args = { k: LARGE, x: device.upload([1], i32), out: device.alloc(i32, 1) };
    const [before, after] = [device.alloc(i32, 1), device.alloc(i32, 1)];
    await prepare(device, power);
    for (const [base, copy] of [
      [1, before],
      [3, undefined],
      [1, after],
    ] as const) {
      device.fill(args.x, base);
      device.launch(power, args, ONE);
      if (copy) device.copy(args.out, copy);
    }
    await expect(device.sync()).rejects.toEqual(overflowIn(power));
    expect([await contentsOf(before), await contentsOf(after)]).toEqual([[1], [1]]);
  });

  test('kernels that compile to the same code each quote their own text', async () => {
    const device = await subject.open();
    const twin = kernel({ name: 'power', args: power.args }, (args, { globalId }) => {
      const { x: i } = globalId;
      args.out[i] = args.x[i]! ** args.k % 7;
    });
    const texts: string[] = [];
    for (const each of [power, twin]) {
      const out = device.alloc(i32, 1);
      device.launch(each, { k: LARGE, x: device.upload([3], i32), out }, ONE);
      texts.push((await positionOf(out.read())).source.text);
    }
    expect(texts[0]).not.toBe(texts[1]);
  });

  test.each([1, 3, 1024])(
    'in batches of %i, work that does not depend on a failure runs once and in order',
    async (maxBatch) => {
      const device = await subject.open({ maxBatch });
      const [good, bad, log] = [device.upload([1], i32), device.upload([3], i32), device.alloc(i32, 1)];
      // Large enough that a backend may write it from the host, between stretches of other work.
      const large = device.alloc(i32, 5000);
      const outs = Array.from({ length: 30 }, () => device.alloc(i32, 1));
      const fails = (step: number): boolean => step % 7 === 2 || step === 10;
      await prepare(device, power, mix);
      outs.forEach((out, step) => {
        device.launch(power, { k: LARGE, x: fails(step) ? bad : good, out }, ONE);
        device.launch(mix, { k: step % 4, x: large, out: log }, ONE);
        if (step % 4 === 3) device.write(large, new Int32Array(large.length).fill(step + 1));
      });
      const reads = await Promise.all(outs.map((out) => contentsOf(out).catch((error: unknown) => error)));
      expect(reads).toEqual(outs.map((_, step) => (fails(step) ? overflowIn(power) : [1])));
      expect(await contentsOf(log)).toEqual(traceOf(outs.length));
    },
  );

  test('a failure is not missed by a program that never yields', async () => {
    const device = await subject.open({ maxBatch: 4 });
    const [good, bad] = [device.upload([1], i32), device.upload([3], i32)];
    const [sound, lost] = [device.alloc(i32, 1), device.alloc(i32, 1)];
    await prepare(device, power);
    for (let step = 0; step < 40; step++) {
      device.launch(
        power,
        step === 21 ? { k: LARGE, x: bad, out: lost } : { k: LARGE, x: good, out: sound },
        ONE,
      );
      // The device has time to finish a batch before the runtime next asks.
      for (const until = performance.now() + 1; performance.now() < until;);
    }
    expect(await contentsOf(sound)).toEqual([1]);
    await expectFailed(device, power, lost);
  });

  test('the last of 3,000 launches in one batch fails alone', async () => {
    const device = await subject.open({ maxBatch: 4096 });
    const args = { k: LARGE, x: device.upload([1], i32), out: device.alloc(i32, 1) };
    const [bad, lost] = [device.upload([3], i32), device.alloc(i32, 1)];
    await prepare(device, power);
    for (let step = 1; step < 3000; step++) device.launch(power, args, ONE);
    device.launch(power, { k: LARGE, x: bad, out: lost }, ONE);
    expect(await contentsOf(args.out)).toEqual([1]);
    await expectFailed(device, power, lost);
  });
}

export function testFailingCommands(subject: Subject): void {
  for (const origin of ['given directly', 'from a buffer']) {
    test(`a kernel fails a run only in a branch that is taken, with threads ${origin}`, async () => {
      const device = await subject.open();
      const [flag, good, bad] = [device.alloc(i32, 1), device.upload([1], i32), device.upload([3], i32)];
      const out = device.alloc(i32, 1);
      const threads = origin === 'from a buffer' ? device.upload([1, 1, 1], u32) : [1];
      using commands = record(device, (c) => {
        c.fill(out, 0);
        c.launch(power, { k: LARGE, x: good, out }, { threads });
        c.if(flag, (c) => c.launch(twoPowers, { k: LARGE, x: good, y: bad, out }, { threads }));
      });
      for (const isTaken of [0, 1, 0, 1, 0]) {
        device.fill(flag, isTaken);
        commands.submit();
        if (!isTaken) expect(await contentsOf(out)).toEqual([1]);
        else await positionOf(out.read()).then(() => expectFailed(device, twoPowers, out));
      }
      await device.sync();
    });
  }

  const loops: Record<string, (flag: Integers, counter: Integers, body: Builder) => Builder> = {
    while: (flag, _, body) => (c) => c.while(flag, body),
    "while's condition": (flag, _, condition) => (c) => c.while(flag, () => {}, { condition }),
    for: (_, counter, body) => (c) => c.for(2 ** 31 - 1, counter, body),
    'for in a while': (flag, counter, body) => (c) => c.while(flag, (c) => c.for(3, counter, body)),
  };
  test.each(Object.keys(loops))('a kernel that fails in the sixth pass of a %s ends it', async (name) => {
    const device = await subject.open();
    const [flag, counter, out] = [device.upload([1], i32), device.alloc(i32, 1), device.alloc(i32, 1)];
    const [queue, x] = [device.upload([0, 1, 0, 1, 0, 3, 1], i32), device.alloc(i32, 7)];
    const body: Builder = (c) => {
      c.launch(power, { k: LARGE, x: queue, out }, ONE);
      c.copy(queue.subarray(1), x.subarray(0, 6));
      c.copy(x, queue);
    };
    using commands = record(device, loops[name]!(flag, counter, body));
    commands.submit();
    await expectFailed(device, power, out);
    device.launch(power, { k: LARGE, x: flag, out }, ONE);
    expect(await contentsOf(out)).toEqual([1]);
  });

  test('of runs that follow each other closely, only those whose data is bad fail', async () => {
    const device = await subject.open();
    const [x, out] = [device.alloc(i32, 1), device.alloc(i32, 1)];
    const values = [1, 3, 1, 0, 3, 3, 1, 1];
    const copies = values.map(() => device.alloc(i32, 1));
    using commands = record(device, (c) => c.launch(power, { k: LARGE, x, out }, ONE));
    await prepare(device, power);
    values.forEach((value, run) => {
      device.fill(x, value);
      commands.submit();
      device.copy(out, copies[run]!);
    });
    const reads = await Promise.all(copies.map((copy) => contentsOf(copy).catch((error: unknown) => error)));
    expect(reads).toEqual(values.map((value) => (value === 3 ? overflowIn(power) : [value])));
  });

  test('an update takes a failure out of a command buffer, with no wait between the runs', async () => {
    const device = await subject.open();
    const x = device.upload([3], i32);
    const [lost, powered, mixed] = [device.alloc(i32, 1), device.alloc(i32, 1), device.alloc(i32, 1)];
    using commands = record(device, (c) => c.launch(power, { k: LARGE, x, out: lost }, ONE));
    await prepare(device, power, mix);
    commands.submit();
    commands.update((c) => c.launch(power, { k: 5, x, out: powered }, ONE));
    commands.submit();
    commands.update((c) => c.launch(mix, { k: 5, x, out: mixed }, ONE));
    commands.submit();
    expect([await contentsOf(powered), await contentsOf(mixed)]).toEqual([powersOf([3], 5), [8]]);
    await expectFailed(device, power, lost);
  });

  test('two kernels that fail side by side fail the run with the line of one', async () => {
    const device = await subject.open();
    const [good, bad] = [device.alloc(i32, 5000), device.upload(Array<number>(5000).fill(3), i32)];
    const [left, right] = [device.alloc(i32, 5000), device.alloc(i32, 5000)];
    using commands = record(device, (c) => {
      c.launch(power, { k: LARGE, x: bad, out: left }, { threads: [5000] });
      c.launch(twoPowers, { k: LARGE, x: good, y: bad, out: right }, { threads: [5000] });
    });
    commands.submit();
    expect(await positionOf(left.read())).toEqual(await positionOf(right.read()));
  });
}
