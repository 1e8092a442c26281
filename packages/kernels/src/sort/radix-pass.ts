/** What the two forms of a radix sort's pass share. Keys and values travel as their words, the low one first. */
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
import { upTo } from '../shapes.js';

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

type Digits = { readonly shift: number; readonly flip: number };
type Values = { readonly values: ReadonlyKernelArray; readonly sorted: KernelArray };

/** How a pass reads and moves one kind of key, for a kernel's `uses`. Equal ones are one object. */
export interface KeySteps {
  readonly WORDS: number;
  readonly DIGITS: number;
  readonly digitAt: Helper<(keys: ReadonlyKernelArray, at: number, args: Digits) => number>;
  readonly moveKey: Helper<(from: number, to: number, arrays: Values) => number>;
}

/** Copies one element of so many words. It serves as a hook too, which moves a value along with its key. */
export const moverOf = memoized((words: number): KeySteps['moveKey'] =>
  helper(
    { uses: { EACH: upTo(words) } },
    ({ i32, EACH }, from: number, to: number, { values, sorted }: Values) => {
      for (const word of EACH) sorted[i32(to * EACH.length + word)] = values[i32(from * EACH.length + word)]!;
      return 0;
    },
  ),
);

/** A float's rank is its bits, changed so that they count up from -Infinity to Infinity and then NaN. */
export const keyStepsOf = memoized((IS_FLOAT: boolean, WORDS: number, bits: number): KeySteps => {
  const uses = { IS_FLOAT, WORDS, MASK: 2 ** bits - 1, INFINITY: WORDS === 1 ? 0x7f800000 : 0x7ff00000 };
  const digitAt = helper(
    { uses },
    ({ IS_FLOAT, WORDS, MASK, INFINITY }, keys: ReadonlyKernelArray, at: number, { shift, flip }: Digits) => {
      const [low, high] = [WORDS === 1 ? 0 : keys[at * WORDS]!, keys[at * WORDS + (WORDS - 1)]!];
      const [word, sign] = WORDS > 1 && shift < 32 ? [low, 0] : [high, 0x80000000];
      const nan = (INFINITY - ((high & 0x7fffffff) | (low === 0 ? 0 : 1))) >> 31;
      const rank = IS_FLOAT ? (word ^ ((high >> 31) | sign)) | nan : word;
      return ((rank ^ flip) >> shift) & MASK;
    },
  );
  return { WORDS, DIGITS: 2 ** bits, digitAt, moveKey: moverOf(WORDS) };
});

export const countKernel = memoized((steps: KeySteps) =>
  kernel(
    { name: 'sort-count', args: COUNT_ARGS, workgroup: [Math.max(steps.DIGITS, 64)], uses: { ...steps } },
    (
      args,
      { groupId, groupCount, groupSize, localId, shared, barrier, atomicAdd, i32, WORDS, DIGITS, digitAt },
    ) => {
      const { block, keys, counts } = args;
      const seen = shared(i32, DIGITS);
      const start = groupId.x * block;
      const count = Math.min(block, i32(keys.length / WORDS) - start);
      const whole = count - (count % groupSize.x);
      const tally = (at: number): number => atomicAdd(seen, digitAt(keys, start + at + localId.x, args), 1);
      for (let at = 0; at < whole; at += groupSize.x) tally(at);
      if (localId.x < count - whole) tally(whole);
      barrier();
      for (let digit = localId.x; digit < DIGITS; digit += groupSize.x)
        counts[digit * groupCount.x + groupId.x] = seen[digit]!;
    },
  ),
);
