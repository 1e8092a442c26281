import type { KernelLayout } from '../item-shape.js';

/**
 * A compiled kernel exports one function:
 *
 *     uint32_t lanewise_kernel(const uint64_t *words, uint64_t begin, uint64_t end, void *scratch);
 *
 * The grid is cut into items of `span` threads, `ceil(threads / span)` along each axis, numbered with
 * `axes[0]` fastest. A call runs items `begin` to `end - 1`. Any split of the items over calls and cores is right; a
 * call has a small fixed cost, and long runs stream through memory best. It returns 0, or else the site of a
 * `fail`, at which it has left the rest of its items undone.
 *
 * `words` holds the thread counts in x, y and z, then an address and an element count for each buffer, then
 * the bits of each scalar in the low bytes of its word.
 *
 * `scratch` is `scratchBytes` of memory, aligned to 64, that no other running call uses. It may hold anything, but
 * for the orders of `machine/orders.ts`.
 */
export const ENTRY_POINT = 'lanewise_kernel';

export interface KernelSource extends KernelLayout {
  readonly code: string;
  /** The lines that go in front of `code`, to define its long tables. They may come to many megabytes. */
  readonly tables?: readonly string[];
  /** About the statements in `code`, where a branch counts for several. */
  readonly size?: number;
}

/**
 * The generated C is right only under these flags. The flag for the processor is added to them. Never add
 * -fno-trapping-math: GCC 12 then takes (float)(int)x for trunc(x), which can be -0.
 */
export const COMPILER_FLAGS: readonly string[] = [
  '-std=gnu11',
  '-O2',
  '-fPIC',
  '-fwrapv',
  '-fno-strict-aliasing',
  '-fno-math-errno',
  '-ffp-contract=off',
  '-fno-stack-protector',
  '-w',
];
