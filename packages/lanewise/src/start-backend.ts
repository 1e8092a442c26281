import { cudaBackend } from '#host';
import { cpuBackend } from '@lanewise/backend-cpu';
import { DummyBackend } from '@lanewise/backend-dummy';
import { webgpuBackend } from '@lanewise/backend-webgpu';
import { LanewiseError } from '@lanewise/core';
import type { Backend } from '@lanewise/runtime';
import { optionsFor, type BackendName, type OpenOptions } from './options.js';

export async function startBackend(name: BackendName, options: OpenOptions): Promise<Backend> {
  const { index = 0 } = options;
  if (index > 0 && name !== 'cuda') {
    throw new LanewiseError(
      'backend-unavailable',
      `The backend '${name}' has one device, and index ${index} was asked for. Use index 0.`,
    );
  }
  const own = optionsFor(name, options);
  switch (name) {
    case 'cuda':
      return cudaBackend({ ...own, index });
    case 'webgpu':
      return webgpuBackend(own);
    case 'cpu':
      return cpuBackend(own);
    case 'dummy':
      return new DummyBackend();
  }
}

/** A WebGPU adapter that emulates a GPU on the processor, far more slowly than our own engines run there. */
export function isSoftware(backend: Backend): boolean {
  return 'isSoftware' in backend && backend.isSoftware === true;
}

/** Why a backend did not start. Any other error is a fault of ours, and is thrown again. */
export function reasonFrom(error: unknown): string {
  if (error instanceof LanewiseError) return error.message;
  throw error;
}
