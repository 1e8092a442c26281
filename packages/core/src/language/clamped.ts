import type { BufferArgument } from './arguments.js';
import { brand } from './brand.js';
import type { Kernel } from './kernel.js';

/** A copy of the kernel whose stores to these u8 outputs clamp and round, as those to a `Uint8ClampedArray` do. */
export function withClampedOutputs(kernel: Kernel, names: readonly string[]): Kernel {
  const clamped = names.map((name) => {
    const { access, type } = kernel.args[name] as BufferArgument;
    return [name, brand('buffer argument', { access, type, clamps: true })] as const;
  });
  const args = { value: { ...kernel.args, ...Object.fromEntries(clamped) } };
  return Object.create(kernel, { args }) as Kernel;
}
