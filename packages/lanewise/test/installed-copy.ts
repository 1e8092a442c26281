import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const PACKAGES = join(import.meta.dirname, '../..');
const JOIN = [
  join(PACKAGES, '../node_modules/rolldown/bin/cli.mjs'),
  '-c',
  join(PACKAGES, '../rolldown.config.js'),
];
const NAMES = readdirSync(PACKAGES).filter((name) => name !== 'conformance' && name !== 'addon-kit');

/** Lays the current source out in `folder` as an install would be, so that a test can run it and change it. */
export async function installCopy(folder: string) {
  const modules = join(folder, 'node_modules');
  for (const name of NAMES) {
    const source = join(PACKAGES, name);
    const target = join(modules, name === 'lanewise' ? '' : '@lanewise', name);
    const entryPoints = readdirSync(join(source, 'src'), { recursive: true, encoding: 'utf8' })
      .filter((file) => /(?<!\.test)\.ts$/.test(file))
      .map((file) => join(source, 'src', file));
    await build({ entryPoints, outdir: join(target, 'dist'), format: 'esm', target: 'node20' });
    for (const part of ['package.json', 'prebuilds'].filter((file) => existsSync(join(source, file)))) {
      cpSync(join(source, part), join(target, part), { recursive: true });
    }
    if (readFileSync(join(target, 'package.json'), 'utf8').includes('dist/joined'))
      execFileSync(process.execPath, JOIN, { cwd: target });
  }
}
