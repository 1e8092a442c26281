import type * as cuda from '@lanewise/backend-cuda-native';
import { LanewiseError } from '@lanewise/core';
import * as selfTest from '../self-test/run.js';
import type * as passes from './passes.js';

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

/** A browser hides its driver's version, so a pass is trusted no longer than the page lives. */
export const unlessGpuPassed: typeof passes.unlessGpuPassed = (_gpu, test) => test();

/** Each page with a GPU needs it, so a chunk of its own would only add a request. */
export function loadSelfTest(): Promise<typeof selfTest> {
  return Promise.resolve(selfTest);
}
