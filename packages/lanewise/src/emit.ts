import { emitC } from '@lanewise/backend-cpu';
import { LanewiseError, type Kernel } from '@lanewise/core';
import { describeFound, isKernel, kernelIR, printIR } from '@lanewise/core/compiler';

export type EmitTarget = 'ir' | 'c' | 'wgsl' | 'cuda';

/** The text that a kernel compiles to. It needs no device, and is the same on every machine. */
export function emit(kernel: Kernel, target: EmitTarget): string {
  if (!isKernel(kernel)) {
    throw new LanewiseError(
      'invalid-argument',
      `emit takes what kernel() returns, but got ${describeFound(kernel)}.`,
    );
  }
  switch (target) {
    case 'ir':
      return printIR(kernelIR(kernel));
    case 'c':
      return emitC(kernelIR(kernel));
    case 'wgsl':
    case 'cuda':
      throw new LanewiseError(
        'unsupported',
        `This version of Lanewise cannot emit '${target}'. Ask for 'ir' or 'c'.`,
      );
    default:
      throw new LanewiseError(
        'invalid-argument',
        `emit has no target ${describeFound(target satisfies never)}. Ask for 'ir' or 'c'.`,
      );
  }
}
