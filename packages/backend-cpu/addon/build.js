// Builds the addon with nothing but a C++ compiler: `node addon/build.js`. $CXX names the compiler.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const here = dirname(fileURLToPath(import.meta.url));
const folder = join(here, '..', 'prebuilds', `${process.platform}-${process.arch}`);
const addon = join(folder, 'lanewise-cpu.node');
const stamp = join(folder, 'sources.sha256');

const require = createRequire(import.meta.url);
const packageFolder = (name) => dirname(require.resolve(`${name}/package.json`));

const [compiler, ...compilerArguments] = (process.env.CXX?.trim() || 'c++').split(/\s+/);
const FLAGS = [
  '-std=c++17',
  '-O2',
  '-Wall',
  '-Wextra',
  '-fPIC',
  '-pthread',
  '-fvisibility=hidden',
  '-DNAPI_VERSION=8',
  '-DNAPI_CPP_EXCEPTIONS',
  '-DNODE_ADDON_API_CPP_EXCEPTIONS_ALL',
  '-DNODE_ADDON_API_DISABLE_DEPRECATED',
  // A worker thread that is being terminated cannot be thrown into.
  '-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS',
];
const INCLUDES = [packageFolder('node-addon-api'), join(packageFolder('node-api-headers'), 'include')];
const LINK_FLAGS =
  process.platform === 'darwin'
    ? ['-bundle', '-undefined', 'dynamic_lookup']
    : ['-shared', '-pthread', '-s', '-ldl'];

async function run(args) {
  const { stderr } = await promisify(execFile)(compiler, [...compilerArguments, ...args]);
  process.stderr.write(stderr);
}

async function build(sources, work) {
  const includes = INCLUDES.flatMap((path) => ['-isystem', path]);
  const objects = await Promise.all(
    sources.map(async (name) => {
      const object = join(work, `${name}.o`);
      await run([...FLAGS, ...includes, '-c', join(here, name), '-o', object]);
      return object;
    }),
  );
  await run([...objects, ...LINK_FLAGS, '-o', join(work, 'addon')]);
  // A rename leaves the old file whole for any process that has it loaded.
  renameSync(join(work, 'addon'), addon);
}

const files = readdirSync(here)
  .filter((name) => /\.(cc|h|js)$/.test(name))
  .toSorted();
const digest = files
  .reduce((hash, name) => hash.update(readFileSync(join(here, name))), createHash('sha256'))
  .digest('hex');

if (!existsSync(addon) || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
  const work = join(folder, `work-${process.pid}`);
  mkdirSync(work, { recursive: true });
  try {
    await build(
      files.filter((name) => name.endsWith('.cc')),
      work,
    );
    writeFileSync(stamp, digest);
  } catch (error) {
    console.error(
      error.code === 'ENOENT'
        ? `The CPU addon needs a C++ compiler, and "${compiler}" was not found. Install one, or name it in CXX.`
        : error.message,
    );
    process.exitCode = 1;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}
