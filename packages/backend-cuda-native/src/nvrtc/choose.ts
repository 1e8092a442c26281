import { realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Addon, NvrtcDescription } from '../addon.js';
import { unavailable } from '../failures.js';
import { Compiler } from './compiler.js';
import { matching, OWN_LAYOUT } from './layouts.js';
import { nvrtcCandidates } from './search.js';
import { targetFor, type Consumer } from './target.js';

/**
 * NVRTC asks the loader for its second library by name, which fails where pip or conda has put the two off the
 * loader's path. One that is already loaded answers to that name.
 */
async function loadBuiltins(addon: Addon, { path, major, minor }: NvrtcDescription): Promise<boolean> {
  const name = OWN_LAYOUT.builtins(major, minor);
  for (const candidate of [join(dirname(await realpath(path)), name), join(dirname(path), name), name]) {
    try {
      await addon.loadLibrary(candidate);
      return true;
    } catch {
      continue;
    }
  }
  return false;
}

/** Gives the reason if it cannot be used. */
async function compilerFrom(
  addon: Addon,
  nvrtc: NvrtcDescription,
  consumer: Consumer,
): Promise<Compiler | string> {
  const target = targetFor(nvrtc, consumer);
  if (typeof target === 'string') return target;
  const compiler = new Compiler(addon, nvrtc, target);
  // Some builds have the second library inside, and only a trial tells.
  return (await loadBuiltins(addon, nvrtc)) ? compiler : ((await compiler.trouble()) ?? compiler);
}

async function candidatesAt(chosen: string): Promise<string[]> {
  const path = resolve(chosen);
  const status = await stat(path).catch(() => undefined);
  return status?.isDirectory() ? matching(path, OWN_LAYOUT.library) : [path];
}

/** The first NVRTC that can build for the card. Rejects with `backend-unavailable`. */
export async function chooseCompiler(
  addon: Addon,
  consumer: Consumer,
  chosen: string | undefined,
): Promise<Compiler> {
  const reasons = new Set<string>();
  for await (const candidate of chosen ? await candidatesAt(chosen) : nvrtcCandidates(process.env)) {
    let nvrtc: NvrtcDescription;
    try {
      nvrtc = await addon.loadNvrtc(candidate);
    } catch (error) {
      const { message } = error as Error;
      // That the loader has no such name is not worth telling.
      if (isAbsolute(candidate) || !message.startsWith(`${candidate}: `)) {
        reasons.add(message.includes(candidate) ? message : `${candidate}: ${message}`);
      }
      continue;
    }
    const compiler = await compilerFrom(addon, { ...nvrtc, path: resolve(nvrtc.path) }, consumer);
    if (typeof compiler !== 'string') return compiler;
    reasons.add(`${nvrtc.path}: ${compiler}`);
  }
  const { missing } = OWN_LAYOUT;
  const where = chosen ? `at ${chosen}` : missing.where;
  const found =
    reasons.size > 0
      ? `none can be used (${[...reasons].join('; ')})`
      : `there is no ${missing.name} ${where}`;
  const major = consumer.driverVersion >= 13_000 && consumer.capability >= 75 ? 13 : 12;
  throw unavailable(
    `CUDA needs NVIDIA's compiler library NVRTC, and ${found}. Install the CUDA ${major} toolkit, conda's cuda-nvrtc=${major} or pip's nvidia-cuda-nvrtc${major === 12 ? '-cu12' : ''}, or name the library or its folder in the option nvrtc.`,
  );
}
