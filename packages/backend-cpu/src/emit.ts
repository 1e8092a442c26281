import type { KernelIR } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import { generateC } from './c/generate.js';
import { printAssembly } from './code/generate.js';
import { LANES_OF_SET, type InstructionSet } from './instruction-sets.js';

/** The C that the option `compiler` builds for a checked launch at 8 lanes. */
export function emitC(ir: KernelIR): string {
  const { tables = [], code } = finish(generateC(ir, { mode: 'checked', lanes: 8 }));
  return tables.join('') + code;
}

/** What the native engine runs for a checked launch on Linux or macOS, in the set's widest vectors. */
export function emitAssembly(ir: KernelIR, instructionSet: InstructionSet): string {
  const lanes = LANES_OF_SET[instructionSet];
  return finish(printAssembly(ir, { mode: 'checked', instructionSet, convention: 'unix', lanes }));
}
