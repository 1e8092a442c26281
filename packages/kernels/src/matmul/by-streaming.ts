/**
 * The product of a few rows with a large B, on vector units. Memory limits it, so B is read once, in place and in
 * long runs, while the sums wait in the cache.
 */
import { input, kernel, output, type NumberType } from '@lanewise/core';
import type { Hook } from '../fusion.js';
import { groupsToFill } from '../hardware.js';
import { integerArgs } from '../integer-args.js';
import { memoized } from '../memoized.js';
import { upTo } from '../shapes.js';
import { wordsOf } from '../words.js';
import type { Variant } from './problem.js';
import { splitDepth, sumOfParts } from './split-depth.js';

export const MAX_STREAMED_ROWS = 16;
/** The rows of B that are held in registers at once. */
const DEPTH = 4;
/** Keeps the rows of sums out of each other's cache sets. */
const PADDING = 16;
const MIN_CHUNK = 128;
const MAX_CHUNK = 4096;

/** A page of each row of B. */
const stripOf = (type: NumberType): number => 1024 / wordsOf(type);

const streamKernel = memoized((ROWS: number, TYPE: NumberType, outType: NumberType, epilogue: Hook) =>
  kernel(
    {
      name: 'matmul-stream',
      args: {
        ...epilogue.args,
        ...integerArgs('batch', 'm', 'n', 'k', 'chunk', 'aBatch', 'aLine', 'aDepth', 'bBatch'),
        a: input(TYPE),
        b: input(TYPE),
        out: output(outType),
      },
      workgroup: [stripOf(TYPE)],
      uses: { TYPE, ROWS, PITCH: stripOf(TYPE) + PADDING, STEPS: upTo(DEPTH), finish: epilogue.call },
    },
    (
      args,
      { groupId, groupSize, localId, shared, local, barrier, i32, TYPE, ROWS, PITCH, STEPS, finish },
    ) => {
      const { batch, m, n, k, chunk, aBatch, aLine, aDepth, bBatch, a, b, out } = args;
      const [sums, factors] = [shared(TYPE, ROWS * PITCH), shared(TYPE, ROWS * STEPS.length)];
      const [item, start] = [groupId.y % batch, i32(groupId.y / batch) * chunk];
      const left = groupId.x * groupSize.x;
      const [rows, columns] = [ROWS === 1 ? 1 : Math.min(m, ROWS), n - left];
      const end = start + Math.min(chunk, k - start);

      const add = (depth: number, steps: readonly number[]): void => {
        if (localId.x === 0) {
          for (let row = 0; row < rows; row++) {
            for (const step of steps)
              factors[row * steps.length + step] = a[item * aBatch + row * aLine + (depth + step) * aDepth]!;
          }
        }
        barrier();
        if (localId.x < columns) {
          const held = local(TYPE, steps.length);
          for (const step of steps) held[step] = b[item * bBatch + (depth + step) * n + left + localId.x]!;
          for (let row = 0; row < rows; row++) {
            let sum = sums[row * PITCH + localId.x]!;
            for (const step of steps) sum = TYPE(sum + factors[row * steps.length + step]! * held[step]!);
            sums[row * PITCH + localId.x] = sum;
          }
        }
        // The next step overwrites the factors.
        barrier();
      };
      const whole = end - ((end - start) % STEPS.length);
      for (let depth = start; depth < whole; depth += STEPS.length) add(depth, STEPS);
      for (let depth = whole; depth < end; depth++) add(depth, [0]);

      for (let row = 0; row < rows; row++) {
        const place = (groupId.y * m + row) * n + left + localId.x;
        if (localId.x < columns) out[place] = finish(args, sums[row * PITCH + localId.x]!, place);
      }
    },
  ),
);

/** B's columns must be neighbours. */
export const byStreaming: Variant = (queue, problem, { a, b, ...destination }) => {
  const { batch, m, n, k } = problem;
  const strips = Math.ceil(n / stripOf(a.type));
  // Strips differ in width, so each core gets several.
  const toFill = Math.min((4 * groupsToFill(queue.device.info)) / (batch * strips), k / MIN_CHUNK);
  const { parts, chunk } = splitDepth(problem, Math.max(toFill, k / MAX_CHUNK));
  const strides = {
    aBatch: problem.a.batch,
    aLine: problem.a.line,
    aDepth: problem.a.depth,
    bBatch: problem.b.batch,
  };
  sumOfParts(queue, a.type, parts, destination, ({ out, epilogue }) =>
    queue.launch(
      streamKernel(m === 1 ? 1 : MAX_STREAMED_ROWS, a.type, out.type, epilogue.hook),
      { ...epilogue.values, ...strides, batch, m, n, k, chunk, a, b, out },
      { groups: [strips, parts * batch] },
    ),
  );
};
