import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const run = promisify(execFile);

/** Where the workspace keeps each package of someone else's that ours cannot do without. */
function foreignDependencies(folders: readonly string[]): string[] {
  return folders.flatMap((folder) => {
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as {
      dependencies?: object;
    };
    return Object.keys(manifest.dependencies ?? {})
      .filter((name) => !name.startsWith('@lanewise/'))
      .map((name) => realpathSync(join(folder, 'node_modules', name)));
  });
}

/** Packs the built packages, and has npm install them in an empty folder: no scripts, nothing optional, no network. */
export async function installPackages(project: string): Promise<void> {
  const tarballs = join(project, 'tarballs');
  mkdirSync(tarballs);
  const folders = readdirSync(join(ROOT, 'packages'))
    .filter((name) => name !== 'conformance')
    .map((name) => join(ROOT, 'packages', name));
  const pnpm = join(ROOT, '.tools/node_modules/.bin/pnpm');
  const filters = folders.map((folder) => `--filter=./packages/${basename(folder)}`);
  await run(pnpm, [...filters, 'pack', '--pack-destination', tarballs], { cwd: ROOT });
  for (const [index, folder] of foreignDependencies(folders).entries()) {
    await run('tar', ['-czf', join(tarballs, `${index}.tgz`), '-C', dirname(folder), basename(folder)]);
  }

  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  const flags = ['--ignore-scripts', '--omit=optional', '--offline', '--no-audit', '--cache=npm-cache'];
  const files = readdirSync(tarballs).map((name) => `./tarballs/${name}`);
  // npm passes its own settings down through the environment, the project's folder among them.
  await run('npm', ['install', ...flags, ...files], { cwd: project, env: { PATH: process.env.PATH } });
}
