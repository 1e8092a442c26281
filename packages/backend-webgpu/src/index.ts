export { webgpuBackend } from './open.js';
export type { GpuRegion, WebGpuBackend, WebGpuOptions } from './public-types.js';
export { emitWgsl } from './wgsl/shader.js';
