/** The product on vector units. A group takes one register tile, over one panel of B's columns. */
import { input, kernel, output, type NumberType } from '@lanewise/core';
import { stridedCopy } from '../copy/strided-copy.js';
import type { Hook } from '../fusion.js';
import { groupsToFill } from '../hardware.js';
import { integerArgs } from '../integer-args.js';
import { memoized } from '../memoized.js';
import { withScratch } from '../scratch.js';
import { upTo } from '../shapes.js';
import { wordsOf } from '../words.js';
import { packPanels } from './panels.js';
import type { Variant } from './problem.js';
import { tileSteps, type RegisterTile } from './register-tile.js';
import { splitDepth, sumOfParts } from './split-depth.js';

/** The panels of one block stay in the second-level cache while all of A passes by. */
const BLOCK_BYTES = 2 ** 18;
const MAX_CHUNK = 4096;
/** A shorter part does not repay the summing. */
const MIN_CHUNK = 256;
/** A transposed A is first copied if it is larger than this and meets more columns than this. */
const MAX_CACHED_WORDS = 2 ** 15;
const MAX_COLUMNS_IN_PLACE = 128;

/** In the plain form A's rows are dense and B is packed, so each step is a constant. */
const panelKernel = memoized(
  (tile: RegisterTile, IS_PLAIN: boolean, TYPE: NumberType, outType: NumberType, epilogue: Hook) =>
    kernel(
      {
        name: 'matmul-panels',
        args: {
          ...epilogue.args,
          ...integerArgs('batch', 'm', 'n', 'k', 'chunk', 'blocks', 'blockWidth'),
          ...integerArgs('aBatch', 'aLine', 'aDepth', 'bBatch', 'bColumn', 'bDepth', 'lastLeft'),
          a: input(TYPE),
          b: input(TYPE),
          out: output(outType),
        },
        workgroup: [tile.lanes],
        uses: {
          ...tileSteps(tile, TYPE),
          TYPE,
          IS_PLAIN,
          ROWS: upTo(tile.rows),
          VECTORS: upTo(tile.vectors),
          WIDTH: tile.width,
          finish: epilogue.call,
        },
      },
      (args, context) => {
        const { groupId, groupSize, localId, shared, local, barrier, i32 } = context;
        const { TYPE, IS_PLAIN, ROWS, VECTORS, WIDTH, addProducts, share, finish } = context;
        const {
          batch,
          m,
          n,
          k,
          chunk,
          blocks,
          blockWidth,
          aBatch,
          aLine,
          bBatch,
          bColumn,
          lastLeft,
          a,
          b,
          out,
        } = args;
        const [aDepth, bDepth] = IS_PLAIN ? [1, WIDTH] : [args.aDepth, args.bDepth];
        const results = shared(TYPE, ROWS.length * WIDTH);
        const result = i32(groupId.z / blocks);
        const [item, start] = [result % batch, i32(result / batch) * chunk];
        const [top, left] = [groupId.y * ROWS.length, (groupId.z % blocks) * blockWidth + groupId.x * WIDTH];
        // Tiles at an edge repeat the last row, or move back over earlier columns, and so need no masks.
        const readLeft = Math.min(left, lastLeft);
        const starts = local(i32, ROWS.length);
        for (const row of ROWS)
          starts[row] = item * aBatch + start * aDepth + Math.min(top + row, m - 1) * aLine;
        const bStart = item * bBatch + start * bDepth + readLeft * bColumn + localId.x;
        const count = Math.min(chunk, k - start) * i32(left < n);
        const sums = local(TYPE, ROWS.length * VECTORS.length);
        for (let step = 0; step < count; step++)
          addProducts(sums, a, starts, step * aDepth, b, bStart + step * bDepth);
        share(sums, results, 0);
        // In a tile that has moved back, a thread's columns were added up by others.
        barrier();

        const rows = Math.min(ROWS.length, m - top);
        for (let row = 0; row < rows; row++) {
          for (const vector of VECTORS) {
            const column = left + vector * groupSize.x + localId.x;
            const place = (result * m + top) * n + row * n + column;
            if (column < n) out[place] = finish(args, results[row * WIDTH + column - readLeft]!, place);
          }
        }
      },
    ),
);

/** B can be read in place if its columns are neighbours, and there is a whole panel of them. */
export function byPanels(tile: RegisterTile, packs: boolean): Variant {
  return (queue, problem, { a, b, ...destination }) => {
    const { batch, m, n, k } = problem;
    const [{ width }, words] = [tile, wordsOf(a.type)];
    const panels = Math.ceil(n / width);
    const down = Math.ceil(m / tile.rows);
    const toFill = Math.min(groupsToFill(queue.device.info) / (batch * panels * down), k / MIN_CHUNK);
    const { parts, chunk } = splitDepth(problem, Math.max(toFill, k / MAX_CHUNK));
    const blocks = Math.ceil(panels / Math.ceil(BLOCK_BYTES / (4 * words * width * chunk)));
    const across = Math.ceil(panels / blocks);

    withScratch(queue, (scratch) => {
      let right = { b, bBatch: problem.b.batch, bColumn: 1, bDepth: problem.b.depth, lastLeft: n - width };
      if (packs) {
        const matrices = problem.b.batch === 0 ? 1 : batch;
        const depth = [
          { size: matrices, stride: problem.b.batch },
          { size: k, stride: problem.b.depth },
        ];
        const packed = packPanels(
          queue,
          scratch,
          { buffer: b, columns: { size: n, stride: problem.b.line }, depth },
          width,
        );
        right = {
          b: packed,
          bBatch: matrices === 1 ? 0 : k * width,
          bColumn: matrices * k,
          bDepth: width,
          lastLeft: (panels - 1) * width,
        };
      }
      let left = { a, aBatch: problem.a.batch, aLine: problem.a.line, aDepth: problem.a.depth };
      if (left.aDepth !== 1 && m * k * words > MAX_CACHED_WORDS && n > MAX_COLUMNS_IN_PLACE) {
        left = { ...left, a: scratch.alloc(a.type, a.length), aLine: k, aDepth: 1 };
        stridedCopy(queue, a, left.a, [
          { size: a.length / (m * k), from: m * k, to: m * k },
          { size: m, from: 1, to: k },
          { size: k, from: m, to: 1 },
        ]);
      }
      sumOfParts(queue, a.type, parts, destination, ({ out, epilogue }) =>
        queue.launch(
          panelKernel(tile, left.aDepth === 1 && right.bDepth === width, a.type, out.type, epilogue.hook),
          {
            ...epilogue.values,
            ...left,
            ...right,
            batch,
            m,
            n,
            k,
            chunk,
            blocks,
            blockWidth: across * width,
            out,
          },
          { groups: [across, down, parts * batch * blocks] },
        ),
      );
    });
  };
}
