/** For a CPU: one thread walks each block, with its counters in the first-level cache. */
import { kernel } from '@lanewise/core';
import type { Hook } from '../fusion.js';
import { memoized } from '../memoized.js';
import { COUNT_ARGS, digitsOf, MOVE_ARGS, type RadixPass } from './radix-pass.js';

const BITS = 8;
const MIN_BLOCK = 2 ** 13;
/** More blocks than cores, so that one slow core does not hold up a pass. */
const BLOCKS_PER_CORE = 4;

const countKernel = memoized((isFloat: boolean) =>
  kernel(
    {
      name: 'sort-count',
      args: COUNT_ARGS,
      workgroup: [1],
      uses: { DIGITS: 2 ** BITS, digitOf: digitsOf(isFloat, BITS) },
    },
    (args, { groupId, groupCount, shared, i32, DIGITS, digitOf }) => {
      const { block, keys, counts } = args;
      const seen = shared(i32, DIGITS);
      const start = groupId.x * block;
      const end = start + Math.min(block, keys.length - start);
      for (let index = start; index < end; index++) seen[digitOf(keys[index]!, args)]!++;
      for (let digit = 0; digit < DIGITS; digit++) counts[digit * groupCount.x + groupId.x] = seen[digit]!;
    },
  ),
);

const moveKernel = memoized((isFloat: boolean, values: Hook) =>
  kernel(
    {
      name: 'sort-move',
      args: { ...values.args, ...MOVE_ARGS },
      workgroup: [1],
      uses: { DIGITS: 2 ** BITS, digitOf: digitsOf(isFloat, BITS), moveValue: values.call },
    },
    (args, { groupId, groupCount, shared, i32, DIGITS, digitOf, moveValue }) => {
      const { block, keys, counts, sorted } = args;
      const next = shared(i32, DIGITS);
      for (let digit = 0; digit < DIGITS; digit++) next[digit] = counts[digit * groupCount.x + groupId.x]!;
      const start = groupId.x * block;
      const end = start + Math.min(block, keys.length - start);
      for (let index = start; index < end; index++) {
        const key = keys[index]!;
        const place = next[digitOf(key, args)]!++;
        sorted[place] = key;
        moveValue(args, index, place);
      }
    },
  ),
);

export function serialPass(isFloat: boolean, values: Hook, length: number, cores: number): RadixPass {
  const block = Math.max(MIN_BLOCK, Math.ceil(length / (cores * BLOCKS_PER_CORE)));
  return { bits: BITS, block, count: countKernel(isFloat), move: moveKernel(isFloat, values) };
}
