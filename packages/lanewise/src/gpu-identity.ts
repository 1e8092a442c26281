import type { Backend, DeviceInfo } from '@lanewise/runtime';

/** What tells one card, and on WebGPU one driver, from another. */
export interface GpuIdentity {
  readonly info: DeviceInfo;
  /** WebGPU's vendor, architecture, device and description. The last holds the driver's version, or is empty. */
  readonly adapter?: readonly [string, string, string, string];
}

type AdapterInfo = Readonly<Record<'vendor' | 'architecture' | 'device' | 'description', string>>;

export function identify(backend: Backend): GpuIdentity {
  const { info, gpuDevice } = backend as Backend & { gpuDevice?: { adapterInfo: AdapterInfo } };
  if (!gpuDevice) return { info };
  const { vendor, architecture, device, description } = gpuDevice.adapterInfo;
  return { info, adapter: [vendor, architecture, device, description] };
}
