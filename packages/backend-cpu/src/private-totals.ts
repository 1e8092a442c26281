/** A core may gather its atomic updates of a small buffer in a private copy, and merge that once. */
import type { AtomicOp, ElementType } from '@lanewise/core/compiler';

/** A private copy of this many totals still fits the second-level cache. */
export const MAX_PRIVATE_ELEMENTS = 65_536;

/** Clearing and merging one private element costs about this much less than one contended atomic. */
export const PRIVATE_ELEMENTS_PER_THREAD = 8;

/** The bits of the element that an update leaves any other as it is. */
export function identityBits(op: AtomicOp, element: ElementType): number {
  if (op === 'and') return 0xffffffff;
  if (op === 'min') return element === 'u32' ? 0xffffffff : 0x7fffffff;
  return (op === 'max' && element === 'i32') || element === 'f32' ? 0x80000000 : 0;
}
