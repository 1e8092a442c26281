import type { CompiledFunction, ScalarArgument } from '../ir/nodes.js';
import type { Helper } from '../language/helper.js';

/** A step of arithmetic that is written in the kernel language. It is made and compiled when first needed. */
export type Routine = () => readonly [fn: Helper, paramTypes: readonly ScalarArgument['element'][]];

/** Compiling a routine chooses widths too, so the choice of widths is handed this and does not import it. */
export type RoutineCompiler = (routine: Routine) => CompiledFunction;
