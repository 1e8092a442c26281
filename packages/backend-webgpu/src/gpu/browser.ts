import { LanewiseError } from '@lanewise/core';

export function findGpu(): Promise<GPU> {
  const gpu = (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;
  if (gpu) return Promise.resolve(gpu);
  return Promise.reject(
    new LanewiseError(
      'backend-unavailable',
      "There is no navigator.gpu here. Serve the page from https or localhost to a browser with WebGPU, or use backend: 'cpu'.",
    ),
  );
}
