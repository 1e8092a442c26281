import { emitC } from '@lanewise/backend-cpu';
import { emitCuda } from '@lanewise/backend-cuda-native/emit';
import { emitWgsl } from '@lanewise/backend-webgpu';
import { LanewiseError, type Kernel } from '@lanewise/core';
import {
  describeFound,
  isKernel,
  printIR,
  settledIR,
  variantsOf,
  type KernelIR,
} from '@lanewise/core/compiler';

export type EmitTarget = 'ir' | 'c' | 'wgsl' | 'cuda';

const USUAL_SUBGROUP_SIZE = 32;

/** The text that a kernel compiles to for launches of ordinary sizes. It needs no device, and is the same on every machine. */
export function emit(kernel: Kernel, target: EmitTarget): string {
  if (!isKernel(kernel)) {
    throw new LanewiseError(
      'invalid-argument',
      `emit takes what kernel() returns, but got ${describeFound(kernel)}.`,
    );
  }
  const usual = (hasDoubles: boolean): KernelIR =>
    variantsOf(kernel, { hasDoubles, subgroupSize: USUAL_SUBGROUP_SIZE }).usual;
  switch (target) {
    case 'ir':
      return printIR(usual(true));
    case 'c':
      return emitC(usual(true));
    case 'wgsl':
      return emitWgsl(usual(settledIR(kernel).usesDoubles));
    case 'cuda':
      return emitCuda(usual(true));
    default:
      throw new LanewiseError(
        'invalid-argument',
        `emit has no target ${describeFound(target satisfies never)}. Ask for 'ir', 'c', 'wgsl' or 'cuda'.`,
      );
  }
}
