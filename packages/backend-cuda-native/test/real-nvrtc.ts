import type { Kernel } from '@lanewise/core';
import { variantsOf } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import type { Mode } from '@lanewise/runtime';
import { loadAddon } from '../src/addon.js';
import { generateCuda } from '../src/code/generate.js';
import { COMPILER_FLAGS } from '../src/code/kernel-abi.js';
import { chooseCompiler } from '../src/nvrtc/choose.js';

export const ARCHITECTURES = [75, 90];

export function cudaOf(kernel: Kernel, mode: Mode = 'checked') {
  return finish(generateCuda(variantsOf(kernel, { hasDoubles: true, subgroupSize: 32 }).usual, { mode }))
    .code;
}

/** Builds a cubin as the backend would. The log has the assembler's account of registers and local memory. */
export async function buildCubin(library: string, code: string, capability: number) {
  const addon = loadAddon();
  const { path } = await chooseCompiler(addon, { capability, driverVersion: 13_000 }, library);
  const flags = [`--gpu-architecture=sm_${capability}`, '--ptxas-options=-v', ...COMPILER_FLAGS];
  const { image, status, log } = await addon.compile(path, code, flags, false);
  if (Buffer.from(image.subarray(1, 4)).toString() !== 'ELF') throw new Error(`${status}: ${log}`);
  return log;
}
