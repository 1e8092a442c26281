/** Runs the suite as a stranger would, on backends that are wrong or lack features. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';

let verdicts: { name: string; state: string; note?: string }[];

beforeAll(() => {
  const vitest = join(import.meta.dirname, '../../../node_modules/vitest/vitest.mjs');
  const cwd = join(import.meta.dirname, 'programs/faulty');
  const { stdout } = spawnSync(process.execPath, [vitest, 'run'], {
    cwd,
    encoding: 'utf8',
    timeout: 100_000,
  });
  verdicts = stdout.match(/^\{.*/gm)!.map((line) => JSON.parse(line));
}, 120_000);

function outcomes(pattern: RegExp) {
  const found = verdicts.filter(({ name }) => pattern.test(name));
  return [...new Set(found.map(({ state, note }) => (note ? `${state}: ${note}` : state)))];
}

test('what a device lacks is skipped with its reason, and the rest passes', () => {
  expect(outcomes(/^modest > subgroups > checked/)).toEqual(['skipped: info.features.subgroups is false']);
  expect(outcomes(/^modest.*1,024 threads/)).toEqual([
    'skipped: info.limits allows no group of 1024 × 1 × 1',
  ]);
  expect(outcomes(/^modest > barriers(?!.*1,024)/)).toEqual(['passed']);
  expect(outcomes(/^plain.*bigint/)).toEqual(["skipped: info.types.i64 is 'none'"]);
  expect(outcomes(/^plain/)).not.toContain('failed');
});

test('a backend that loses one thread fails', () => {
  expect(outcomes(/^short.*(atomicAdd|histogram|only the threads)/)).toEqual(['failed']);
});

test('a backend that computes nothing passes nothing', () => {
  expect(outcomes(/^idle/)).toEqual(['failed']);
});
