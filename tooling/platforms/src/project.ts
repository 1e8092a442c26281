import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installTarballs, packPackages, runIn } from '@lanewise/browser-tests/user-project';
import { ROOT } from '@lanewise/checks/workspace';
import { build } from 'esbuild';
import { afterAll } from 'vitest';

const HERE = join(import.meta.dirname, '..');
const BUNDLE = { bundle: true, format: 'esm', target: 'es2023', absWorkingDir: HERE } as const;

/** The packed suite imports vitest, which most of these hosts cannot run. */
async function installRunnerAsVitest(project: string): Promise<void> {
  const folder = join(project, 'node_modules/vitest');
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module", "exports": "./index.js" }');
  await build({ ...BUNDLE, entryPoints: ['@lanewise/suite-runner'], outfile: join(folder, 'index.js') });
}

/** The tarballs that a release would hold, with the addons of one target. */
async function packFor(target: string, folder: string): Promise<string[]> {
  await runIn(ROOT, [process.execPath, 'tooling/scripts/prebuilds.js', '--out', folder, target]);
  return readdirSync(join(folder, 'packages')).map((name) => join(folder, 'packages', name));
}

/**
 * Gives the folder of a user's project, with the packed packages and `test/programs`. It lasts as long as the suite.
 * The addons are this machine's own, or cross-built for `target`.
 */
export async function createPackedProject(target?: string): Promise<string> {
  const home = mkdtempSync(join(tmpdir(), 'lanewise-platform-'));
  afterAll(() => rmSync(home, { recursive: true }));
  const project = join(home, 'un projet à part');
  await installTarballs(
    project,
    target ? await packFor(target, home) : [...(await packPackages(home)).values()],
  );
  await installRunnerAsVitest(project);
  await build({
    ...BUNDLE,
    entryPoints: ['test/programs/*.ts'],
    outdir: project,
    packages: 'external',
    alias: { '@lanewise/suite-runner': 'vitest' },
  });
  return project;
}
