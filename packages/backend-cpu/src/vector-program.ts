import type { KernelIR } from '@lanewise/core/compiler';
import { emulateShuffles, expandSubgroups, optimize, type Steps } from '@lanewise/core/stepwise';
import type { Mode } from '@lanewise/runtime';
import { lowerKernel } from './lowering/lower.js';
import type { VectorProgram } from './lowering/program.js';
import { canShuffleInVectors } from './lowering/shuffles.js';
import { SUBGROUP_SIZE } from './subgroup-size.js';

/** The optional operations that reach the lowering. */
export const KEPT = ['usually', 'popcount', 'ctz', 'mulHigh', 'mulHighU'] as const;

export interface VectorTarget {
  readonly mode: Mode;
  /** The f32 lanes of one machine vector. */
  readonly width: number;
  /** Whether it has a fused multiply and add. */
  readonly fuses: boolean;
}

/** Every step between a kernel's IR and the vector program. */
export function* vectorProgram(ir: KernelIR, { mode, width, fuses }: VectorTarget): Steps<VectorProgram> {
  const expanded = yield* expandSubgroups(ir, SUBGROUP_SIZE);
  const plain = canShuffleInVectors(ir) ? expanded : yield* emulateShuffles(expanded, SUBGROUP_SIZE);
  return yield* lowerKernel(yield* optimize(plain, { fuses, kept: KEPT }), {
    checked: mode === 'checked',
    width,
  });
}
