import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';

it('types the parameters of kernels and helpers, with and without noUncheckedIndexedAccess', () => {
  const cwd = fileURLToPath(new URL('.', import.meta.url));
  const tsc = fileURLToPath(new URL('../../../node_modules/.bin/tsc', import.meta.url));
  const options = [
    '--ignoreConfig',
    '--noEmit',
    '--strict',
    '--target',
    'es2023',
    '--module',
    'nodenext',
    '--customConditions',
    'lanewise-source',
  ];
  for (const extra of [[], ['--noUncheckedIndexedAccess', '--exactOptionalPropertyTypes']]) {
    const { stdout, status } = spawnSync(tsc, [...options, ...extra, 'kernel.test-d.ts'], {
      cwd,
      encoding: 'utf8',
    });
    expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
  }
});
