import type { InstructionSet } from './code/generate.js';
import type { Lanes } from './options.js';

/** Of each set's widest vector. */
export const LANES_OF_SET: Readonly<Record<InstructionSet, Lanes>> = { avx2: 8, avx512: 16, neon: 4 };
