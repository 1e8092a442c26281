/** The kernel cache across real processes. A wrapper around the compiler counts the builds. */
import { execFile } from 'node:child_process';
import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';

function machine() {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise cache '));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [cache, compiler, tally] = ['cache', 'my cc', 'tally'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  const installCompiler = (version: string) =>
    writeFileSync(
      compiler,
      `#!/bin/sh\n# ${version}\nprintf x >> '${tally}'\nexec ${process.env.CC || 'cc'} "$@"\n`,
      {
        mode: 0o755,
      },
    );
  installCompiler('first');
  writeFileSync(tally, '');
  return {
    installCompiler,
    builds: () => readFileSync(tally, 'utf8').length,
    files: () =>
      readdirSync(cache, { recursive: true, encoding: 'utf8' })
        .map((name) => join(cache, name))
        .filter((path) => statSync(path).isFile()),
    run: async (options = {}) => {
      const program = join(import.meta.dirname, 'programs/scale.ts');
      const { stdout } = await promisify(execFile)(
        process.execPath,
        ['--import=tsx', '--conditions=lanewise-source', program, JSON.stringify(options)],
        { cwd: import.meta.dirname, env: { ...process.env, CC: compiler, LANEWISE_CACHE_DIR: cache } },
      );
      return Number(stdout);
    },
  };
}

test('a later process starts no compiler, unless the kernel, the target or the compiler is another', async () => {
  const { run, builds, installCompiler } = machine();
  expect([await run(), builds()]).toEqual([20, 1]);
  expect([await run({ factor: 3 }), builds()]).toEqual([30, 2]);
  expect([await run({ nested: 'negated' }), builds()]).toEqual([-20, 3]);
  expect([await run(), builds()]).toEqual([20, 3]);
  installCompiler('second');
  expect([await run({ lanes: 4 }), builds()]).toEqual([20, 4]);
  expect([await run({ lanes: 8 }), builds()]).toEqual([20, 5]);
  installCompiler('the third');
  expect([await run({ lanes: 8 }), builds()]).toEqual([20, 6]);
});

test('processes share a cache, and mend a file that is cut short', async () => {
  const { run, builds, files } = machine();
  expect(await Promise.all([run(), run(), run()])).toEqual([20, 20, 20]);
  const before = builds();
  for (const path of files()) truncateSync(path, statSync(path).size >> 1);
  expect([await run(), builds()]).toEqual([20, before + 1]);
  expect([await run(), builds()]).toEqual([20, before + 1]);
});
