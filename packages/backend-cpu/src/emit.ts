import type { KernelIR } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import { generateC } from './c/generate.js';

/** The C that the native engine builds for a checked launch on a processor with AVX2. */
export function emitC(ir: KernelIR): string {
  const { tables = [], code } = finish(generateC(ir, { mode: 'checked', lanes: 8 }));
  return tables.join('') + code;
}
