// Builds addons and shared libraries. For this machine that takes nothing but a C++ compiler, which $CXX names.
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
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { crossToolchain, TARGETS } from './cross-toolchain.js';
import { hostTarget, hostToolchain } from './host-toolchain.js';

const require = createRequire(import.meta.url);
const packageFolder = (name) => dirname(require.resolve(`${name}/package.json`));

const KIT = fileURLToPath(new URL('.', import.meta.url));
const WARNINGS = ['-Wall', '-Wextra'];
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

function windowsFlags() {
  const { js_native_api_symbols: engine, node_api_symbols: node } = require('node-api-headers').symbols.v8;
  return [
    '-D_WIN32_WINNT=0x0a00',
    '-DWIN32_LEAN_AND_MEAN',
    '-DNOMINMAX=1',
    // For windows/node-api.cc.
    '-DBUILDING_NODE_EXTENSION',
    `-DLANEWISE_NODE_API(X)=${[...engine, ...node].map((name) => `X(${name})`).join('')}`,
  ];
}

const filesIn = (folders) =>
  folders.flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /\.(cc|h)$/.test(name))
      .toSorted()
      .map((name) => join(folder, name)),
  );

export async function buildLibrary(
  { output, sources, headers = [], flags = [], searchFlags = [] },
  toolchain = hostToolchain(),
) {
  const stamp = `${output}.sha256`;
  const digest = [...filesIn([...sources, ...headers]), ...toolchain.files]
    .reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256'))
    .update(JSON.stringify([flags, toolchain.identity]))
    .digest('hex');
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;

  mkdirSync(dirname(output), { recursive: true });
  const work = mkdtempSync(join(dirname(output), 'work-'));
  try {
    const allFlags = [
      ...WARNINGS,
      ...flags,
      ...searchFlags,
      ...headers.flatMap((folder) => ['-iquote', folder]),
    ];
    const units = filesIn(sources).filter((path) => path.endsWith('.cc'));
    // A linker may write the name into the library, and MinGW's adds an extension where there is none.
    const built = join(work, basename(output));
    await toolchain.build(units, allFlags, built);
    // A rename leaves the old file whole for any process that has it loaded.
    renameSync(built, output);
    writeFileSync(stamp, digest);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

export function buildAddon(folder, output, toolchain = hostToolchain({ isPortable: true })) {
  const includes = [packageFolder('node-addon-api'), join(packageFolder('node-api-headers'), 'include')];
  const system = toolchain.platform === 'win32' ? 'windows' : 'posix';
  const library = {
    output,
    sources: [folder, join(folder, system), join(KIT, system)].filter(existsSync),
    headers: [join(KIT, 'include')],
    flags: [...ADDON_FLAGS, ...(system === 'windows' ? windowsFlags() : [])],
    searchFlags: includes.flatMap((path) => ['-isystem', path]),
  };
  return buildLibrary(library, toolchain);
}

async function crossBuild(folder, name, targets, runsOn) {
  const unknown = targets.find((target) => !Object.hasOwn(TARGETS, target));
  if (unknown !== undefined) {
    throw new Error(`There is no target "${unknown}". The targets are ${Object.keys(TARGETS).join(', ')}.`);
  }
  const build = async (target) =>
    buildAddon(folder, join(folder, '../build', target, name), await crossToolchain(target));
  await Promise.all(targets.filter(runsOn).map(build));
}

export async function prebuild(scriptUrl, name, runsOn = () => true) {
  const folder = dirname(fileURLToPath(scriptUrl));
  const targets = process.argv.slice(2);
  try {
    if (targets.length > 0) await crossBuild(folder, name, targets, runsOn);
    else await buildAddon(folder, join(folder, '../prebuilds', hostTarget(), name));
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
