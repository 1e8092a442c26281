import { i32, LanewiseError } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import { add, bump, reverse } from './kernels.js';
import { openMock, seeded } from './mock-backend.js';

const FAILS = 13;
const SEEDS = Number(process.env['LANEWISE_SEEDS'] ?? 300);

/** A buffer, and the values that it would hold if all work ran in order. NaN stands for poison. */
interface Twin {
  readonly buffer: DeviceBuffer<'i32'>;
  readonly model: Float64Array;
}

const isPoisoned = (model: Float64Array) => model.some(Number.isNaN);

async function runRandomProgram(seed: number) {
  const random = seeded(seed);
  const pick = <T>(items: readonly T[]) => items[random(items.length)]!;
  const afterFailure = pick([undefined, 'halt', 'go on'] as const);
  const { device, backend } = openMock(
    {
      pace: pick(['manual', 'manual', 'manual', 'now']),
      maxStreams: 1 + random(3),
      pipelineDepth: afterFailure ? pick([1, 2, 3]) : 1,
      afterFailure,
      pooling: pick(['sliced', 'whole']),
      direct: random(2) === 0,
      fail: (command) =>
        'scalars' in command && command.scalars[0] === FAILS
          ? new LanewiseError('data-race', 'injected')
          : undefined,
      compile: async ({ name }) => {
        for (let delay = random(30); delay > 0; delay--) await Promise.resolve();
        if (name === 'reverse') throw new Error('injected');
      },
    },
    {
      maxBatch: pick([1, 3, 1024]),
      scheduling: pick(['interleaved', 'sequential']),
      // A small limit makes new buffers take memory that queued work still uses.
      memoryLimit: pick([6 * 256, 2 ** 16]),
    },
  );
  const streams = [device, ...Array.from({ length: pick([0, 1, 2, 3, 12]) }, () => device.createStream())];
  const twins: Twin[] = [];
  const views: DeviceBuffer[] = [];
  const checks: Promise<unknown>[] = [];
  const outcomes: [actual: unknown, expected: unknown][] = [];
  const part = ({ buffer, model }: Twin): Twin => {
    const start = 4 * random(2);
    views.push(buffer.subarray(start, start + 4));
    return { buffer: views.at(-1) as DeviceBuffer<'i32'>, model: model.subarray(start, start + 4) };
  };
  const check = (reading: Promise<ArrayLike<number>>, model: Float64Array) => {
    const expected = isPoisoned(model) ? 'poisoned' : [...model];
    const settled = reading.then(
      (values) => Array.from(values),
      (error: Error) => (error.message.includes('injected') ? 'poisoned' : error),
    );
    checks.push(settled.then((actual) => outcomes.push([actual, expected])));
  };
  const stepDevice = async () => {
    const busy = [...backend.running.keys()].filter((queue) => backend.running[queue]!.length > 0);
    if (busy.length > 0) backend.step(pick(busy));
    await Promise.resolve();
  };

  for (let step = 0; step < 150; step++) {
    const stream = pick(streams);
    if (twins.length < 2 || (twins.length < 6 && random(5) === 0)) {
      const values = Array.from({ length: 8 }, () => random(100));
      if (random(2)) twins.push({ buffer: stream.upload(values, i32), model: Float64Array.from(values) });
      else twins.push({ buffer: stream.alloc(i32, 8), model: new Float64Array(8) });
      continue;
    }
    const whole = random(2) === 0;
    const [a, b, out] = [0, 1, 2].map(() => (whole ? pick(twins) : part(pick(twins)))) as [Twin, Twin, Twin];
    const { length } = out.model;
    const threads = pick([length, length, length - 1]);
    const k = random(12) === 0 ? FAILS : random(10);
    const action = random(12);
    if (action < 3) {
      stream.launch(add, { k, a: a.buffer, b: b.buffer, out: out.buffer }, { threads: [threads] });
      if (k === FAILS || isPoisoned(a.model) || isPoisoned(b.model)) out.model.fill(NaN);
      else {
        const sums = a.model.map((value, i) => (value + 3 * b.model[i]! + k) | 0).subarray(0, threads);
        out.model.set(
          threads === length ? sums : sums.map((sum, i) => (Number.isNaN(out.model[i]) ? NaN : sum)),
        );
      }
    } else if (action === 3) {
      stream.launch(bump, { k, out: out.buffer }, { threads: [threads] });
      if (k === FAILS || isPoisoned(out.model)) out.model.fill(NaN);
      else out.model.set(out.model.subarray(0, threads).map((value) => (2 * value + k) | 0));
    } else if (action === 4) {
      stream.copy(a.buffer, out.buffer);
      const same = a.model.buffer === out.model.buffer && a.model.byteOffset === out.model.byteOffset;
      if (!same && isPoisoned(a.model)) out.model.fill(NaN);
      else out.model.set(a.model);
    } else if (action === 5) {
      stream.fill(out.buffer, k);
      out.model.fill(k);
    } else if (action === 6) {
      out.model.set(out.model.map(() => random(100)));
      stream.write(out.buffer, Int32Array.from(out.model));
    } else if (action === 7) {
      check(random(2) ? stream.read(a.buffer) : a.buffer.peek((data) => data.slice()), a.model);
    } else if (action === 8) {
      const [twin] = twins.splice(random(twins.length), 1);
      if (random(2)) check(twin!.buffer.read(), twin!.model);
      twin!.buffer.dispose();
    } else if (action === 9 && random(4) === 0) {
      stream.launch(reverse, { out: out.buffer }, { threads: [length] });
      out.model.fill(NaN);
    } else if (action === 10) {
      pick([
        () => stream.waitEvent(pick(streams).recordEvent()),
        () => checks.push(stream.sync().catch(() => {})),
        () => checks.push(device.trimMemory()),
        () => device.release(pick([add, bump])),
        () => stream.flush(),
      ])();
    } else for (let steps = random(12); steps > 0; steps--) await stepDevice();
    for (const view of views.splice(0)) view.dispose();
  }

  for (const { buffer, model } of twins) check(buffer.read(), model);
  let finished = false;
  const disposal = device.dispose().catch((error: Error) => expect(error.message).toContain('injected'));
  const all = Promise.all(checks).finally(() => (finished = true));
  const isOver = () => finished && backend.disposals === 1;
  for (let steps = 0; !isOver() && steps < 100_000; steps++) await stepDevice();
  expect(isOver(), `seed ${seed} hangs`).toBe(true);
  await Promise.all([all, disposal]);
  // Each failure that nobody saw has its turn.
  while (await device.dispose().catch(() => true));
  expect(
    outcomes.map(([actual]) => actual),
    `seed ${seed}`,
  ).toEqual(outcomes.map(([, expected]) => expected));
  expect(backend.breaches, `seed ${seed}`).toEqual([]);
  return outcomes.map(([actual]) => actual);
}

test('random work on several streams, with disposals and failures, equals the same work in order', async () => {
  const outcomes = [];
  for (let seed = 0; seed < SEEDS; seed++) outcomes.push(...(await runRandomProgram(seed)));
  const poisoned = outcomes.filter((outcome) => outcome === 'poisoned').length;
  expect(poisoned / outcomes.length).toBeGreaterThan(0.03);
  expect(poisoned / outcomes.length).toBeLessThan(0.5);
});
