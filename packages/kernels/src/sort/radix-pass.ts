/** What the two forms of a radix sort's pass share. Keys and values travel as their bits. */
import {
  helper,
  i32,
  input,
  kernel,
  output,
  u32,
  type Helper,
  type Kernel,
  type KernelArray,
  type ReadonlyKernelArray,
} from '@lanewise/core';
import { memoized } from '../memoized.js';

/** `flip` is xored into each rank. `counts` has an entry for each digit and block, with blocks fastest. */
const DIGITS = { shift: i32, flip: u32, block: i32, keys: input(u32) };
const COUNT_ARGS = { ...DIGITS, counts: output(i32) };
export const MOVE_ARGS = { ...DIGITS, counts: input(i32), sorted: output(u32) };

export interface RadixPass {
  readonly bits: number;
  /** The keys that one group takes. */
  readonly block: number;
  /** Counts the digits of each block. */
  readonly count: Kernel<typeof COUNT_ARGS>;
  /** Moves each key to its place, given the exclusive sums of the counts. */
  readonly move: Kernel<typeof MOVE_ARGS>;
}

export type DigitOf = Helper<
  (key: number, args: { readonly shift: number; readonly flip: number }) => number
>;

/** A hook that moves a value along with its key. */
export const moveValue = (
  from: number,
  to: number,
  { values, sorted }: { readonly values: ReadonlyKernelArray; readonly sorted: KernelArray },
): number => (sorted[to] = values[from]!);

/** A float's rank is its bits, changed so that they count up from -Infinity to Infinity and then NaN. */
export const digitsOf = memoized((IS_FLOAT: boolean, bits: number): DigitOf =>
  helper(
    { uses: { IS_FLOAT, MASK: 2 ** bits - 1 } },
    ({ IS_FLOAT, MASK }, key: number, { shift, flip }: { readonly shift: number; readonly flip: number }) => {
      const nan = (0x7f800000 - (key & 0x7fffffff)) >> 31;
      const rank = IS_FLOAT ? (key ^ ((key >> 31) | 0x80000000)) | nan : key;
      return ((rank ^ flip) >> shift) & MASK;
    },
  ),
);

export const countKernel = memoized((isFloat: boolean, bits: number) =>
  kernel(
    { name: 'sort-count', args: COUNT_ARGS, uses: { DIGITS: 2 ** bits, digitOf: digitsOf(isFloat, bits) } },
    (args, { groupId, groupCount, groupSize, localId, shared, barrier, atomicAdd, i32, DIGITS, digitOf }) => {
      const { block, keys, counts } = args;
      const seen = shared(i32, DIGITS);
      const start = groupId.x * block;
      const count = Math.min(block, keys.length - start);
      const whole = count - (count % groupSize.x);
      const tally = (at: number): number => atomicAdd(seen, digitOf(keys[start + at + localId.x]!, args), 1);
      for (let at = 0; at < whole; at += groupSize.x) {
        tally(at);
        // This keeps a CPU's vectors in step, so that they go through the block once between them.
        barrier();
      }
      if (localId.x < count - whole) tally(whole);
      barrier();
      for (let digit = localId.x; digit < DIGITS; digit += groupSize.x)
        counts[digit * groupCount.x + groupId.x] = seen[digit]!;
    },
  ),
);
