import { emitC } from '@lanewise/backend-cpu';
import { emitCuda } from '@lanewise/backend-cuda-native/emit';
import { emitWgsl } from '@lanewise/backend-webgpu';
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
      return emitWgsl(kernelIR(kernel));
    case 'cuda':
      return emitCuda(kernelIR(kernel));
    default:
      throw new LanewiseError(
        'invalid-argument',
        `emit has no target ${describeFound(target satisfies never)}. Ask for 'ir', 'c', 'wgsl' or 'cuda'.`,
      );
  }
}
