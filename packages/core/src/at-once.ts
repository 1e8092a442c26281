/** The compiler's stages for a caller that can wait. Each is described where its steps are defined. */
import { checkBarriers as checkBarriersSteps } from './analysis/barriers.js';
import type { KernelIR } from './ir/nodes.js';
import type { OpName } from './ir/ops.js';
import { inlineMaths as inlineMathsSteps } from './maths/inline.js';
import { compileFunction as compileFunctionSteps } from './numbers/compile-function.js';
import * as stepwise from './stepwise.js';

function atOnce<Args extends unknown[], Result>(
  start: (...args: Args) => stepwise.Steps<Result>,
): (...args: Args) => Result {
  return (...args) => stepwise.finish(start(...args));
}

export const settledIR = /* @__PURE__ */ atOnce(stepwise.settledIR);
export const kernelIR = /* @__PURE__ */ atOnce(stepwise.kernelIR);
export const variantsOf = /* @__PURE__ */ atOnce(stepwise.variantsOf);
export const compileFunction = /* @__PURE__ */ atOnce(compileFunctionSteps);
export const checkBarriers = /* @__PURE__ */ atOnce(checkBarriersSteps);
export const emulateDoubles = /* @__PURE__ */ atOnce(stepwise.emulateDoubles);
export const expandSubgroups = /* @__PURE__ */ atOnce(stepwise.expandSubgroups);
export const emulateShuffles = /* @__PURE__ */ atOnce(stepwise.emulateShuffles);
export const inlineMaths: (ir: KernelIR, kept?: readonly OpName[]) => KernelIR =
  /* @__PURE__ */ atOnce(inlineMathsSteps);
export const defineNumerics = /* @__PURE__ */ atOnce(stepwise.defineNumerics);
export const optimize = /* @__PURE__ */ atOnce(stepwise.optimize);
export const rewrite = /* @__PURE__ */ atOnce(stepwise.rewrite);
export const printStatements = /* @__PURE__ */ atOnce(stepwise.printStatements);
