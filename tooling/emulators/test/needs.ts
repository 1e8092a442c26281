import { allOf, bochs, gcc, gccArm, qemuArm, type Part } from '@lanewise/real-parts';
import type { MachineName } from '../src/index.js';

const x86: Part<unknown> =
  process.platform === 'linux' && process.arch === 'x64' ? gcc : { missing: 'The host is not Linux on x64' };

export const NEEDS: Readonly<Record<MachineName, Part<unknown>>> = {
  avx2: x86,
  windows: x86,
  avx512: allOf(x86, bochs),
  'avx512-windows': allOf(x86, bochs),
  neon: allOf(qemuArm, gccArm),
};
