/** The product of operands whose lines are both dense. Lanes lie along the depth, so nothing is packed. */
import { input, kernel, output, type NumberType } from '@lanewise/core';
import type { Hook } from '../fusion.js';
import { groupsToFill } from '../hardware.js';
import { integerArgs } from '../integer-args.js';
import { memoized } from '../memoized.js';
import { upTo } from '../shapes.js';
import type { Variant } from './problem.js';
import { splitDepth, sumOfParts } from './split-depth.js';

/** The most that one thread adds up in a row, and the least that repays a part. */
const MAX_RUN = 1024;
const MIN_RUN = 64;

const dotKernel = memoized(
  (lanes: number, rows: number, columns: number, TYPE: NumberType, outType: NumberType, epilogue: Hook) =>
    kernel(
      {
        name: 'matmul-dots',
        args: {
          ...epilogue.args,
          ...integerArgs('batch', 'm', 'n', 'k', 'chunk', 'aBatch', 'bBatch', 'rowsFirst'),
          a: input(TYPE),
          b: input(TYPE),
          out: output(outType),
        },
        workgroup: [lanes],
        uses: { TYPE, ROWS: upTo(rows), COLUMNS: upTo(columns), finish: epilogue.call },
      },
      (args, { groupId, groupSize, localId, shared, local, barrier, i32, TYPE, ROWS, COLUMNS, finish }) => {
        const { batch, m, n, k, chunk, aBatch, bBatch, rowsFirst, a, b, out } = args;
        const sums = local(TYPE, ROWS.length * COLUMNS.length);
        const partial = shared(TYPE, sums.length * groupSize.x);
        const [item, start] = [groupId.z % batch, i32(groupId.z / batch) * chunk];
        const top = (rowsFirst ? groupId.x : groupId.y) * ROWS.length;
        const left = (rowsFirst ? groupId.y : groupId.x) * COLUMNS.length;
        const aStart = (row: number): number => item * aBatch + Math.min(top + row, m - 1) * k + start;
        const bStart = (column: number): number => item * bBatch + Math.min(left + column, n - 1) * k + start;
        const count = Math.min(chunk, k - start);
        const whole = count - (count % groupSize.x);
        for (let step = 0; step < whole; step += groupSize.x) {
          for (const row of ROWS) {
            for (const column of COLUMNS) {
              const at = row * COLUMNS.length + column;
              sums[at] = TYPE(
                sums[at]! + a[aStart(row) + step + localId.x]! * b[bStart(column) + step + localId.x]!,
              );
            }
          }
        }
        for (let at = 0; at < sums.length; at++) partial[at * groupSize.x + localId.x] = sums[at]!;
        barrier();

        if (localId.x === 0) {
          for (let row = 0; row < Math.min(ROWS.length, m - top); row++) {
            for (let column = 0; column < Math.min(COLUMNS.length, n - left); column++) {
              const first = (row * COLUMNS.length + column) * groupSize.x;
              let sum = TYPE(0);
              for (let lane = 0; lane < groupSize.x; lane++) sum = TYPE(sum + partial[first + lane]!);
              for (let step = whole; step < count; step++)
                sum = TYPE(sum + a[aStart(row) + step]! * b[bStart(column) + step]!);
              const place = (groupId.z * m + top + row) * n + left + column;
              out[place] = finish(args, sum, place);
            }
          }
        }
      },
    ),
);

export function byDots(lanes: number, rows: number, columns: number): Variant {
  return (queue, problem, { a, b, ...destination }) => {
    const { batch, m, n, k } = problem;
    const [down, across] = [Math.ceil(m / rows), Math.ceil(n / columns)];
    const toFill = Math.min(groupsToFill(queue.device.info) / (batch * down * across), k / (lanes * MIN_RUN));
    const { parts, chunk } = splitDepth(problem, Math.max(toFill, k / (lanes * MAX_RUN)));
    // The smaller operand is the one that is read again and again.
    const rowsFirst = Number(m < n);
    const sizes = { batch, m, n, k, chunk, aBatch: problem.a.batch, bBatch: problem.b.batch, rowsFirst };
    sumOfParts(queue, a.type, parts, destination, ({ out, epilogue }) =>
      queue.launch(
        dotKernel(lanes, rows, columns, a.type, out.type, epilogue.hook),
        { ...epilogue.values, ...sizes, a, b, out },
        { groups: [...(rowsFirst ? [down, across] : [across, down]), parts * batch] },
      ),
    );
  };
}
