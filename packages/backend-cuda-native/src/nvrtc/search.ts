/** The order in which NVRTC is looked for. */
import { delimiter, isAbsolute, join } from 'node:path';
import { matching, OWN_LAYOUT, type Environment, type Layout } from './layouts.js';

/** pip's wheels are `nvidia/cuda_nvrtc` for CUDA 12, and `nvidia/cu13` from then on. */
async function* wheelFolders(layout: Layout, packages: string): AsyncGenerator<string> {
  for (const wheel of await matching(join(packages, 'nvidia'), /^(cu\d+|cuda_nvrtc)$/)) {
    yield* layout.inWheel.map((folder) => join(wheel, folder));
  }
}

async function* foldersUnder(layout: Layout, prefix: string): AsyncGenerator<string> {
  yield* await layout.foldersIn(prefix);
  for (const packages of await layout.packagesIn(prefix)) yield* wheelFolders(layout, packages);
}

/** What is found gets loaded, so a relative path, which would depend on the working folder, never counts. */
function absolute(paths: readonly (string | undefined)[]): string[] {
  return [...new Set(paths)].filter((path): path is string => path !== undefined && isAbsolute(path));
}

async function* folders(layout: Layout, env: Environment, root: string): AsyncGenerator<string> {
  const listed = (name: string): string[] => absolute(env[name]?.split(delimiter) ?? []);
  const named = absolute(['CUDA_HOME', 'CUDA_PATH', 'CONDA_PREFIX', 'VIRTUAL_ENV'].map((name) => env[name]));
  for (const prefix of named) yield* foldersUnder(layout, prefix);
  for (const packages of listed('PYTHONPATH')) yield* wheelFolders(layout, packages);
  const usual = await layout.usualPrefixes(env, listed('PATH'), root);
  for (const prefix of absolute(usual)) if (!named.includes(prefix)) yield* foldersUnder(layout, prefix);
}

/** What to give the loader, best first. It looks no further than it is asked to. */
export async function* nvrtcCandidates(
  env: Environment,
  root = '/',
  layout = OWN_LAYOUT,
): AsyncGenerator<string> {
  yield* layout.loaderNames;
  for await (const folder of folders(layout, env, root)) yield* await matching(folder, layout.library);
}
