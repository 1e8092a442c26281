/** The compiler as steps, for a caller that must not hold the event loop. `compiler.ts` has the same at once. */
export { convertIfs } from './passes/if-conversion.js';
export {
  advance,
  andThen,
  bracket,
  charge,
  finish,
  inPieces,
  isDue,
  mapSteps,
  Once,
  toSteps,
  type Steps,
  type Work,
} from './steps.js';
export { analyzeUniformity } from './analysis/uniformity.js';
export { linesOfIR } from './ir/print.js';
export { resultType, rewrite, Rewriter } from './ir/rewrite.js';
export { mapBlocks, replaceStatements, visitStatements } from './ir/walk.js';
export { kernelIR, settledIR, variantsOf } from './kernel-ir.js';
export { emulateDoubles } from './numbers/words/emulate.js';
export { withoutDeadCode } from './passes/dead-code.js';
export { defineNumerics, optimize, tidy } from './passes/pipeline.js';
export { emulateShuffles, expandSubgroups } from './passes/subgroups.js';
export { accessWords, type InWords } from './passes/word-accesses.js';
export { printStatements } from './printer/statements.js';
