import { i32, LanewiseError } from '@lanewise/core';
import { toTrace } from '@lanewise/runtime';
import { environmentLogger } from '@lanewise/runtime/kit';
import { afterEach, expect, test, vi } from 'vitest';
import { add, bump } from './kernels.js';
import { failureOf, INFO, openMock } from './mock-backend.js';

const ONE = { threads: [1] };

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test("a profile holds the device's times for its own stream and stretch", async () => {
  const { device } = openMock({ maxStreams: 1 });
  const out = device.upload([1], i32);
  let inner: Promise<unknown> | undefined;
  const outer = await device.profile(() => {
    device.launch(add, { k: 1, a: out, b: out, out }, ONE);
    device.createStream().fill(out, 1);
    const token = device.startProfile();
    device.launch(bump, { k: 1, out }, ONE);
    device.launch(bump, { k: 1, out }, ONE);
    inner = device.endProfile(token);
    device.fill(out, 0);
  });
  expect(outer.spans.map(({ name, startMs }) => `${name} ${startMs}`)).toEqual([
    'add 1',
    'bump 4',
    'bump 6',
    'fill 8',
  ]);
  const bumps = { name: 'bump', launches: 2, totalMs: 4 };
  expect(outer).toMatchObject({
    clock: 'device',
    totalMs: 7,
    kernels: [bumps, { name: 'add', launches: 1 }],
  });
  expect(await inner).toMatchObject({ totalMs: 4, kernels: [bumps] });
});

test('without timestamps the host times each command alone', async () => {
  const { device, backend } = openMock({
    pipelineDepth: 2,
    info: { features: { ...INFO.features, timestamps: false } },
  });
  const out = device.upload([1], i32);
  const { clock, spans } = await device.profile(async () => {
    device.fill(out, 1);
    await Promise.resolve();
    device.fill(out, 2);
  });
  expect([clock, spans.length]).toEqual(['host', 2]);
  expect(spans[1]!.startMs).toBeGreaterThanOrEqual(spans[0]!.startMs + spans[0]!.durationMs - 1e-6);
  expect(backend.batches.map(({ commands, timed }) => [commands.length, timed])).toEqual(
    Array(3).fill([1, false]),
  );
});

test('a profile of failed work rejects, and a token serves once', async () => {
  const boom = new LanewiseError('data-race', 'boom');
  const { device } = openMock({ fail: () => boom });
  await expect(device.profile(() => device.upload([1], i32))).rejects.toBe(boom);
  await expect(device.sync()).rejects.toBe(boom);
  const token = device.startProfile();
  expect((await failureOf(() => device.createStream().endProfile(token))).code).toBe('invalid-argument');
  expect((await device.endProfile(token)).spans).toEqual([]);
  expect((await failureOf(() => device.endProfile(token))).code).toBe('invalid-argument');
});

test('a trace has a track for each stream, in microseconds from the first span', async () => {
  const { device } = openMock();
  const [out, stream] = [device.upload([1], i32), device.createStream()];
  const profiles = await Promise.all([
    device.profile(() => device.launch(bump, { k: 1, out }, ONE)),
    stream.profile(() => stream.fill(out, 0)),
  ]);
  expect(JSON.parse(toTrace(...profiles)).traceEvents).toMatchObject([
    { ph: 'M', tid: 1, args: { name: 'default stream' } },
    { ph: 'M', tid: 2, args: { name: 'stream 1' } },
    { ph: 'X', name: 'bump', tid: 1, ts: 0, dur: 2000 },
    { ph: 'X', name: 'fill', tid: 2, ts: 2000, dur: 1000 },
  ]);
});

test('the logger hears of the backend, compilation and memory, and may throw', async () => {
  const topics = new Set<string>();
  const log = (topic: string) => {
    topics.add(topic);
    throw new Error('broken logger');
  };
  const { device } = openMock({}, { log });
  const out = device.alloc(i32, 1);
  device.launch(bump, { k: 1, out }, ONE);
  expect([...(await out.read())]).toEqual([1]);
  expect([...topics].sort()).toEqual(['backend', 'cache', 'compile', 'memory']);
});

test.each([
  ['', []],
  ['0', []],
  ['1', ['lanewise cache: a', 'lanewise memory: b']],
  ['compile, memory', ['lanewise memory: b']],
])('LANEWISE_LOG=%s chooses the topics', (setting, lines) => {
  vi.stubEnv('LANEWISE_LOG', setting);
  const print = vi.spyOn(console, 'error').mockImplementation(() => {});
  const log = environmentLogger();
  log('cache', 'a');
  log('memory', 'b');
  expect(print.mock.calls.flat()).toEqual(lines);
});

test('spans that touch do not overlap once a viewer has cut their times to nanoseconds', () => {
  const ticks = Array.from({ length: 2000 }, (_, i) => 86_400_000 + Math.floor(i ** 1.5 / 3) / 1e6);
  const spans = ticks.slice(1).map((end, i) => ({
    name: 'k',
    kind: 'launch' as const,
    stream: 0,
    startMs: ticks[i]!,
    durationMs: end - ticks[i]!,
  }));
  const trace = toTrace({ clock: 'device', totalMs: 0, kernels: [], spans });
  const [, ...events] = JSON.parse(trace).traceEvents as { ts: number; dur: number }[];
  const edges = events.flatMap(({ ts, dur }) => [
    Math.trunc(ts * 1000),
    Math.trunc(ts * 1000) + Math.trunc(dur * 1000),
  ]);
  expect(edges).toEqual(edges.toSorted((a, b) => a - b));
  expect(edges.at(-1)).toBeCloseTo(1999 ** 1.5 / 3, -1);
  expect(trace).not.toMatch(/\de-/);
});
