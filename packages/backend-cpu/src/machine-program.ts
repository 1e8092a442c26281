import type { KernelIR } from '@lanewise/core/compiler';
import type { Steps } from '@lanewise/core/stepwise';
import type { Mode } from '@lanewise/runtime';
import { estimateItemCycles } from './lowering/cost.js';
import type { VectorProgram } from './lowering/program.js';
import { legalise } from './machine/legalise.js';
import type { MachineProgram, Target } from './machine/program.js';
import { vectorProgram } from './vector-program.js';

export interface Compiled extends MachineProgram, Pick<VectorProgram, 'span' | 'axes'> {
  /** A rough time for one item. `Infinity` when a loop's length is not known. */
  readonly itemCycles: number;
}

/** Every step between a kernel's IR and what a target spells. */
export function* machineProgram(ir: KernelIR, mode: Mode, target: Target): Steps<Compiled> {
  const { width, fuses } = target;
  const program = yield* vectorProgram(ir, { mode, width, fuses: fuses !== 'nothing' });
  const { span, axes } = program;
  return {
    ...(yield* legalise(program, target)),
    span,
    axes,
    itemCycles: yield* estimateItemCycles(program, width, Infinity),
  };
}
