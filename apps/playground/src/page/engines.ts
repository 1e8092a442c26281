import type { Engine } from '../protocol.js';

export const ENGINE_NAMES: Readonly<Record<Engine, string>> = {
  wasm: 'CPU (wasm)',
  webgpu: 'WebGPU',
  check: 'CPU (check)',
  javascript: 'Plain JavaScript',
};

export type GpuKind = 'hardware' | 'software' | 'none';

export async function findGpu(): Promise<GpuKind> {
  const adapter = await navigator.gpu?.requestAdapter().catch(() => null);
  if (!adapter) return 'none';
  return adapter.info?.isFallbackAdapter ? 'software' : 'hardware';
}
