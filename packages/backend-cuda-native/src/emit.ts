import type { KernelIR } from '@lanewise/core/compiler';
import { generateCuda } from './code/generate.js';

/** The CUDA C++ that NVRTC builds for a checked launch. It is the same for every card. */
export function emitCuda(ir: KernelIR): string {
  return generateCuda(ir, { mode: 'checked' }).code;
}
