import { checkBarriers } from './analysis/barriers.js';
import { checkSize } from './analysis/size.js';
import { LanewiseError } from './errors.js';
import { compileKernel } from './frontend/compile.js';
import type { KernelIR } from './ir/nodes.js';
import { describeFound } from './language/describe.js';
import { COMPILED, isKernel, type DefinedKernel, type Kernel } from './language/kernel.js';
import { inlineFastMaths } from './maths/inline.js';

/** A kernel's IR, before any optimisation. It is made once. Throws if the body is not a valid kernel. */
export function kernelIR(kernel: Kernel): KernelIR {
  if (!isKernel(kernel)) {
    throw new LanewiseError(
      'invalid-argument',
      `Expected a kernel, but got ${describeFound(kernel)}. Define one with kernel({ args }, body).`,
    );
  }
  const defined = kernel as DefinedKernel;
  if (!defined[COMPILED].ir) {
    const ir = compileKernel(defined);
    checkSize(ir);
    checkBarriers(ir);
    // Here and not among the passes, so that every backend gets the same arithmetic.
    defined[COMPILED].ir = kernel.fastMath ? inlineFastMaths(ir) : ir;
  }
  return defined[COMPILED].ir;
}
