/** Where installers put NVRTC. */
import { readdir } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join } from 'node:path';

type Environment = Readonly<Record<string, string | undefined>>;

/** The major versions whose images today's drivers take, newest first. */
const LOADER_NAMES = ['libnvrtc.so.13', 'libnvrtc.so.12'];
const LIBRARY = /^libnvrtc\.so\.\d+$/;

/** The entries of a folder that match, highest version first. */
async function matching(folder: string, pattern: RegExp): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => pattern.test(name))
    .toSorted((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(folder, name));
}

export function librariesIn(folder: string): Promise<string[]> {
  return matching(folder, LIBRARY);
}

/** pip's wheels use `nvidia/cuda_nvrtc/lib` for CUDA 12, and `nvidia/cu13/lib` from then on. */
async function wheelFolders(packages: string): Promise<string[]> {
  return (await matching(join(packages, 'nvidia'), /^(cu\d+|cuda_nvrtc)$/)).map((path) => join(path, 'lib'));
}

/** A prefix is a toolkit, a conda environment, or a Python's. */
async function* foldersUnder(prefix: string): AsyncGenerator<string> {
  yield* [join(prefix, 'lib64'), join(prefix, 'lib')];
  for (const target of await matching(join(prefix, 'targets'), /-linux$/)) yield join(target, 'lib');
  for (const python of await matching(join(prefix, 'lib'), /^python3/)) {
    for (const packages of ['site-packages', 'dist-packages'])
      yield* await wheelFolders(join(python, packages));
  }
}

/** What is found gets loaded, so a relative path, which would depend on the working folder, never counts. */
function absolute(paths: readonly (string | undefined)[]): string[] {
  return [...new Set(paths)].filter((path): path is string => path !== undefined && isAbsolute(path));
}

async function* folders(env: Environment, root: string): AsyncGenerator<string> {
  const listed = (name: string): string[] => absolute(env[name]?.split(delimiter) ?? []);
  const named = absolute(['CUDA_HOME', 'CUDA_PATH', 'CONDA_PREFIX', 'VIRTUAL_ENV'].map((name) => env[name]));
  for (const prefix of named) yield* foldersUnder(prefix);
  for (const packages of listed('PYTHONPATH')) yield* await wheelFolders(packages);
  const usual = [
    ...listed('PATH').map(dirname),
    env['HOME'] && join(env['HOME'], '.local'),
    ...['usr/local/cuda', 'opt/cuda', 'opt/conda', 'usr/local', 'usr'].map((path) => join(root, path)),
    ...(await matching(join(root, 'usr/local'), /^cuda-\d/)),
  ];
  for (const prefix of absolute(usual)) if (!named.includes(prefix)) yield* foldersUnder(prefix);
}

/** What to give the loader, best first. It looks no further than it is asked to. */
export async function* nvrtcCandidates(env: Environment, root = '/'): AsyncGenerator<string> {
  yield* LOADER_NAMES;
  for await (const folder of folders(env, root)) yield* await librariesIn(folder);
}
