import type * as cuda from '@lanewise/backend-cuda-native';
import { LanewiseError } from '@lanewise/core';

function refuseCuda(): Promise<never> {
  return Promise.reject(
    new LanewiseError(
      'backend-unavailable',
      "CUDA needs Node. In a browser, use backend: 'webgpu' or 'cpu'.",
    ),
  );
}

export const cudaBackend: typeof cuda.cudaBackend = refuseCuda;
export const countCudaDevices: typeof cuda.countCudaDevices = refuseCuda;

/** Only WebGPU itself can tell. */
export function mayHaveGpu(): boolean {
  return true;
}
