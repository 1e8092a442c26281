export { cpuBackend } from './cpu-backend.js';
export type { InstructionSet } from './code/generate.js';
export { emitAssembly, emitC } from './emit.js';
export type { CpuEngine, CpuOptions } from './options.js';
