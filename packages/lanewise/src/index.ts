export { cudaBackend } from '#host';
export { cpuBackend, type CpuEngine, type CpuOptions } from '@lanewise/backend-cpu';
export type { CudaOptions } from '@lanewise/backend-cuda-native';
export * from '@lanewise/backend-dummy';
export {
  webgpuBackend,
  type GpuRegion,
  type WebGpuBackend,
  type WebGpuOptions,
} from '@lanewise/backend-webgpu';
export * from '@lanewise/command-buffer';
export * from '@lanewise/core';
export * from '@lanewise/graph';
export * from '@lanewise/runtime';
export { emit, type EmitTarget } from './emit.js';
export { listDevices, type DeviceListing } from './list-devices.js';
export { openDevice } from './open-device.js';
export type { BackendName, OpenOptions } from './options.js';
