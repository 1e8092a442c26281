/** The kernel cache across real processes. The log tells of each build. */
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
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { installCopy } from './installed-copy.js';

const project = mkdtempSync(join(tmpdir(), 'lanewise project '));
const program = join(project, 'scale.mjs');

beforeAll(async () => {
  await installCopy(project);
  await build({ entryPoints: [join(import.meta.dirname, 'programs/scale.ts')], outfile: program });
});
afterAll(() => rmSync(project, { recursive: true }));

function machineWith(route: 'our generator' | 'a C compiler') {
  const folder = mkdtempSync(join(project, 'machine-'));
  const cache = join(folder, 'cache');
  const compiler = join(folder, 'cc');
  writeFileSync(compiler, `#!/bin/sh\nexec ${process.env.CC || 'cc'} "$@"\n`, { mode: 0o755 });
  let builds = 0;
  return {
    compiler,
    cache,
    cached: () => readdirSync(cache).map((name) => join(cache, name)),
    /** Gives the program's answer, and how many builds there have been in all. */
    run: async (options = {}) => {
      const argument = JSON.stringify({ ...options, ...(route === 'a C compiler' && { compiler }) });
      const { stdout, stderr } = await promisify(execFile)(process.execPath, [program, argument], {
        env: { ...process.env, LANEWISE_CACHE_DIR: cache, LANEWISE_LOG: 'compile' },
      });
      builds += stderr.match(/"scale": wrote /g)?.length ?? 0;
      return { answer: Number(stdout), builds };
    },
  };
}

describe.for(['our generator', 'a C compiler'] as const)('with %s', (route) => {
  const isOurs = route === 'our generator';

  test('a later process builds nothing, unless a constant, a helper or the target is another', async () => {
    const { run } = machineWith(route);
    expect(await run({ lanes: 8 })).toEqual({ answer: 20, builds: 1 });
    expect(await run({ lanes: 8, factor: 3 })).toEqual({ answer: 30, builds: 2 });
    expect(await run({ lanes: 8, nested: 'negated' })).toEqual({ answer: -20, builds: 3 });
    expect(await run({ lanes: 4 })).toEqual({ answer: 20, builds: 4 });
    expect(await run({ lanes: 8, threads: 1 })).toEqual({ answer: 20, builds: 4 });
  });

  test('a change to any code on the way builds the kernel again', async () => {
    const { run, compiler } = machineWith(route);
    await run();
    const files = ['core', 'backend-cpu'].map((name) =>
      join(project, 'node_modules/@lanewise', name, 'dist/joined/index.js'),
    );
    for (const [index, file] of [...files, ...(isOurs ? [] : [compiler])].entries()) {
      appendFileSync(file, '\n');
      expect(await run()).toEqual({ answer: 20, builds: index + 2 });
    }
  });

  test('four processes share a cache, and mend code that is cut short or changed', async () => {
    const { run, cached } = machineWith(route);
    const together = await Promise.all(Array.from({ length: 4 }, () => run()));
    expect(together.map(({ answer }) => answer)).toEqual(Array(4).fill(20));
    let builds = Math.max(...together.map((result) => result.builds));
    for (const damage of [
      (path: string) => truncateSync(path, statSync(path).size >> 1),
      (path: string) => writeFileSync(path, readFileSync(path).fill(0xff, 0, 4)),
    ]) {
      for (const path of cached().filter((file) => !file.endsWith('.entry'))) damage(path);
      expect(await run()).toEqual({ answer: 20, builds: ++builds });
    }
    expect(await run()).toEqual({ answer: 20, builds });
  });

  test('a cache whose files have become folders, or that has become a file, costs only time', async () => {
    const { run, cache, cached } = machineWith(route);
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
});
