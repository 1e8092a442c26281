export { cpuBackend } from './cpu-backend.js';
export { emitC } from './emit.js';
export type { CpuEngine, CpuOptions } from './options.js';
