import type { KernelIR } from '@lanewise/core/compiler';
import { emulateShuffles, expandSubgroups, optimize, type Steps } from '@lanewise/core/stepwise';
import type { Mode } from '@lanewise/runtime';
import type { ItemShape } from './item-shape.js';
import { estimateItemCycles } from './lowering/cost.js';
import { canShuffleInVectors } from './lowering/shuffles.js';
import { legalize } from './machine/legalize.js';
import { KEPT, type MachineProgram, type Target } from './machine/program.js';
import { lowerBestForm } from './reshaping/reshape.js';
import { SUBGROUP_SIZE } from './subgroup-size.js';
import { mayStray } from './tiles/stray-writes.js';

export interface Compiled extends MachineProgram, ItemShape {}

/** Every step between a kernel's IR and what a target spells. */
export function* machineProgram(ir: KernelIR, mode: Mode, target: Target): Steps<Compiled> {
  const { width, fuses } = target;
  const expanded = yield* expandSubgroups(ir, SUBGROUP_SIZE);
  const plain = canShuffleInVectors(ir) ? expanded : yield* emulateShuffles(expanded, SUBGROUP_SIZE);
  const optimized = yield* optimize(plain, { fuses: fuses !== 'nothing', kept: KEPT });
  const program = yield* lowerBestForm(optimized, { checked: mode === 'checked', width });
  const itemCycles = yield* estimateItemCycles(program, width, Infinity);
  const strays = yield* mayStray(ir, program.kernel);
  return {
    ...(yield* legalize(program, target)),
    span: program.span,
    axes: program.axes,
    itemCycles,
    strays,
  };
}
