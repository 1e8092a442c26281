import { checkBarriers } from './analysis/barriers.js';
import { checkSize } from './analysis/size.js';
import { everyLaunch } from './analysis/values/launches.js';
import { readKernel, type SourceIR } from './frontend/compile.js';
import type { KernelIR } from './ir/nodes.js';
import { errorAt } from './ir/source.js';
import { DEFINITION, type FunctionDefinition } from './language/definition.js';
import { checkIsKernel, type DefinedKernel, type Kernel } from './language/kernel.js';
import { inlineFastMaths } from './maths/inline.js';
import { compileRoutine } from './numbers/compile-function.js';
import { hoistLimits } from './numbers/loop-limits.js';
import { narrow, type Narrowed } from './numbers/narrow.js';
import { settlePrecision } from './numbers/precision.js';
import { settleSentinels } from './numbers/sentinels.js';
import type { NumberTarget, Variants } from './numbers/variants.js';
import { variantsByQuotients } from './numbers/whole-quotients.js';
import { removeDeadArithmetic } from './passes/dead-code.js';
import { Once, type Steps } from './steps.js';

/** What has been made of one kernel so far. */
interface Compiled {
  settled?: Once<SourceIR>;
  general?: Once<Narrowed>;
  variants?: Map<number, Once<Variants>>;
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
export function settledIR(kernel: Kernel): Steps<SourceIR> {
  checkIsKernel(kernel);
  return (compiledOf(kernel).settled ??= new Once((): Steps<SourceIR> => settle(kernel))).get();
}

function* settle(kernel: Kernel): Steps<SourceIR> {
  const body = (kernel as DefinedKernel)[DEFINITION] as FunctionDefinition | SourceIR;
  if ('ir' in body && Object.values(kernel.args).some((argument) => 'clamps' in argument)) {
    const message =
      'A kernel that was made from IR cannot clamp its stores. Make its output from a Uint8Array.';
    throw errorAt('unsupported', message, body.ir.at);
  }
  const { ir: source, usesDoubles } = 'ir' in body ? body : yield* readKernel(kernel as DefinedKernel);
  const precise = 'ir' in body ? source : yield* settlePrecision(yield* settleSentinels(source), usesDoubles);
  const ir = yield* hoistLimits(yield* removeDeadArithmetic(precise));
  yield* checkSize(ir);
  yield* checkBarriers(ir);
  // Here and not among the passes, so that every backend gets the same arithmetic.
  return { ir: kernel.fastMath ? yield* inlineFastMaths(ir) : ir, usesDoubles };
}

/** A kernel's IR for any launch on a target that has f64, before any optimisation. Throws as `settledIR` does. */
export function* kernelIR(kernel: Kernel): Steps<KernelIR> {
  const { ir } = yield* settledIR(kernel);
  const options = { hasDoubles: true, isGuarded: false, compileRoutine };
  return (yield* (compiledOf(kernel).general ??= new Once(() => narrow(ir, everyLaunch(ir), options))).get())
    .ir;
}

/** The forms of a kernel that launches run. A kernel that uses f64 needs a target that has it. */
export function* variantsOf(kernel: Kernel, target: NumberTarget): Steps<Variants> {
  const { ir } = yield* settledIR(kernel);
  const made = (compiledOf(kernel).variants ??= new Map<number, Once<Variants>>());
  const key = target.hasDoubles ? 0 : target.subgroupSize;
  if (!made.has(key)) made.set(key, new Once(() => variantsByQuotients(ir, target)));
  return yield* made.get(key)!.get();
}
