import { emitAssembly, emitC, type InstructionSet } from '@lanewise/backend-cpu';
import { emitCuda } from '@lanewise/backend-cuda-native/emit';
import { emitWgsl } from '@lanewise/backend-webgpu';
import { LanewiseError, type Kernel } from '@lanewise/core';
import {
  checkOptions,
  describeFound,
  isKernel,
  printIR,
  settledIR,
  variantsOf,
  type KernelIR,
} from '@lanewise/core/compiler';

export type EmitTarget = 'ir' | 'asm' | 'c' | 'wgsl' | 'cuda';

export interface EmitOptions {
  /** For `'asm'`. The default is `'avx2'`, whatever this processor has. */
  readonly instructionSet?: InstructionSet | undefined;
}

export const INSTRUCTION_SETS: readonly InstructionSet[] = ['avx2', 'avx512', 'neon'];

const USUAL_SUBGROUP_SIZE = 32;

function checkEmitOptions(options: EmitOptions, target: EmitTarget): void {
  checkOptions('emit', options, ['instructionSet']);
  const { instructionSet } = options;
  if (instructionSet === undefined) return;
  if (!INSTRUCTION_SETS.includes(instructionSet)) {
    throw new LanewiseError(
      'invalid-argument',
      `The option instructionSet must be 'avx2', 'avx512' or 'neon', but is ${describeFound(instructionSet)}.`,
    );
  }
  if (target !== 'asm') {
    throw new LanewiseError(
      'invalid-argument',
      `The option instructionSet is for the target 'asm', and ${describeFound(target)} was asked for. Leave it out.`,
    );
  }
}

/** The text that a kernel compiles to for launches of ordinary sizes. It needs no device, and is the same on every machine. */
export function emit(kernel: Kernel, target: EmitTarget, options: EmitOptions = {}): string {
  if (!isKernel(kernel)) {
    throw new LanewiseError(
      'invalid-argument',
      `emit takes what kernel() returns, but got ${describeFound(kernel)}.`,
    );
  }
  checkEmitOptions(options, target);
  const usual = (hasDoubles: boolean): KernelIR =>
    variantsOf(kernel, { hasDoubles, subgroupSize: USUAL_SUBGROUP_SIZE }).usual;
  switch (target) {
    case 'ir':
      return printIR(usual(true));
    case 'asm':
      return emitAssembly(usual(true), options.instructionSet ?? 'avx2');
    case 'c':
      return emitC(usual(true));
    case 'wgsl':
      return emitWgsl(usual(settledIR(kernel).usesDoubles));
    case 'cuda':
      return emitCuda(usual(true));
    default:
      throw new LanewiseError(
        'invalid-argument',
        `emit has no target ${describeFound(target satisfies never)}. Ask for 'ir', 'asm', 'c', 'wgsl' or 'cuda'.`,
      );
  }
}
