import type { KernelIR } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import { generateCuda } from './code/generate.js';

/** The CUDA C++ that NVRTC builds for a checked launch. It is the same for every card. */
export function emitCuda(ir: KernelIR): string {
  return finish(generateCuda(ir, { mode: 'checked' })).code;
}
