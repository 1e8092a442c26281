/** Lays the check out in a folder that needs nothing of the checkout. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const HERE = fileURLToPath(new URL('..', import.meta.url));
const PLATFORM = `${process.platform}-${process.arch}`;
/** The benchmark finds its Python two folders up. */
const PROGRAM = 'app/bundle/check.mjs';
const LAUNCHER = `#!/bin/sh
here=$(dirname "$0")
exec "$here/node" "$here/${PROGRAM}" "$@"
`;

function copyParts(packageFolder: string, parts: readonly string[], target: string): void {
  for (const part of parts) {
    // What is missing shows as a backend that is not checked, with the reason.
    if (existsSync(join(packageFolder, part)))
      cpSync(join(packageFolder, part), join(target, part), { recursive: true });
  }
}

/** Gives the path of the program. */
export async function stage(folder: string): Promise<string> {
  await build({
    entryPoints: [join(HERE, 'src/check.ts')],
    outfile: join(folder, PROGRAM),
    absWorkingDir: HERE,
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    conditions: ['lanewise-source'],
    alias: { vitest: '@lanewise/suite-runner' },
  });
  const installed = (name: string): string => realpathSync(join(HERE, 'node_modules', name));
  const cuda = '@lanewise/backend-cuda-native';
  copyParts(installed('@lanewise/bench'), ['python'], folder);
  copyParts(installed(cuda), [`prebuilds/${PLATFORM}`], join(folder, 'node_modules', cuda));
  copyParts(
    join(installed('@lanewise/backend-webgpu'), 'node_modules/webgpu'),
    [
      'package.json',
      'index.js',
      'LICENSE.md',
      `dist/${process.platform === 'darwin' ? 'darwin-universal' : PLATFORM}`,
    ],
    join(folder, 'node_modules/webgpu'),
  );
  return join(folder, PROGRAM);
}

/** Adds this Node and a launcher to a staged folder, and packs it. */
export function pack(folder: string, archive: string): void {
  cpSync(realpathSync(process.execPath), join(folder, 'node'));
  writeFileSync(join(folder, 'run'), LAUNCHER, { mode: 0o755 });
  mkdirSync(dirname(archive), { recursive: true });
  // A low level takes a third of the time, and is small enough.
  execFileSync('tar', ['-cJf', resolve(archive), '-C', dirname(folder), basename(folder)], {
    env: { ...process.env, XZ_OPT: '-2 -T0' },
  });
}
