/// <reference lib="esnext.disposable" preserve="true" />
export type * from './backend.js';
export type * from './buffer.js';
export type * from './device-info.js';
export type { DeviceOptions } from './device-options.js';
export { createDevice } from './device.js';
export type * from './graph/graph.js';
export type { Logger, LogTopic } from './logger.js';
export type { MemoryUsage } from './memory/allocator.js';
export type { KernelTime, Profile, ProfileSpan } from './profile.js';
export type * from './queue.js';
export { toTrace } from './trace.js';
