/**
 * A matrix product on vector units whose A is a strided view with three axes of rows and three of depth, as the
 * patches of a padded image are. Each result is stored transposed, a column at a time.
 */
import { f32, input, kernel, output, type NumberType } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import type { Hook } from '../fusion.js';
import { integerArgs } from '../integer-args.js';
import type { Run } from '../matmul/panels.js';
import { tileSteps, type RegisterTile } from '../matmul/register-tile.js';
import type { Destination } from '../matmul/split-depth.js';
import { memoized } from '../memoized.js';
import { sizeOf, upTo } from '../shapes.js';

export type Runs = readonly [outer: Run, middle: Run, inner: Run];

export interface WindowProduct {
  readonly tile: RegisterTile;
  readonly a: DeviceBuffer;
  readonly aStart: number;
  readonly rows: Runs;
  readonly depth: Runs;
  /** Packed in panels, in the order of `depth`. */
  readonly b: DeviceBuffer;
  readonly columns: number;
  readonly results: number;
  /** How far A moves from one result to the next. */
  readonly aResult: number;
  /** The length of the outer axis of depth in each result, if they share it out. Otherwise each takes it all. */
  readonly share?: number;
}

/** This many tiles have a whole number of vectors of rows. */
const STACK = 8;

const productKernel = memoized((tile: RegisterTile, outType: NumberType, epilogue: Hook) =>
  kernel(
    {
      name: 'conv2d',
      args: {
        ...epilogue.args,
        ...integerArgs('m', 'n', 'aStart', 'aResult', 'advance', 'most'),
        ...integerArgs('middleRows', 'innerRows', 'outerRow', 'middleRow', 'innerRow'),
        ...integerArgs('outers', 'middles', 'inners', 'outerStep', 'middleStep', 'innerStep'),
        a: input(f32),
        b: input(f32),
        out: output(outType),
      },
      workgroup: [tile.lanes, STACK],
      uses: {
        ...tileSteps(tile, f32),
        ROWS: upTo(tile.rows),
        VECTORS: tile.vectors,
        WIDTH: tile.width,
        finish: epilogue.call,
      },
    },
    (args, context) => {
      const { groupId, groupSize, localId, shared, local, barrier, f32, i32 } = context;
      const { ROWS, VECTORS, WIDTH, addProducts, share, finish } = context;
      const { m, n, middleRows, innerRows, outers, middles, inners, a, b, out } = args;
      const height = groupSize.y * ROWS.length;
      const stack = shared(f32, height * WIDTH);
      const [top, left] = [groupId.x * height, groupId.y * WIDTH];
      const ownTop = top + localId.y * ROWS.length;

      // Rows past the end repeat the last. Counting on from the first saves each of the others two divisions.
      const firstRow = Math.min(ownTop, m - 1);
      const line = i32(firstRow / innerRows);
      const at = { outer: i32(line / middleRows), middle: line % middleRows, inner: firstRow % innerRows };
      const starts = local(i32, ROWS.length);
      for (const row of ROWS) {
        const offset = at.outer * args.outerRow + at.middle * args.middleRow + at.inner * args.innerRow;
        // It is never negative. The clamp makes it one term of an index, so that the loops are checked once.
        starts[row] = Math.max(args.aStart + groupId.z * args.aResult + offset, 0);
        at.inner += i32(ownTop + row + 1 < m);
        at.middle += i32(at.inner === innerRows);
        at.outer += i32(at.middle === middleRows);
        at.inner = at.inner === innerRows ? 0 : at.inner;
        at.middle = at.middle === middleRows ? 0 : at.middle;
      }

      const skipped = groupId.z * args.advance;
      const count = Math.min(args.most, outers - skipped) * i32(ownTop < m);
      const [bMiddle, bOuter] = [inners * WIDTH, middles * inners * WIDTH];
      const bStart = (groupId.y * outers + skipped) * bOuter + localId.x;
      const sums = local(f32, ROWS.length * VECTORS);
      for (let outer = 0; outer < count; outer++) {
        for (let middle = 0; middle < middles; middle++) {
          const aRun = outer * args.outerStep + middle * args.middleStep;
          const bRun = bStart + outer * bOuter + middle * bMiddle;
          for (let inner = 0; inner < inners; inner++)
            addProducts(sums, a, starts, aRun + inner * args.innerStep, b, bRun + inner * WIDTH);
        }
      }
      share(sums, stack, localId.y);
      barrier();

      const rows = Math.min(height, m - top);
      const columns = Math.min(WIDTH, n - left);
      for (let first = 0; first < rows; first += groupSize.x) {
        for (let done = 0; done < columns; done += groupSize.y) {
          const [row, column] = [first + localId.x, done + localId.y];
          const place = (groupId.z * n + left + column) * m + top + row;
          if (row < rows && column < columns) out[place] = finish(args, stack[row * WIDTH + column]!, place);
        }
      }
    },
  ),
);

export function enqueueWindowProduct(
  queue: Queue,
  product: WindowProduct,
  { out, epilogue }: Destination,
): void {
  const { tile, aStart, aResult, rows, depth, columns, results, share } = product;
  const [a, b] = [product.a, product.b] as [DeviceBuffer<'f32'>, DeviceBuffer<'f32'>];
  const m = sizeOf(rows.map(({ size }) => size));
  queue.launch(
    productKernel(tile, out.type, epilogue.hook),
    {
      ...epilogue.values,
      a,
      b,
      out,
      m,
      n: columns,
      aStart,
      aResult,
      advance: share ?? 0,
      most: share ?? depth[0].size,
      middleRows: rows[1].size,
      innerRows: rows[2].size,
      outerRow: rows[0].stride,
      middleRow: rows[1].stride,
      innerRow: rows[2].stride,
      outers: depth[0].size,
      middles: depth[1].size,
      inners: depth[2].size,
      outerStep: depth[0].stride,
      middleStep: depth[1].stride,
      innerStep: depth[2].stride,
    },
    { groups: [Math.ceil(m / (STACK * tile.rows)), Math.ceil(columns / tile.width), results] },
  );
}
