export * from '@lanewise/core';
export * from '@lanewise/runtime';
export { cpuBackend, type CpuEngine, type CpuOptions } from '@lanewise/backend-cpu';
export * from '@lanewise/backend-dummy';
export { emit, type EmitTarget } from './emit.js';
export { listDevices, type DeviceListing } from './list-devices.js';
export { openDevice, type BackendName, type OpenOptions } from './open-device.js';
