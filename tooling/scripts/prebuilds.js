// Cross-builds the addons and packs the built packages with them: `node prebuilds.js [--out folder] [target...]`.
// It packs copies, so the checkout keeps the addons of its own compiler.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { TARGETS } from '../../packages/addon-kit/cross-toolchain.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
const packages = readdirSync(join(root, 'packages'))
  .map((name) => join(root, 'packages', name))
  .filter((folder) => existsSync(join(folder, 'package.json')) && !manifestIn(folder).private);

/** What a program prints on its standard output is dropped. */
async function run(program, args, options) {
  const [code] = await once(
    spawn(program, args, { stdio: ['ignore', 'ignore', 'inherit'], ...options }),
    'close',
  );
  if (code !== 0) throw new Error(`This failed: ${program} ${args.join(' ')}`);
}

function buildAddons(targets) {
  const installedZig = join(root, '.tools/zig/bin/zig');
  const env = { ...(existsSync(installedZig) && { ZIG: installedZig }), ...process.env };
  const scripts = packages.map((folder) => join(folder, 'addon/build.js')).filter(existsSync);
  return Promise.all(scripts.map((script) => run(process.execPath, [script, ...targets], { env })));
}

/** With no scripts, and with versions in place of links to the workspace. All packages share one version. */
function copyManifest(from, to) {
  const manifest = { ...manifestIn(from), scripts: undefined, devDependencies: undefined };
  const pin = (_, value) => (value === 'workspace:*' ? manifest.version : value);
  mkdirSync(to, { recursive: true });
  writeFileSync(join(to, 'package.json'), `${JSON.stringify(manifest, pin, 2)}\n`);
  cpSync(join(from, 'README.md'), join(to, 'README.md'));
  cpSync(join(root, 'LICENSE'), join(to, 'LICENSE'));
}

function copyPackage(from, to, targets) {
  copyManifest(from, to);
  for (const part of manifestIn(from).files.filter((name) => name !== 'prebuilds')) {
    cpSync(join(from, part), join(to, part), { recursive: true });
  }
  for (const target of targets.filter((name) => existsSync(join(from, 'build', name)))) {
    for (const file of readdirSync(join(from, 'build', target)).filter((name) => name.endsWith('.node'))) {
      cpSync(join(from, 'build', target, file), join(to, 'prebuilds', target, file));
    }
  }
}

/** The one tarball that holds all of lanewise, laid out as pack-root.js lays it out. */
function copyWhole(to, targets) {
  const main = join(root, 'packages/lanewise');
  copyManifest(root, to);
  copyPackage(main, join(to, 'packages/lanewise'), targets);
  for (const folder of packages) {
    const { name } = manifestIn(folder);
    if (name in manifestIn(main).dependencies)
      copyPackage(folder, join(to, 'packages/node_modules', name), targets);
  }
}

function pack(folders, destination) {
  mkdirSync(destination, { recursive: true });
  return run('npm', ['pack', '--loglevel=error', '--pack-destination', destination, ...folders]);
}

const stage = mkdtempSync(join(tmpdir(), 'lanewise-prebuilds-'));
try {
  const { values, positionals } = parseArgs({ options: { out: { type: 'string' } }, allowPositionals: true });
  const targets = positionals.length > 0 ? positionals : Object.keys(TARGETS);
  const out = resolve(values.out ?? join(root, 'build'));
  await buildAddons(targets);
  const copies = packages.map((_, index) => join(stage, String(index)));
  packages.forEach((folder, index) => copyPackage(folder, copies[index], targets));
  copyWhole(join(stage, 'whole'), targets);
  await Promise.all([pack(copies, join(out, 'packages')), pack([join(stage, 'whole')], out)]);
  console.log(`The tarballs in ${out} have addons for ${targets.join(', ')}.`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(stage, { recursive: true, force: true });
}
