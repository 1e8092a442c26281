/** For a CPU: vectors find the digits, and one thread moves the keys of a block in order. */
import { kernel } from '@lanewise/core';
import type { Hook } from '../fusion.js';
import { memoized } from '../memoized.js';
import { countKernel, digitsOf, MOVE_ARGS, type RadixPass } from './radix-pass.js';

const BITS = 8;
const MIN_BLOCK = 2 ** 13;
/** More blocks than cores, so that one slow core does not hold up a pass. */
const BLOCKS_PER_CORE = 4;

const moveKernel = memoized((isFloat: boolean, values: Hook) =>
  kernel(
    {
      name: 'sort-move',
      args: { ...values.args, ...MOVE_ARGS },
      workgroup: [2 ** BITS],
      uses: { digitOf: digitsOf(isFloat, BITS), moveValue: values.call },
    },
    (args, { groupId, groupCount, groupSize, localId, shared, barrier, i32, digitOf, moveValue }) => {
      const { block, keys, counts, sorted } = args;
      const [next, digits] = [shared(i32, groupSize.x), shared(i32, groupSize.x)];
      next[localId.x] = counts[localId.x * groupCount.x + groupId.x]!;
      const start = groupId.x * block;
      const count = Math.min(block, keys.length - start);
      for (let done = 0; done < count; done += groupSize.x) {
        const [first, staged] = [start + done, Math.min(groupSize.x, count - done)];
        if (localId.x < staged) digits[localId.x] = digitOf(keys[first + localId.x]!, args);
        barrier();
        if (localId.x === 0) {
          for (let at = 0; at < staged; at++) {
            const place = next[digits[at]! & (groupSize.x - 1)]!++;
            sorted[place] = keys[first + at]!;
            moveValue(args, first + at, place);
          }
        }
        barrier();
      }
    },
  ),
);

export function serialPass(isFloat: boolean, values: Hook, length: number, cores: number): RadixPass {
  const block = Math.max(MIN_BLOCK, Math.ceil(length / (cores * BLOCKS_PER_CORE)));
  return { bits: BITS, block, count: countKernel(isFloat, BITS), move: moveKernel(isFloat, values) };
}
