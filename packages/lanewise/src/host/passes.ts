/** Keeps a GPU's pass in the disk cache, for as long as nothing that it depends on changes. */
import { readFileSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { release } from 'node:os';
import { DiskCache, requireFrom, runningFile } from '@lanewise/runtime/node';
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

/** No install, build or update leaves a file's change time as it was. */
function stamp(path: string): string {
  const { size, ctimeMs } = statSync(path);
  return `${path} ${size} ${ctimeMs}`;
}

/** Throws where a version cannot be known, as a pass must not outlive it. */
function keyFor(gpu: GpuIdentity): string[] {
  const ownFile = runningFile(import.meta.url);
  if (!ownFile || gpu.adapter?.[3] === '') throw new Error('A version is hidden.');
  const libraries = gpu.adapter ? dawnLibraries(ownFile) : cudaLibraries();
  const host = JSON.stringify([release(), process.versions]);
  return ['self-test', JSON.stringify(gpu), host, ...[ownFile, ...libraries.toSorted()].map(stamp)];
}

/** Calls `test`, which must not reject, unless an earlier process saw this GPU pass. No failure is kept. */
export async function unlessPassedBefore(
  gpu: GpuIdentity,
  test: () => Promise<Failure | undefined>,
): Promise<Failure | undefined> {
  let testing: Promise<Failure | undefined> | undefined;
  const tested = (): Promise<Failure | undefined> => (testing ??= test());
  try {
    const key = keyFor(gpu);
    return await new DiskCache().use({
      key,
      extension: '.txt',
      async build(path) {
        if (await tested()) throw new Error('There is no pass to keep.');
        await writeFile(path, key.join('\n'));
      },
      load: () => undefined,
    });
  } catch {
    // Without a key or a disk, each process runs the test.
    return tested();
  }
}
