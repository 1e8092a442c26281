/** What NVRTC's files are called on each system, and where installers put them. */
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Layout {
  /** The major versions whose images today's drivers take, newest first. */
  readonly loaderNames: readonly string[];
  readonly library: RegExp;
  /** The name of NVRTC's second library. */
  builtins(major: number, minor: number): string;
  /** The folders of libraries in a toolkit, a conda environment, or a Python's prefix. */
  foldersIn(prefix: string): Promise<string[]>;
  /** Each `site-packages` in such a prefix. */
  packagesIn(prefix: string): Promise<string[]>;
  /** The folders of libraries in one of pip's wheels. */
  readonly inWheel: readonly string[];
  /** The prefixes to try when the environment names none, best first. `onPath` holds the folders of `PATH`. */
  usualPrefixes(env: Environment, onPath: readonly string[], root: string): Promise<(string | undefined)[]>;
  /** For the message that says it was not found. */
  readonly missing: { readonly name: string; readonly where: string };
}

/** The entries of a folder that match, highest version first. */
export async function matching(folder: string, pattern: RegExp): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => pattern.test(name))
    .toSorted((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(folder, name));
}

const under = (folder: string, paths: readonly string[]): string[] => paths.map((path) => join(folder, path));

export const LINUX: Layout = {
  loaderNames: ['libnvrtc.so.13', 'libnvrtc.so.12'],
  library: /^libnvrtc\.so\.\d+$/,
  builtins: (major, minor) => `libnvrtc-builtins.so.${major}.${minor}`,
  foldersIn: async (prefix) => [
    ...under(prefix, ['lib64', 'lib']),
    ...(await matching(join(prefix, 'targets'), /-linux$/)).map((target) => join(target, 'lib')),
  ],
  packagesIn: async (prefix) =>
    (await matching(join(prefix, 'lib'), /^python3/)).flatMap((python) =>
      under(python, ['site-packages', 'dist-packages']),
    ),
  inWheel: ['lib'],
  usualPrefixes: async (env, onPath, root) => [
    ...onPath.map(dirname),
    env['HOME'] && join(env['HOME'], '.local'),
    ...under(root, ['usr/local/cuda', 'opt/cuda', 'opt/conda', 'usr/local', 'usr']),
    ...(await matching(join(root, 'usr/local'), /^cuda-\d/)),
  ],
  missing: {
    name: 'libnvrtc.so',
    where: "on the loader's path, under CUDA_HOME, in a conda or Python environment, or in /usr/local/cuda",
  },
};

/** CUDA 13 has its libraries one folder deeper than 12. */
export const WINDOWS: Layout = {
  loaderNames: ['nvrtc64_130_0.dll', 'nvrtc64_120_0.dll'],
  library: /^nvrtc64_\d+_0\.dll$/,
  builtins: (major, minor) => `nvrtc-builtins64_${major}${minor}.dll`,
  foldersIn: async (prefix) => under(prefix, ['.', 'bin/x64', 'bin', 'Library/bin/x64', 'Library/bin']),
  packagesIn: async (prefix) => [join(prefix, 'Lib/site-packages')],
  inWheel: ['bin/x86_64', 'bin'],
  // The addon's loader does not read PATH, and Python puts its own prefix there.
  usualPrefixes: async ({ ProgramFiles: programs }, onPath) => [
    ...onPath,
    ...(programs ? await matching(join(programs, 'NVIDIA GPU Computing Toolkit/CUDA'), /^v\d/) : []),
  ],
  missing: {
    name: 'nvrtc64 DLL',
    where: 'on PATH, under CUDA_PATH, in a conda or Python environment, or in Program Files',
  },
};

export const OWN_LAYOUT = process.platform === 'win32' ? WINDOWS : LINUX;
