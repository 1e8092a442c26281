/** For a CPU: vectors find the digits, and one thread moves the keys of a block in order. */
import { kernel } from '@lanewise/core';
import type { Hook } from '../fusion.js';
import { memoized } from '../memoized.js';
import { countKernel, keyStepsOf, MOVE_ARGS, type KeySteps, type RadixPass } from './radix-pass.js';

const BITS = 8;
const MIN_BLOCK = 2 ** 13;
/** More blocks than cores, so that one slow core does not hold up a pass. */
const BLOCKS_PER_CORE = 4;

const moveKernel = memoized((steps: KeySteps, values: Hook) =>
  kernel(
    {
      name: 'sort-move',
      args: { ...values.args, ...MOVE_ARGS },
      workgroup: [2 ** BITS],
      uses: { ...steps, moveValue: values.call },
    },
    (
      args,
      { groupId, groupCount, groupSize, localId, shared, barrier, i32, WORDS, digitAt, moveKey, moveValue },
    ) => {
      const { block, keys, counts, sorted } = args;
      const [next, digits] = [shared(i32, groupSize.x), shared(i32, groupSize.x)];
      next[localId.x] = counts[localId.x * groupCount.x + groupId.x]!;
      const start = groupId.x * block;
      const count = Math.min(block, i32(keys.length / WORDS) - start);
      for (let done = 0; done < count; done += groupSize.x) {
        const [first, staged] = [start + done, Math.min(groupSize.x, count - done)];
        if (localId.x < staged) digits[localId.x] = digitAt(keys, first + localId.x, args);
        barrier();
        if (localId.x === 0) {
          for (let at = 0; at < staged; at++) {
            const place = next[digits[at]! & (groupSize.x - 1)]!++;
            moveKey(first + at, place, { values: keys, sorted });
            moveValue(args, first + at, place);
          }
        }
        barrier();
      }
    },
  ),
);

export function serialPass(
  isFloat: boolean,
  words: number,
  values: Hook,
  length: number,
  cores: number,
): RadixPass {
  const block = Math.max(MIN_BLOCK, Math.ceil(length / (cores * BLOCKS_PER_CORE)));
  const steps = keyStepsOf(isFloat, words, BITS);
  return { bits: BITS, block, count: countKernel(steps), move: moveKernel(steps, values) };
}
