import type { CompiledFunction, ScalarArgument } from '../ir/nodes.js';
import type { Helper } from '../language/helper.js';
import type { Layout } from './words/layout.js';

/**
 * A step of arithmetic that is written in the kernel language. It is made and compiled when first needed. `fn` takes a
 * `Long` for each `pair`, and a number for each other parameter.
 */
export type Routine = (
  uses: Layout,
) => readonly [fn: Helper, ...params: ('pair' | ScalarArgument['element'])[]];

/** Compiling a routine chooses widths too, so the choice of widths is handed this and does not import it. */
export type RoutineCompiler = (routine: Routine) => CompiledFunction;
