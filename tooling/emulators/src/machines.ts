import type { CodeOptions } from '@lanewise/backend-cpu/internal';
import { ARM, SYSTEM_V, WINDOWS, type Convention } from './conventions.js';
import { BOCHS, HOST, QEMU, type Platform } from './platforms.js';

export interface Machine {
  /** With the most lanes that it has. */
  readonly code: Omit<CodeOptions, 'mode'>;
  readonly convention: Convention;
  readonly platform: Platform;
}

export type MachineName = 'avx2' | 'windows' | 'avx512' | 'avx512-windows' | 'neon';

export const MACHINES: Readonly<Record<MachineName, Machine>> = {
  avx2: {
    code: { instructionSet: 'avx2', convention: 'unix', lanes: 8 },
    convention: SYSTEM_V,
    platform: HOST,
  },
  windows: {
    code: { instructionSet: 'avx2', convention: 'windows', lanes: 8 },
    convention: WINDOWS,
    platform: HOST,
  },
  avx512: {
    code: { instructionSet: 'avx512', convention: 'unix', lanes: 16 },
    convention: SYSTEM_V,
    platform: BOCHS,
  },
  'avx512-windows': {
    code: { instructionSet: 'avx512', convention: 'windows', lanes: 16 },
    convention: WINDOWS,
    platform: BOCHS,
  },
  neon: { code: { instructionSet: 'neon', convention: 'unix', lanes: 4 }, convention: ARM, platform: QEMU },
};
