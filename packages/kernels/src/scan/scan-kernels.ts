/** Each scans the parts of lines apart, and starts a part from its carry: the total of the parts before it. */
import { i32, input, kernel, output } from '@lanewise/core';
import type { Hook } from '../fusion.js';
import { memoized } from '../memoized.js';
import type { Folding } from '../reduce/operations.js';

const THREADS = 128;
/** Odd, so that the threads' runs start in different banks. */
const RUN = 7;
export const GROUP_CHUNK = THREADS * RUN;

const SIZES = { length: i32, inner: i32, chunk: i32, parts: i32, exclusive: i32 };

/** A thread for each part, numbered as the carries are. */
export const threadScan = memoized((folding: Folding, IS_DENSE: boolean, carry: Hook | undefined) =>
  kernel(
    {
      name: 'scan-by-thread',
      args: { ...carry?.args, ...SIZES, x: input(folding.TYPE), out: output(folding.TYPE) },
      uses: { ...folding, IS_DENSE, carryOf: carry?.call },
    },
    (args, { globalId, i32, IS_DENSE, empty, fold, carryOf }) => {
      const { length, chunk, parts, exclusive, x, out } = args;
      const inner = IS_DENSE ? 1 : args.inner;
      const part = i32(globalId.x / inner);
      const start = (part % parts) * chunk;
      const first = (i32(part / parts) * length + start) * inner + (globalId.x % inner);
      const count = Math.min(chunk, length - start);
      const carry = carryOf ? carryOf(args, globalId.x) : empty().value;
      // The carry joins last, so that small elements are not lost in a large total one by one.
      const running = empty();
      for (let step = 0; step < count; step++) {
        const before = running.value;
        fold(running, x[first + step * inner]!, 0);
        const result = { value: exclusive ? before : running.value, extra: 0 };
        if (carryOf) fold(result, carry, 0);
        out[first + step * inner] = result.value;
      }
    },
  ),
);

/** For a GPU and dense lines, with a group for each part of `GROUP_CHUNK` elements. */
export const groupScan = memoized((folding: Folding, carry: Hook | undefined) =>
  kernel(
    {
      name: 'scan-by-group',
      args: { ...carry?.args, ...SIZES, x: input(folding.TYPE), out: output(folding.TYPE) },
      workgroup: [THREADS],
      uses: { ...folding, RUN, carryOf: carry?.call },
    },
    (args, { groupId, groupSize, localId, shared, barrier, TYPE, RUN, empty, fold, carryOf }) => {
      const { length, parts, exclusive, x, out } = args;
      const [tile, totals] = [shared(TYPE, groupSize.x * RUN), shared(TYPE, groupSize.x)];
      const thread = localId.x;
      const start = groupId.x * tile.length;
      const [first, count] = [groupId.y * length + start, length - start];
      for (let step = 0; step < RUN; step++) {
        const at = step * groupSize.x + thread;
        tile[at] = at < count ? x[first + at]! : empty().value;
      }
      barrier();

      const running = empty();
      for (let step = 0; step < RUN; step++) {
        const before = running.value;
        fold(running, tile[thread * RUN + step]!, 0);
        tile[thread * RUN + step] = exclusive ? before : running.value;
      }
      totals[thread] = running.value;
      for (let reach = 1; reach < groupSize.x; reach <<= 1) {
        barrier();
        if (thread >= reach) fold(running, totals[thread - reach]!, 0);
        barrier();
        totals[thread] = running.value;
      }
      barrier();

      for (let step = 0; step < RUN; step++) {
        const at = step * groupSize.x + thread;
        const result = { value: tile[at]!, extra: 0 };
        if (at >= RUN) fold(result, totals[Math.floor(at / RUN) - 1]!, 0);
        if (carryOf) fold(result, carryOf(args, groupId.y * parts + groupId.x), 0);
        if (at < count) out[first + at] = result.value;
      }
    },
  ),
);
