/** Characters in one function's text. */
export const MAX_SOURCE_LENGTH = 2 ** 20;
/** Statements, expressions and calls inside one another. It keeps every recursive walk within the stack. */
export const MAX_NESTING = 256;
/** Loops inside one another, through calls too. The work of typing them grows with its square. */
export const MAX_LOOP_DEPTH = 32;
/** Work for one kernel, counted about once for each expression in each inlined copy of it. */
export const MAX_STEPS = 1_000_000;
export const CHARACTERS_PER_STEP = 16;
export const MAX_SHARED_BYTES = 256 * 1024;
export const MAX_LOCAL_BYTES = 64 * 1024;
/** Elements of an array that dissolves into scalars, when it is spread or indexed by a variable. */
export const MAX_DISSOLVED_LENGTH = 256;
/** Objects inside objects that a loop hands from one pass to the next. */
export const MAX_CARRIED_DEPTH = 4;
