import { join } from 'node:path';
import type { Runtime } from './runtime.js';

/** `libraries` is the folder with the C and C++ libraries for Arm. */
export function nodeUnderQemu(qemu: string, libraries: string, node: string): Runtime {
  return {
    command: [join(import.meta.dirname, '../qemu/node')],
    // This core has plain Armv8.0, so any later instruction is a fault.
    env: { QEMU_CPU: 'cortex-a72', QEMU_LD_PREFIX: libraries, LANEWISE_QEMU: qemu, LANEWISE_ARM_NODE: node },
    slowness: 8,
  };
}
