import type { KernelIR } from '@lanewise/core/compiler';
import { INSTRUCTIONS_PER_CYCLE } from '../c/kernel-abi.js';
import type { KernelCode } from '../code/generate.js';
import type { KernelShape } from './addon.js';

export function shapeOf({ workgroup }: KernelIR, code: KernelCode): KernelShape {
  const { span, scratchBytes, atomics, itemCycles } = code;
  return { span, workgroup, scratchBytes, atomics, itemCost: itemCycles * INSTRUCTIONS_PER_CYCLE };
}
