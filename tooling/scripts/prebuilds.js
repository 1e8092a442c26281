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

async function buildAddons(targets) {
  const installedZig = join(root, '.tools/zig/bin/zig');
  const env = { ...(existsSync(installedZig) && { ZIG: installedZig }), ...process.env };
  const scripts = packages.map((folder) => join(folder, 'addon/build.js')).filter(existsSync);
  for (const script of scripts) await run(process.execPath, [script, ...targets], { env });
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

/** Packs each folder in `copies`. Only a shell finds npm on Windows, so the line holds no name but our own numbers. */
async function pack(copies, destination) {
  const folders = readdirSync(copies).map((name) => `./${name}`);
  await run(`npm pack --loglevel=error ${folders.join(' ')}`, [], { cwd: copies, shell: true });
  for (const tarball of readdirSync(copies).filter((name) => name.endsWith('.tgz'))) {
    cpSync(join(copies, tarball), join(destination, tarball));
  }
}

const stage = mkdtempSync(join(tmpdir(), 'lanewise-prebuilds-'));
try {
  const { values, positionals } = parseArgs({ options: { out: { type: 'string' } }, allowPositionals: true });
  const targets = positionals.length > 0 ? positionals : Object.keys(TARGETS);
  const out = resolve(values.out ?? join(root, 'build'));
  await buildAddons(targets);
  const [each, whole] = [join(stage, 'each'), join(stage, 'whole')];
  packages.forEach((folder, index) => copyPackage(folder, join(each, String(index)), targets));
  copyWhole(join(whole, '0'), targets);
  await Promise.all([pack(each, join(out, 'packages')), pack(whole, out)]);
  console.log(`The tarballs in ${out} have addons for ${targets.join(', ')}.`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(stage, { recursive: true, force: true });
}
