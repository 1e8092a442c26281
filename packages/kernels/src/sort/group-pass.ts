/** For a GPU: a group orders its block in shared memory, so that it writes whole runs of each digit. */
import { kernel } from '@lanewise/core';
import type { Hook } from '../fusion.js';
import { memoized } from '../memoized.js';
import { countKernel, digitsOf, MOVE_ARGS, type RadixPass } from './radix-pass.js';

const BITS = 4;
const DIGITS = 2 ** BITS;
const THREADS = 64;
/** Odd, so that the threads' runs start in different banks. All the arrays fit in WebGPU's 16 KiB. */
const RUN = 15;

const moveKernel = memoized((isFloat: boolean, values: Hook) =>
  kernel(
    {
      name: 'sort-move',
      args: { ...values.args, ...MOVE_ARGS },
      workgroup: [THREADS],
      uses: { DIGITS, RUN, digitOf: digitsOf(isFloat, BITS), moveValue: values.call },
    },
    (
      args,
      { groupId, groupCount, groupSize, localId, shared, barrier, i32, u32, DIGITS, RUN, digitOf, moveValue },
    ) => {
      const { keys, counts, sorted } = args;
      const [thread, threads] = [localId.x, groupSize.x];
      const [tile, order] = [shared(u32, threads * RUN), shared(i32, threads * RUN)];
      // For each digit, a counter for each thread. Their exclusive sums are places in the ordered block.
      const next = shared(i32, DIGITS * threads);
      const [totals, shifts] = [shared(i32, threads), shared(i32, DIGITS)];
      const start = groupId.x * tile.length;
      const count = Math.min(tile.length, keys.length - start);
      const runEnd = Math.min((thread + 1) * RUN, count);

      for (let at = thread; at < count; at += threads) tile[at] = keys[start + at]!;
      barrier();
      for (let at = thread * RUN; at < runEnd; at++) next[digitOf(tile[at]!, args) * threads + thread]!++;
      barrier();

      let own = 0;
      for (let step = 0; step < DIGITS; step++) own += next[thread * DIGITS + step]!;
      let running = own;
      for (let reach = 1; reach < threads; reach <<= 1) {
        totals[thread] = running;
        barrier();
        if (thread >= reach) running += totals[thread - reach]!;
        barrier();
      }
      running -= own;
      for (let step = 0; step < DIGITS; step++) {
        const seen = next[thread * DIGITS + step]!;
        next[thread * DIGITS + step] = running;
        running += seen;
      }
      barrier();
      if (thread < DIGITS)
        shifts[thread] = counts[thread * groupCount.x + groupId.x]! - next[thread * threads]!;
      barrier();

      for (let at = thread * RUN; at < runEnd; at++)
        order[next[digitOf(tile[at]!, args) * threads + thread]!++] = at;
      barrier();
      for (let rank = thread; rank < count; rank += threads) {
        const at = order[rank]!;
        const place = rank + shifts[digitOf(tile[at]!, args)]!;
        sorted[place] = tile[at]!;
        moveValue(args, start + at, place);
      }
    },
  ),
);

export function groupPass(isFloat: boolean, values: Hook): RadixPass {
  return {
    bits: BITS,
    block: THREADS * RUN,
    count: countKernel(isFloat, BITS),
    move: moveKernel(isFloat, values),
  };
}
