/** What a backend needs of the compiler. Kernel authors need only the package's main entry. */
export type * from './ir/nodes.js';
export * from './at-once.js';
export { evaluate } from './ir/evaluate.js';
export { OPS, type Emit, type KeptOp, type OpName, type TargetOp } from './ir/ops.js';
export { errorAt, lineAndColumn, type SourcePosition, type SourceText } from './ir/source.js';
export { constant, FALSE, int, isConstant, normalize, sameValue, TRUE, valueKey } from './ir/values.js';
export {
  blocksOf,
  exitsOf,
  firstFreeId,
  forEachMerge,
  forEachStatement,
  forEachUse,
  isControl,
  operandsOf,
  resultsOf,
  someStatement,
} from './ir/walk.js';
export { isBufferArgument } from './language/arguments.js';
export { withClampedOutputs } from './language/clamped.js';
export { isNumberType, NUMBER_TYPES } from './language/element-types.js';
export { FunctionBuilder } from './language/function-builder.js';
export { kernelFromIR } from './language/kernel-from-ir.js';
export { checkIsKernel, isKernel } from './language/kernel.js';
export { containsBarrier, needsWholeGroup, usesBarriers, usesSubgroups } from './analysis/barriers.js';
export type { Uniformity } from './analysis/uniformity.js';
export { memoryOf, withAliases, writtenArrays } from './ir/aliases.js';
export { accessedArrays, fixedLength, readArrays } from './ir/arrays.js';
export { failureOf, mayFail } from './ir/failures.js';
export { logText } from './ir/log-text.js';
export { printIR } from './ir/print.js';
export { hasEffect } from './ir/effects.js';
export * from './ir/elements.js';
export { declaredType, indexedBytes } from './ir/word-pairs.js';
export { tableBytes } from './ir/tables.js';
export { ScopedMap } from './ir/scoped-map.js';
export { verify } from './ir/verify.js';
export { Folder, type Computation } from './passes/simplify/folder.js';
export { EXPANSIONS } from './passes/expansions.js';
export { interpret, interpretInSlices, type InterpreterOptions } from './interpreter/interpret.js';
export type { Dialect, Register } from './printer/statements.js';
export { commentText, floatText } from './printer/text.js';
export { checkOptions, describeFound, tieToThisCopy } from './language/describe.js';
export type { KernelVariant, LaunchValues, NumberTarget, Variants } from './numbers/variants.js';
export { factsOf, orderOf, settledComparison, type Fact } from './analysis/values/conditions.js';
export { limitsIn, parameterRanges, stepOf, type Limit, type Step } from './analysis/values/counters.js';
export { Definitions, isGuard, type DefinitionOf } from './analysis/values/definitions.js';
export type { Launches } from './analysis/values/launches.js';
export {
  applyLinear,
  isModest,
  linearOf,
  linearRange,
  MAX_COEFFICIENT,
  minus,
  offsetOnly,
  plus,
  scale,
  shift,
  termsKey,
  variablesOf,
  type Linear,
  type Term,
} from './analysis/values/linear.js';
export {
  ANY,
  between,
  constantRange,
  elementRange,
  INT_MAX,
  INT_MIN,
  intersection,
  NON_NEGATIVE,
  range,
  union,
  type Range,
} from './analysis/values/range.js';
export { Ranges } from './analysis/values/ranges.js';
export { operationRange } from './analysis/values/transfers.js';
