import { arraysWith } from './arrays.js';
import type { KernelIR } from './nodes.js';

/** Binds buffer `i` to the bytes of buffer `memory[i]`, which is the first buffer that has them. */
export function withAliases(ir: KernelIR, memory: readonly number[]): KernelIR {
  const arrays = ir.arrays.map((array, index) =>
    array.space === 'buffer' ? { ...array, memory: memory[index] ?? index } : array,
  );
  return { ...ir, arrays };
}

/** Equal for two arrays exactly when they have the same bytes. */
export function memoryOf(ir: KernelIR, array: number): number {
  const info = ir.arrays[array]!;
  return info.space === 'buffer' ? info.memory : array;
}

/** The arrays whose bytes the kernel may change, under any name. */
export function writtenArrays(ir: KernelIR): ReadonlySet<number> {
  const memories = new Set([...arraysWith(ir.body.statements, 'writes')].map((array) => memoryOf(ir, array)));
  return new Set([...ir.arrays.keys()].filter((array) => memories.has(memoryOf(ir, array))));
}
