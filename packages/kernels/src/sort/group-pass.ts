/** For a GPU: a group orders its block in shared memory, so that it writes whole runs of each digit. */
import { kernel } from '@lanewise/core';
import type { Hook } from '../fusion.js';
import { memoized } from '../memoized.js';
import { countKernel, keyStepsOf, MOVE_ARGS, type KeySteps, type RadixPass } from './radix-pass.js';

const BITS = 4;
const THREADS = 64;
/** Odd, so that the threads' runs start in different banks. With keys of two words too, all the arrays fit in WebGPU's 16 KiB. */
const RUN = 15;

const moveKernel = memoized((steps: KeySteps, values: Hook) =>
  kernel(
    {
      name: 'sort-move',
      args: { ...values.args, ...MOVE_ARGS },
      workgroup: [THREADS],
      uses: { ...steps, RUN, moveValue: values.call },
    },
    (
      args,
      {
        groupId,
        groupCount,
        groupSize,
        localId,
        shared,
        barrier,
        i32,
        u32,
        DIGITS,
        RUN,
        WORDS,
        digitAt,
        moveKey,
        moveValue,
      },
    ) => {
      const { keys, counts, sorted } = args;
      const [thread, threads] = [localId.x, groupSize.x];
      const [tile, order] = [shared(u32, threads * RUN * WORDS), shared(i32, threads * RUN)];
      // For each digit, a counter for each thread. Their exclusive sums are places in the ordered block.
      const next = shared(i32, DIGITS * threads);
      const [totals, shifts] = [shared(i32, threads), shared(i32, DIGITS)];
      const start = groupId.x * order.length;
      const count = Math.min(order.length, i32(keys.length / WORDS) - start);
      const runEnd = Math.min((thread + 1) * RUN, count);

      for (let at = thread; at < count; at += threads)
        moveKey(start + at, at, { values: keys, sorted: tile });
      barrier();
      for (let at = thread * RUN; at < runEnd; at++) next[digitAt(tile, at, args) * threads + thread]!++;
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
        order[next[digitAt(tile, at, args) * threads + thread]!++] = at;
      barrier();
      for (let rank = thread; rank < count; rank += threads) {
        const at = order[rank]!;
        const place = rank + shifts[digitAt(tile, at, args)]!;
        moveKey(at, place, { values: tile, sorted });
        moveValue(args, start + at, place);
      }
    },
  ),
);

export function groupPass(isFloat: boolean, words: number, values: Hook): RadixPass {
  const steps = keyStepsOf(isFloat, words, BITS);
  return {
    bits: BITS,
    block: THREADS * RUN,
    count: countKernel(steps),
    move: moveKernel(steps, values),
  };
}
