/** What a GPU's pass on disk depends on. */
import { readFileSync } from 'node:fs';
import { fileStamp, requireFrom, runningFile, unlessPassedBefore } from '@lanewise/runtime/node';
import type { GpuIdentity } from '../gpu-identity.js';
import type { Failure } from '../self-test/failure.js';

/** The driver and NVRTC as the loader found them. Their own version numbers leave out the patch level. */
function cudaLibraries(): string[] {
  const paths = readFileSync('/proc/self/maps', 'utf8').match(/\/.*\/lib(cuda|nvrtc)\.so[.\d]*$/gm);
  if (!paths) throw new Error('The driver is not among the loaded libraries.');
  return [...new Set(paths)];
}

/** Dawn holds the shader compiler. Where the host has its own WebGPU, `process.versions` stands for it. */
function dawnLibraries(ownFile: string): string[] {
  return Object.keys(requireFrom(ownFile).cache).filter((path) => path.endsWith('dawn.node'));
}

function keyFor(gpu: GpuIdentity): string[] {
  const ownFile = runningFile(import.meta.url);
  if (!ownFile || gpu.adapter?.[3] === '') throw new Error('A version is hidden.');
  const libraries = gpu.adapter ? dawnLibraries(ownFile) : cudaLibraries();
  return ['self-test', JSON.stringify(gpu), ...[ownFile, ...libraries.toSorted()].map(fileStamp)];
}

/** Calls `test`, which must not reject, unless an earlier process saw this GPU pass. No failure is kept. */
export function unlessGpuPassed(
  gpu: GpuIdentity,
  test: () => Promise<Failure | undefined>,
): Promise<Failure | undefined> {
  return unlessPassedBefore(() => keyFor(gpu), test);
}
