export { cpuBackend } from './cpu-backend.js';
export type { InstructionSet } from './instruction-sets.js';
export { emitAssembly, emitC } from './emit.js';
export type { CpuEngine, CpuOptions } from './options.js';
