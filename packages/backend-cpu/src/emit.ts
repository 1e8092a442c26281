import type { KernelIR } from '@lanewise/core/compiler';
import { generateC } from './c/generate.js';

/** The C that the native engine builds for a checked launch on a processor with AVX2. */
export function emitC(ir: KernelIR): string {
  return generateC(ir, { mode: 'checked', lanes: 8 }).code;
}
