import { checkBarriers } from './analysis/barriers.js';
import { checkSize } from './analysis/size.js';
import { everyLaunch } from './analysis/values/launches.js';
import { LanewiseError } from './errors.js';
import { readKernel, type SourceIR } from './frontend/compile.js';
import type { KernelIR } from './ir/nodes.js';
import { describeFound } from './language/describe.js';
import { isKernel, type DefinedKernel, type Kernel } from './language/kernel.js';
import { inlineFastMaths } from './maths/inline.js';
import { compileRoutine } from './numbers/compile-function.js';
import { hoistLimits } from './numbers/loop-limits.js';
import { narrow } from './numbers/narrow.js';
import { settlePrecision } from './numbers/precision.js';
import { settleSentinels } from './numbers/sentinels.js';
import { Variants, type NumberTarget } from './numbers/variants.js';
import { removeDeadArithmetic } from './passes/dead-code.js';

/** What has been made of one kernel so far. */
interface Compiled {
  settled?: SourceIR;
  general?: KernelIR;
  variants?: Map<number, Variants>;
}

/** Not on the kernel, where another installed version of this package would take our IR for its own. */
const COMPILED = new WeakMap<Kernel, Compiled>();

function compiledOf(kernel: Kernel): Compiled {
  if (!COMPILED.has(kernel)) COMPILED.set(kernel, {});
  return COMPILED.get(kernel)!;
}

/**
 * What a kernel means: its floats have their types, and all its other numbers are doubles. It is made once. Throws if
 * the body is not a valid kernel.
 */
export function settledIR(kernel: Kernel): SourceIR {
  if (!isKernel(kernel)) {
    throw new LanewiseError(
      'invalid-argument',
      `Expected a kernel, but got ${describeFound(kernel)}. Define one with kernel({ args }, body).`,
    );
  }
  const compiled = compiledOf(kernel);
  if (!compiled.settled) {
    const { ir: source, usesDoubles } = readKernel(kernel as DefinedKernel);
    const ir = hoistLimits(removeDeadArithmetic(settlePrecision(settleSentinels(source), usesDoubles)));
    checkSize(ir);
    checkBarriers(ir);
    // Here and not among the passes, so that every backend gets the same arithmetic.
    compiled.settled = { ir: kernel.fastMath ? inlineFastMaths(ir) : ir, usesDoubles };
  }
  return compiled.settled;
}

/** A kernel's IR for any launch on a target that has f64, before any optimisation. Throws as `settledIR` does. */
export function kernelIR(kernel: Kernel): KernelIR {
  const { ir } = settledIR(kernel);
  return (compiledOf(kernel).general ??= narrow(ir, everyLaunch(ir), {
    hasDoubles: true,
    isGuarded: false,
    compileRoutine,
  }).ir);
}

/** The forms of a kernel that launches run. A kernel that uses f64 needs a target that has it. */
export function variantsOf(kernel: Kernel, target: NumberTarget): Variants {
  const { ir } = settledIR(kernel);
  const made = (compiledOf(kernel).variants ??= new Map<number, Variants>());
  const key = target.hasDoubles ? 0 : target.subgroupSize;
  if (!made.has(key)) made.set(key, new Variants(ir, target));
  return made.get(key)!;
}
