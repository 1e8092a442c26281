/** What a backend needs of the compiler. Kernel authors need only the package's main entry. */
export type * from './ir/nodes.js';
export { OPS, type OpName } from './ir/ops.js';
export { errorAt, lineAndColumn, type SourcePosition, type SourceText } from './ir/source.js';
export { constant, ELEMENTS, FALSE, isConstant, normalize, TRUE, valueKey } from './ir/values.js';
export {
  blocksOf,
  firstFreeId,
  forEachStatement,
  forEachUse,
  isControl,
  operandsOf,
  resultsOf,
  someStatement,
} from './ir/walk.js';
export { isBufferArgument } from './language/arguments.js';
export { isNumberType } from './language/element-types.js';
export { helperFromText } from './language/helper.js';
export { isKernel } from './language/kernel.js';
export { checkBarriers, containsBarrier, needsWholeGroup, usesBarriers } from './analysis/barriers.js';
export { usesSubgroups } from './analysis/subgroups.js';
export { emulateShuffles, expandSubgroups } from './passes/subgroups.js';
export { analyzeUniformity, type Uniformity } from './analysis/uniformity.js';
export { memoryOf, withAliases, writtenArrays } from './ir/aliases.js';
export { accessedArrays, fixedLength } from './ir/arrays.js';
export { failureOf, mayFail } from './ir/failures.js';
export { fromHalfBits, toHalfBits } from './ir/half.js';
export { logText } from './ir/log-text.js';
export { printIR } from './ir/print.js';
export { verify } from './ir/verify.js';
export { interpret, interpretInSlices, type InterpreterOptions } from './interpreter/interpret.js';
export { printStatements, type Dialect, type Register } from './printer/statements.js';
export { commentText, floatText } from './printer/text.js';
export { describeFound } from './language/describe.js';
export { compileFunction, type CompiledFunction } from './frontend/compile.js';
export { kernelIR } from './kernel-ir.js';
export { defineNumerics, optimize, tidy } from './passes/pipeline.js';
export { inlineMaths } from './maths/inline.js';
export {
  ANY,
  between,
  builtinRange,
  elementRange,
  NON_NEGATIVE,
  operationRange,
  parameterRanges,
  union,
  type Range,
} from './analysis/ranges.js';
export { ScopedMap } from './ir/scoped-map.js';
export { rewrite } from './ir/rewrite.js';
