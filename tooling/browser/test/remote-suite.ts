/** Runs the conformance suite in another program, and reports each of its tests as a test here. */
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { ListedTest } from '@lanewise/suite-runner';
import { shareOf } from '@lanewise/suite-runner/share';
import { describeRun } from '@lanewise/suite-runner/vitest';
import { build } from 'esbuild';
import { afterAll } from 'vitest';
import { INDEX_HTML } from '../src/site.js';
import type { SuiteResult } from './programs/suite.js';

const WHOLE_SUITE_MS = 900_000;

/** Bundles the suite for a page and for Node. */
export async function bundleSuite() {
  // Inside the workspace, so that the bundle for Node finds the `webgpu` package.
  const scratch = join(import.meta.dirname, '../.scratch');
  mkdirSync(scratch, { recursive: true });
  const folder = mkdtempSync(join(scratch, 'suite-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'index.html'), INDEX_HTML);

  const bundle = (program: string, output: string, platform: 'browser' | 'node') =>
    build({
      entryPoints: [join(import.meta.dirname, 'programs', program)],
      outfile: join(folder, output),
      platform,
      bundle: true,
      format: 'esm',
      target: 'es2023',
      conditions: ['lanewise-source'],
      alias: { vitest: '@lanewise/suite-runner' },
      absWorkingDir: import.meta.dirname,
    });
  await Promise.all([
    bundle('suite-in-page.ts', 'main.js', 'browser'),
    bundle('suite-in-node.ts', 'main.mjs', 'node'),
  ]);

  /** Rejects unless the process ends by itself with code 0. */
  async function inNode<Result>(node: string, args: string[], env = {}): Promise<Result> {
    const { stdout } = await promisify(execFile)(node, [join(folder, 'main.mjs'), ...args], {
      env: { ...process.env, ...env },
      timeout: WHOLE_SUITE_MS,
      maxBuffer: Infinity,
    });
    return JSON.parse(/^result (.*)/m.exec(stdout)![1]!);
  }
  const all = await inNode<ListedTest[]>(process.execPath, []);

  return {
    folder,
    inNode,
    describeRun(
      title: string,
      share: number,
      run: (indices: number[]) => Promise<SuiteResult>,
      expected: object,
    ) {
      const tests = shareOf(all, share);
      const indices = tests.map(({ index }) => index);
      describeRun(title, { tests, run: () => run(indices), expected, timeout: WHOLE_SUITE_MS });
    },
  };
}
