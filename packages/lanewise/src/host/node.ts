import { existsSync } from 'node:fs';
import type * as selfTest from '../self-test/run.js';

export { countCudaDevices, cudaBackend } from '@lanewise/backend-cuda-native';
export { unlessGpuPassed } from './passes.js';

/** Where Linux shows a GPU: DRM, NVIDIA's driver, Tegra, WSL, Mali and Adreno. */
const GPU_FILES = ['dri', 'nvidiactl', 'nvmap', 'dxg', 'mali0', 'kgsl-3d0'];

/** Loading Dawn to learn that a server has no GPU would slow every program's start there. */
export function mayHaveGpu(): boolean {
  // Electron, Deno and polyfills bring their own WebGPU.
  const { navigator } = globalThis as { navigator?: { gpu?: unknown } };
  if (process.platform !== 'linux' || navigator?.gpu) return true;
  return GPU_FILES.some((name) => existsSync(`/dev/${name}`));
}

/** Most starts find a pass on disk, and never load this. */
export function loadSelfTest(): Promise<typeof selfTest> {
  return import('../self-test/run.js');
}
