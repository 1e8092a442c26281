import { existsSync } from 'node:fs';
import type { AddonError, DriverDescription, Gpu } from './addon.js';
import { driverFailure, unavailable } from './failures.js';

const LIBRARY = process.platform === 'win32' ? 'nvcuda.dll' : 'libcuda.so.1';
/** Where Kubernetes and WSL put the driver, and do not always tell the loader. */
const OTHER_FOLDERS = ['/usr/local/nvidia/lib64', '/usr/lib/wsl/lib'];

/** Such as `12.8` for 12080. */
export function cudaVersionName(version: number): string {
  return `${Math.floor(version / 1000)}.${(version % 1000) / 10}`;
}

/** Loads and initialises the driver. Rejects with `backend-unavailable`. */
export async function startDriver(gpu: Gpu, chosen: string | undefined): Promise<DriverDescription> {
  const paths = chosen
    ? [chosen]
    : [LIBRARY, ...OTHER_FOLDERS.map((folder) => `${folder}/${LIBRARY}`).filter(existsSync)];
  const reasons: string[] = [];
  for (const path of paths) {
    try {
      return await gpu.start(path);
    } catch (error) {
      const { status, message } = error as AddonError;
      if (status !== undefined)
        throw driverFailure("NVIDIA's driver did not start", error, 'backend-unavailable');
      reasons.push(message.includes(path) ? message : `${path}: ${message}`);
    }
  }
  throw unavailable(
    `CUDA needs NVIDIA's driver, version 525 (CUDA 12.0) or later, and it did not load (${reasons.join('; ')}). Install it, or name its library in the option driver.`,
  );
}
