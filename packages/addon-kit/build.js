// Builds addons and shared libraries with nothing but a C++ compiler, which $CXX names.
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile } from './compiler.js';
import { PORTABLE_FILES, portableLinkArguments } from './portable/link.js';

const require = createRequire(import.meta.url);
const packageFolder = (name) => dirname(require.resolve(`${name}/package.json`));

const SHARED_HEADERS = fileURLToPath(new URL('include', import.meta.url));
const FLAGS = ['-Wall', '-Wextra', '-fPIC', '-pthread'];
const ADDON_FLAGS = [
  '-std=c++17',
  '-O2',
  '-fvisibility=hidden',
  '-DNAPI_VERSION=8',
  '-DNAPI_CPP_EXCEPTIONS',
  '-DNODE_ADDON_API_CPP_EXCEPTIONS_ALL',
  '-DNODE_ADDON_API_DISABLE_DEPRECATED',
  // A worker thread that is being terminated cannot be thrown into.
  '-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS',
];
const LINK_FLAGS =
  process.platform === 'darwin'
    ? ['-bundle', '-undefined', 'dynamic_lookup']
    : ['-shared', '-pthread', '-s', '-ldl'];

const filesIn = (folders) =>
  folders.flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /\.(cc|h)$/.test(name))
      .toSorted()
      .map((name) => join(folder, name)),
  );

async function link(objects, output, isPortable) {
  const linkWith = (extra) => compile([...objects, ...extra, ...LINK_FLAGS, '-o', output]);
  if (!isPortable) return linkWith([]);
  // A plain link still gives an addon for this machine, and reports any fault of the code.
  return portableLinkArguments(dirname(output))
    .then(linkWith)
    .catch(() => linkWith([]));
}

export async function buildLibrary({
  output,
  sources,
  headers = [],
  flags = [],
  searchFlags = [],
  isPortable,
}) {
  const stamp = `${output}.sha256`;
  const digest = [...filesIn([...sources, ...headers]), ...(isPortable ? PORTABLE_FILES : [])]
    .reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256'))
    .update(JSON.stringify([FLAGS, flags, LINK_FLAGS]))
    .digest('hex');
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;

  mkdirSync(dirname(output), { recursive: true });
  const work = mkdtempSync(join(dirname(output), 'work-'));
  try {
    const allFlags = [
      ...FLAGS,
      ...flags,
      ...searchFlags,
      ...headers.flatMap((folder) => ['-iquote', folder]),
    ];
    const objects = await Promise.all(
      filesIn(sources)
        .filter((path) => path.endsWith('.cc'))
        .map(async (path, index) => {
          const object = join(work, `${index}.o`);
          await compile([...allFlags, '-c', path, '-o', object]);
          return object;
        }),
    );
    await link(objects, join(work, 'library'), isPortable);
    // A rename leaves the old file whole for any process that has it loaded.
    renameSync(join(work, 'library'), output);
    writeFileSync(stamp, digest);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

export function buildAddon(folder, output) {
  const includes = [packageFolder('node-addon-api'), join(packageFolder('node-api-headers'), 'include')];
  return buildLibrary({
    output,
    sources: [folder, join(folder, 'posix'), fileURLToPath(new URL('posix', import.meta.url))].filter(
      existsSync,
    ),
    headers: [SHARED_HEADERS],
    flags: ADDON_FLAGS,
    searchFlags: includes.flatMap((path) => ['-isystem', path]),
    isPortable: true,
  });
}

export async function prebuild(scriptUrl, name) {
  const folder = dirname(fileURLToPath(scriptUrl));
  try {
    await buildAddon(folder, join(folder, '..', 'prebuilds', `${process.platform}-${process.arch}`, name));
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
