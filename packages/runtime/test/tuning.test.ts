import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDevice } from '@lanewise/runtime';
import { autotune, tunedChoice } from '@lanewise/runtime/tuning';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { failureOf, INFO, MockBackend } from './mock-backend.js';

let folder: string;
let clock: number;
let calls: number;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'lanewise-tuning-'));
  [clock, calls] = [0, 0];
  vi.stubEnv('LANEWISE_CACHE_DIR', folder);
  vi.spyOn(performance, 'now').mockImplementation(() => clock);
});

afterEach(() => {
  rmSync(folder, { recursive: true });
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function open(info = {}) {
  return createDevice(Object.assign(new MockBackend({}), { info: { ...INFO, ...info } }));
}

/** Each candidate moves the clock by its cost, or fails if it has none. The first is preferred. */
function request(costs: Record<string, number | undefined>) {
  const candidates = Object.entries(costs).map(([name, cost]) => [
    name,
    () => {
      calls++;
      if (cost === undefined) throw new Error(`${name} cannot run`);
      clock += cost;
    },
  ]);
  return { key: 'job', candidates: Object.fromEntries(candidates), preferred: Object.keys(costs)[0] };
}

test('the fastest wins, for that device and key alone', async () => {
  const device = open();
  expect(tunedChoice(device, 'job')).toBeUndefined();
  expect(await autotune(device, request({ a: 3, b: 1, c: 2 }))).toBe('b');
  expect([tunedChoice(device, 'job'), tunedChoice(device, 'other'), tunedChoice(open(), 'job')]).toEqual([
    'b',
    undefined,
    undefined,
  ]);
});

test('the preferred one stays unless another is clearly faster, even on a clock that stands still', async () => {
  expect(await autotune(open(), request({ a: 1, b: 0.98 }))).toBe('a');
  expect(await autotune(open(), { ...request({ c: 0, d: 0 }), preferred: 'd' })).toBe('d');
});

test('a choice comes back from the disk, unless the hardware or the candidates have changed', async () => {
  await autotune(open(), request({ a: 2, b: 1 }));
  calls = 0;
  expect(await autotune(open(), request({ a: 1, b: 2 }))).toBe('b');
  expect(calls).toBe(0);
  expect(await autotune(open({ computeUnits: 99 }), request({ a: 1, b: 2 }))).toBe('a');
  expect(await autotune(open(), request({ a: 2, b: 3, c: 1 }))).toBe('c');
});

test('a damaged entry is measured again, and so is one that has no folder', async () => {
  await autotune(open(), request({ a: 2, b: 1 }));
  for (const name of readdirSync(folder)) writeFileSync(join(folder, name), 'b?');
  expect(await autotune(open(), request({ a: 1, b: 2 }))).toBe('a');

  writeFileSync(join(folder, 'file'), '');
  for (const name of ['LANEWISE_CACHE_DIR', 'TMPDIR']) vi.stubEnv(name, join(folder, 'file'));
  expect(await autotune(open(), request({ a: 2, b: 1 }))).toBe('b');
});

test('requests made at once share one measurement', async () => {
  await autotune(open({ name: 'another' }), request({ a: 2, b: 1 }));
  const [once, device] = [calls, open()];
  expect(await Promise.all([1, 2].map(() => autotune(device, request({ a: 2, b: 1 }))))).toEqual(['b', 'b']);
  expect(calls).toBe(2 * once);
});

test('nothing is timed or kept when tuning is off, or in a dry run', async () => {
  const job = request({ a: 2, b: 1 });
  expect(await autotune(open(), job, { enabled: false })).toBe('a');
  expect(await autotune(open({ dryRun: true }), job)).toBe('a');
  vi.stubEnv('LANEWISE_AUTOTUNE', '0');
  expect(await autotune(open(), job)).toBe('a');
  expect([calls, readdirSync(folder)]).toEqual([0, []]);
  expect(await autotune(open(), job, { enabled: true })).toBe('b');
});

test('a candidate that fails drops out, and the request fails if they all do', async () => {
  const device = open();
  await expect(autotune(device, request({ a: undefined, b: undefined }))).rejects.toThrow('a cannot run');
  expect(await autotune(device, request({ a: undefined, b: 5 }))).toBe('b');
});

test('a bad request is refused', async () => {
  const job = request({ a: 1 });
  for (const bad of [
    { ...job, preferred: 'b' },
    { ...job, key: 1 },
    { ...job, candidates: { a: 1 } },
    undefined,
  ])
    expect((await failureOf(() => autotune(open(), bad as never))).code).toBe('invalid-argument');
});
