import { findGpu } from '#gpu';
import { LanewiseError } from '@lanewise/core';
import { checkBackendOptions, type OptionRules } from '@lanewise/runtime/kit';
import { GpuBackend } from './backend.js';
import { reasonOf, watch } from './failures.js';
import type { WebGpuBackend, WebGpuOptions } from './public-types.js';

const FEATURES: readonly GPUFeatureName[] = ['subgroups', 'timestamp-query', 'core-features-and-limits'];

const RULES: OptionRules<WebGpuOptions> = {
  gpuDevice: [
    'a GPUDevice',
    (value) => typeof (value as GPUDevice | null)?.createComputePipeline === 'function',
  ],
  powerPreference: [
    "'high-performance' or 'low-power'",
    (value) => value === 'high-performance' || value === 'low-power',
  ],
};

function unavailable(problem: string, cause?: unknown): LanewiseError {
  return new LanewiseError('backend-unavailable', `${problem}. Use backend: 'cpu'.`, { cause });
}

/** A device gets the default limits and no features unless it asks. */
async function requestBestDevice(powerPreference: GPUPowerPreference): Promise<GPUDevice> {
  const gpu = await findGpu();
  try {
    const adapter = await gpu.requestAdapter({ powerPreference });
    if (!adapter) throw new Error('there is no adapter, so check the GPU and its driver');
    const requiredLimits: Record<string, number> = {};
    for (const name in adapter.limits) {
      const limit = adapter.limits[name as keyof GPUSupportedLimits];
      // A driver may report 2⁶⁴ − 1, and WebIDL refuses a number above 2⁵³ − 1.
      if (typeof limit === 'number') requiredLimits[name] = Math.min(limit, Number.MAX_SAFE_INTEGER);
    }
    const requiredFeatures = FEATURES.filter((feature) => adapter.features.has(feature));
    return await adapter.requestDevice({ requiredLimits, requiredFeatures });
  } catch (cause) {
    throw unavailable(`WebGPU gave no device: ${reasonOf(cause)}`, cause);
  }
}

/** Opens the machine's WebGPU adapter, or adopts a device. It rejects with `backend-unavailable` and the reason. */
export async function webgpuBackend(options: WebGpuOptions = {}): Promise<WebGpuBackend> {
  const refuse = (message: string): LanewiseError => new LanewiseError('invalid-argument', message);
  if (RULES.gpuDevice[1](options))
    throw refuse('webgpuBackend() takes options. Write { gpuDevice: device }.');
  checkBackendOptions<WebGpuOptions>('WebGPU', options, RULES);
  if (options.gpuDevice && options.powerPreference) {
    throw refuse(
      'A gpuDevice has its adapter already, so it takes no powerPreference. Leave one of them out.',
    );
  }
  const { gpuDevice: adopted, powerPreference = 'high-performance' } = options;
  const device = adopted ?? (await requestBestDevice(powerPreference));
  let backend: GpuBackend | undefined;
  const failure = await watch(device, 'starting', () => (backend = new GpuBackend(device, !adopted)));
  const error = failure ?? backend!.lost;
  if (!error) return backend!;
  if (backend) backend.dispose();
  else if (!adopted) device.destroy();
  throw unavailable(reasonOf(error), error);
}
