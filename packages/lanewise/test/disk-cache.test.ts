/** The kernel cache across real processes. A wrapper around the compiler counts the builds. */
import { execFile } from 'node:child_process';
import {
  appendFileSync,
  mkdirSync,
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
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { installCopy } from './installed-copy.js';

const project = mkdtempSync(join(tmpdir(), 'lanewise project '));
const program = join(project, 'scale.mjs');

beforeAll(async () => {
  await installCopy(project);
  await build({ entryPoints: [join(import.meta.dirname, 'programs/scale.ts')], outfile: program });
});
afterAll(() => rmSync(project, { recursive: true }));

function machine() {
  const folder = mkdtempSync(join(project, 'machine-'));
  const cache = join(folder, 'cache');
  const compiler = join(folder, 'cc');
  const tally = join(folder, 'tally');
  writeFileSync(tally, '');
  writeFileSync(compiler, `#!/bin/sh\nprintf x >> '${tally}'\nexec ${process.env.CC || 'cc'} "$@"\n`, {
    mode: 0o755,
  });
  return {
    compiler,
    cache,
    cached: () => readdirSync(cache).map((name) => join(cache, name)),
    /** Gives the program's answer, and how many builds there have been in all. */
    run: async (options = {}) => {
      const { stdout } = await promisify(execFile)(process.execPath, [program, JSON.stringify(options)], {
        env: { ...process.env, CC: compiler, LANEWISE_CACHE_DIR: cache },
      });
      return { answer: Number(stdout), builds: readFileSync(tally, 'utf8').length };
    },
  };
}

test('a later process starts no compiler, unless a constant, a helper or the target is another', async () => {
  const { run } = machine();
  expect(await run({ lanes: 8 })).toEqual({ answer: 20, builds: 1 });
  expect(await run({ lanes: 8, factor: 3 })).toEqual({ answer: 30, builds: 2 });
  expect(await run({ lanes: 8, nested: 'negated' })).toEqual({ answer: -20, builds: 3 });
  expect(await run({ lanes: 4 })).toEqual({ answer: 20, builds: 4 });
  expect(await run({ lanes: 8, threads: 1 })).toEqual({ answer: 20, builds: 4 });
});

test('a change to the compiler, or to our own, builds the kernel again', async () => {
  const { run, compiler } = machine();
  await run();
  const files = ['core/dist/ir/ops.js', 'backend-cpu/dist/c/generate.js'].map((file) =>
    join(project, 'node_modules/@lanewise', file),
  );
  for (const [index, file] of [compiler, ...files].entries()) {
    appendFileSync(file, '\n');
    expect(await run()).toEqual({ answer: 20, builds: index + 2 });
  }
});

test('eight processes share a cache, and mend a library that is cut short', async () => {
  const { run, cached } = machine();
  const together = await Promise.all(Array.from({ length: 8 }, () => run()));
  expect(together.map(({ answer }) => answer)).toEqual(Array(8).fill(20));
  const builds = Math.max(...together.map((result) => result.builds)) + 1;
  for (const path of cached().filter((file) => file.endsWith('.so')))
    truncateSync(path, statSync(path).size >> 1);
  expect(await run()).toEqual({ answer: 20, builds });
  expect(await run()).toEqual({ answer: 20, builds });
});

test('a cache whose files have become folders, or that has become a file, costs only time', async () => {
  const { run, cache, cached } = machine();
  await run();
  for (const path of cached()) {
    rmSync(path);
    mkdirSync(join(path, 'inside'), { recursive: true });
  }
  expect(await run()).toEqual({ answer: 20, builds: 2 });
  rmSync(cache, { recursive: true });
  writeFileSync(cache, 'nonsense');
  expect(await run()).toEqual({ answer: 20, builds: 3 });
});
