/** The compiler's stages for a caller that can wait. Each is described where its steps are defined. */
import { checkBarriers as checkBarriersSteps } from './analysis/barriers.js';
import type { SourceIR } from './frontend/compile.js';
import type { CompiledFunction, KernelIR, Leaf, ScalarArgument, Statement } from './ir/nodes.js';
import type { OpName } from './ir/ops.js';
import { rewrite as rewriteSteps, type Visitor } from './ir/rewrite.js';
import {
  kernelIR as kernelIRSteps,
  settledIR as settledIRSteps,
  variantsOf as variantsOfSteps,
} from './kernel-ir.js';
import type { Helper } from './language/helper.js';
import type { Kernel } from './language/kernel.js';
import { inlineMaths as inlineMathsSteps } from './maths/inline.js';
import { compileFunction as compileFunctionSteps } from './numbers/compile-function.js';
import type { NumberTarget, Variants } from './numbers/variants.js';
import { emulateDoubles as emulateDoublesSteps } from './numbers/words/emulate.js';
import {
  defineNumerics as defineNumericsSteps,
  optimize as optimizeSteps,
  type Optimization,
} from './passes/pipeline.js';
import {
  emulateShuffles as emulateShufflesSteps,
  expandSubgroups as expandSubgroupsSteps,
} from './passes/subgroups.js';
import { printStatements as printStatementsSteps, type Dialect } from './printer/statements.js';
import { finish } from './steps.js';

export function settledIR(kernel: Kernel): SourceIR {
  return finish(settledIRSteps(kernel));
}

export function kernelIR(kernel: Kernel): KernelIR {
  return finish(kernelIRSteps(kernel));
}

export function variantsOf(kernel: Kernel, target: NumberTarget): Variants {
  return finish(variantsOfSteps(kernel, target));
}

export function compileFunction(
  fn: Helper | ((...args: never) => unknown),
  paramTypes: readonly ScalarArgument['element'][],
): CompiledFunction {
  return finish(compileFunctionSteps(fn, paramTypes));
}

export function checkBarriers(ir: KernelIR): void {
  finish(checkBarriersSteps(ir));
}

export function emulateDoubles(ir: KernelIR, subgroupSize: number): KernelIR {
  return finish(emulateDoublesSteps(ir, subgroupSize));
}

export function expandSubgroups(ir: KernelIR, size: number): KernelIR {
  return finish(expandSubgroupsSteps(ir, size));
}

export function emulateShuffles(ir: KernelIR, size: number): KernelIR {
  return finish(emulateShufflesSteps(ir, size));
}

export function inlineMaths(ir: KernelIR, kept?: readonly OpName[]): KernelIR {
  return finish(inlineMathsSteps(ir, kept));
}

export function defineNumerics(ir: KernelIR): KernelIR {
  return finish(defineNumericsSteps(ir));
}

export function optimize(ir: KernelIR, options?: Optimization): KernelIR {
  return finish(optimizeSteps(ir, options));
}

export function rewrite(ir: KernelIR, visit: Visitor): KernelIR {
  return finish(rewriteSteps(ir, visit));
}

export function printStatements<L extends Leaf>(
  dialect: Dialect<L>,
  statements: readonly Statement<L>[],
  depth?: number,
): string[] {
  return finish(printStatementsSteps(dialect, statements, depth));
}
