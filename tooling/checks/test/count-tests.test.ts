import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../src/workspace.js';

const file = (status: string, ...tests: string[]) => ({
  name: 'file',
  status,
  assertionResults: tests.map((status) => ({ status, fullName: 'test' })),
});

const skipping = (test: object) => ({
  ...file('passed'),
  assertionResults: [{ status: 'skipped', fullName: 'test', ...test }],
});

test.each([
  ['a clean run', [file('passed', 'passed', 'passed')], [], 'true', '2 passed, 0 failed'],
  ['failed tests', [file('failed', 'passed', 'failed', 'failed')], ['test'], 'true', '1 passed, 2 failed'],
  [
    'a file that does not load',
    [file('passed', 'passed'), file('failed')],
    ['test'],
    '',
    '1 passed, 1 failed',
  ],
  ['an error outside any file', [file('passed', 'passed')], ['lint', 'test'], '', '1 passed, 2 failed'],
  ['a skip at a desk', [file('passed', 'passed', 'skipped')], [], '', '1 passed, 0 failed, 1 skipped'],
  ['a skip under CI', [file('passed', 'passed', 'skipped')], [], 'true', '1 passed, 1 failed'],
  [
    'a feature that a device lacks',
    [skipping({ meta: { skipReason: 'info.features.f64 is false' } })],
    [],
    'true',
    '0 passed, 0 failed, 1 skipped',
  ],
  [
    'a test for a GPU',
    [skipping({ fullName: 'on a real GPU it adds' })],
    [],
    'true',
    '0 passed, 0 failed, 1 skipped',
  ],
  [
    'a missing real part',
    [skipping({ meta: { skipReason: 'clang-19 is not installed' } })],
    [],
    'true',
    '0 passed, 1 failed',
  ],
  ['no report', undefined, [], '', '0 passed, 1 failed'],
])('the closing line for %s', (_, testResults, failedSteps, CI, line) => {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-count-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const report = join(folder, 'report.json');
  if (testResults) writeFileSync(report, JSON.stringify({ testResults }));
  const args = [join(ROOT, 'tooling/scripts/count-tests.js'), report, ...failedSteps];
  const { status, stdout } = spawnSync(process.execPath, args, { env: { CI }, encoding: 'utf8' });
  expect(stdout.trimEnd().split('\n').at(-1)).toBe(line);
  expect(status).toBe(line.includes(' 0 failed') ? 0 : 1);
});
