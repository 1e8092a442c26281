import { removeUnreadArrays } from '../ir/arrays.js';
import type { KernelIR } from '../ir/nodes.js';
import type { KeptOp } from '../ir/ops.js';
import { inlineMaths } from '../maths/inline.js';
import type { Steps } from '../steps.js';
import { removeDeadArithmetic, removeDeadCode } from './dead-code.js';
import { putEmptyArmsLast } from './empty-arms.js';
import { fuseProducts, negateFactors } from './fuse.js';
import { hoistInvariants } from './hoist.js';
import { removeIdleBarriers } from './idle-barriers.js';
import { convertIfs } from './if-conversion.js';
import { splitCounters } from './induction.js';
import { threadJumps } from './jump-threading.js';
import { fitToTarget } from './fit-target.js';
import { replaceLocalArrays } from './scalar-replacement.js';
import { simplify } from './simplify/simplify.js';
import { splitExits } from './split-exits.js';
import { unrollLoops } from './unroll.js';

/** A pass that finds nothing to do may return the kernel that it was given, which saves tidying up. */
export type Pass = (ir: KernelIR) => Steps<KernelIR>;

/** Sees the kernel after each pass. */
export type Observer = (ir: KernelIR, pass: string) => void;

/** A pass, then those that tidy up if it has changed anything. */
type Stage = readonly [Pass, ...Pass[]];

const TIDY = [simplify, removeDeadCode] as const;

/** After `inlineMaths`, these decide how floats round. */
const NUMERICS: readonly Stage[] = [[removeDeadArithmetic], [negateFactors], [fuseProducts]];

/** These keep every result. */
const OPTIMISATIONS: readonly Stage[] = [
  TIDY,
  [convertIfs, ...TIDY],
  [unrollLoops, ...TIDY],
  // Again, for inner loops whose bounds came from an outer counter.
  [unrollLoops, ...TIDY],
  [replaceLocalArrays, ...TIDY],
  // And for those that the arrays made too long.
  [unrollLoops, ...TIDY],
  [threadJumps, ...TIDY],
  [convertIfs, ...TIDY],
  [splitExits, ...TIDY],
  [hoistInvariants, ...TIDY],
  [splitCounters, ...TIDY, hoistInvariants],
];

const CLOSING: readonly Stage[] = [
  [removeUnreadArrays, removeDeadCode],
  [removeIdleBarriers],
  [putEmptyArmsLast, removeDeadCode],
];

function* run(stages: readonly Stage[], ir: KernelIR, observe?: Observer): Steps<KernelIR> {
  for (const stage of stages) {
    const before = ir;
    for (const pass of stage) {
      ir = yield* pass(ir);
      yield;
      if (ir === before) break;
      observe?.(ir, pass.name);
    }
  }
  return ir;
}

/** Settles each float result, by inlining the maths library and fusing products. A strict run takes this form. */
export function* defineNumerics(ir: KernelIR): Steps<KernelIR> {
  return yield* run(NUMERICS, yield* inlineMaths(ir));
}

export interface Optimization {
  readonly observe?: Observer | undefined;
  /** The operations that the target has, beyond those that all have. `TargetOp` names what is then left. */
  readonly kept?: readonly KeptOp[];
  /** False for a target with no fused multiply and add. Every product is then rounded. */
  readonly fuses?: boolean;
}

/**
 * `defineNumerics`, then rewrites that keep every bit of every result, apart from the sign and payload of a
 * NaN that arithmetic makes. No array of the result holds narrow floats. Give it the kernel with its aliases.
 */
export function* optimize(
  ir: KernelIR,
  { observe, kept = [], fuses = true }: Optimization = {},
): Steps<KernelIR> {
  const inlined = yield* inlineMaths(ir, kept);
  observe?.(inlined, inlineMaths.name);
  const fitTarget: Pass = (optimised) => fitToTarget(optimised, kept);
  return yield* run(
    [...(fuses ? NUMERICS : []), ...OPTIMISATIONS, [fitTarget, ...TIDY, hoistInvariants], ...CLOSING],
    inlined,
    observe,
  );
}

/** Folds and removes what a target's own rewrite of an optimised kernel has left. It keeps every result. */
export function tidy(ir: KernelIR): Steps<KernelIR> {
  return run([TIDY], ir);
}
