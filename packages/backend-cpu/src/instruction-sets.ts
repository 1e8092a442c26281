import type { Lanes } from './options.js';

export type InstructionSet = 'avx2' | 'avx512' | 'neon';

/** What machine code is made for. */
export interface Platform {
  readonly instructionSet: InstructionSet;
  /** Only x86 tells them apart. On Arm, x18 is always left alone. */
  readonly convention: 'unix' | 'windows';
  /** At most what the instruction set has. */
  readonly lanes: Lanes;
}

/** Of each set's widest vector. */
export const LANES_OF_SET: Readonly<Record<InstructionSet, Lanes>> = { avx2: 8, avx512: 16, neon: 4 };
