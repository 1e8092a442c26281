import { accessedArrays } from '../../ir/arrays.js';
import { ELEMENTS } from '../../ir/elements.js';
import type { KernelIR } from '../../ir/nodes.js';
import { errorAt, type SourcePosition } from '../../ir/source.js';
import { MAX_LOCAL_BYTES, MAX_SHARED_BYTES } from '../limits.js';

/** Holds scratch memory to its limits. A walk with a wrong guess may have made arrays that the kernel does not use. */
export function checkScratch(ir: KernelIR, reservations: ReadonlyMap<number, SourcePosition>): void {
  const bytes = { shared: 0, local: 0 };
  for (const index of accessedArrays(ir)) {
    const info = ir.arrays[index]!;
    if (info.space !== 'shared' && info.space !== 'local') continue;
    const limit = info.space === 'shared' ? MAX_SHARED_BYTES : MAX_LOCAL_BYTES;
    bytes[info.space] += info.length * ELEMENTS[info.element].bytes;
    if (bytes[info.space] <= limit) continue;
    const message = `The kernel's ${info.space} arrays come to ${bytes[info.space]} bytes with this one, and the limit is ${limit}. Work in smaller tiles, or use a buffer.`;
    throw errorAt('limit-exceeded', message, reservations.get(index)!);
  }
}
