/** Each copies a plane of `width × height` elements for every index of the remaining axes. */
import {
  helper,
  i32,
  input,
  kernel,
  output,
  type Helper,
  type KernelArgs,
  type NumberType,
} from '@lanewise/core';
import { integerArgs } from '../integer-args.js';
import { memoized } from '../memoized.js';
import { upTo } from '../shapes.js';

/** A thread of `rowCopy` takes this many rows, which repays its divisions and uses whole cache lines. */
export const ROWS_PER_THREAD = 32;

const PLANE = integerArgs('width', 'height', 'fromStart', 'toStart', 'fromX', 'toX', 'fromY', 'toY');

/** The arguments that describe one of the remaining axes. The first is the fastest. */
export function axisNames(axis: number): { size: string; from: string; to: string } {
  return { size: `size${axis}`, from: `from${axis}`, to: `to${axis}` };
}

function axisArgs(rank: number): KernelArgs {
  return Object.fromEntries(
    upTo(rank).flatMap((axis) => Object.values(axisNames(axis)).map((name) => [name, i32])),
  );
}

/** Where a plane starts in the source and in the target. */
function planeStarts(rank: number): Helper<(args: object, plane: number) => [number, number]> {
  return helper(
    { uses: { AXES: upTo(rank).map(axisNames) } },
    ({ AXES, i32 }, args: object, plane: number) => {
      const scalars = args as Readonly<Record<string, number>>;
      const starts: [number, number] = [scalars['fromStart']!, scalars['toStart']!];
      let rest = plane;
      for (const { size, from, to } of AXES) {
        const index = rest % scalars[size]!;
        rest = i32(rest / scalars[size]!);
        starts[0] += index * scalars[from]!;
        starts[1] += index * scalars[to]!;
      }
      return starts;
    },
  );
}

/** For vector units. A side that is dense has a stride of 1 along x. */
export const rowCopy = memoized(
  (type: NumberType, rank: number, lanes: number, FROM_DENSE: boolean, TO_DENSE: boolean) =>
    kernel(
      {
        name: 'copy-rows',
        args: { ...axisArgs(rank), ...PLANE, source: input(type), target: output(type) },
        workgroup: [lanes],
        uses: { FROM_DENSE, TO_DENSE, ROWS: ROWS_PER_THREAD, startsOf: planeStarts(rank) },
      },
      (args, { groupId, groupSize, localId, FROM_DENSE, TO_DENSE, ROWS, startsOf }) => {
        const { source, target, height, fromX, toX, fromY, toY } = args;
        const x = groupId.x * groupSize.x + localId.x;
        const [fromPlane, toPlane] = startsOf(args, groupId.z);
        const from = fromPlane + (FROM_DENSE ? x : x * fromX);
        const to = toPlane + (TO_DENSE ? x : x * toX);
        const end = Math.min((groupId.y + 1) * ROWS, height);
        for (let y = groupId.y * ROWS; y < end; y++) target[to + y * toY] = source[from + y * fromY]!;
      },
    ),
);

/** For a GPU, with a thread for each element. */
export const elementCopy = memoized((type: NumberType, rank: number) =>
  kernel(
    {
      name: 'copy-elements',
      args: { ...axisArgs(rank), ...PLANE, source: input(type), target: output(type) },
      workgroup: [256],
      uses: { startsOf: planeStarts(rank) },
    },
    (args, { globalId, i32, startsOf }) => {
      const { source, target, width, height, fromX, toX, fromY, toY } = args;
      const row = i32(globalId.x / width);
      const [x, y] = [globalId.x % width, row % height];
      const [from, to] = startsOf(args, i32(row / height));
      target[to + y * toY + x * toX] = source[from + y * fromY + x * fromX]!;
    },
  ),
);

/** For a source that is dense along y and a target that is dense along x. Both are touched in whole runs. */
export const tileCopy = memoized((type: NumberType, rank: number, side: number, rowsAtOnce: number) =>
  kernel(
    {
      name: 'copy-tiles',
      args: { ...axisArgs(rank), ...PLANE, source: input(type), target: output(type) },
      workgroup: [side, rowsAtOnce],
      uses: { TYPE: type, SIDE: side, startsOf: planeStarts(rank) },
    },
    (args, { groupId, groupSize, localId, shared, barrier, TYPE, SIDE, startsOf }) => {
      const { source, target, width, height, fromX, toY } = args;
      // The odd pitch spreads a column over all the banks.
      const tile = shared(TYPE, SIDE * (SIDE + 1));
      const [from, to] = startsOf(args, groupId.z);
      const [left, top] = [groupId.x * SIDE, groupId.y * SIDE];
      for (let step = 0; step < SIDE; step += groupSize.y) {
        const [x, y] = [step + localId.y, localId.x];
        if (left + x < width && top + y < height)
          tile[x * (SIDE + 1) + y] = source[from + top + y + (left + x) * fromX]!;
      }
      barrier();
      for (let step = 0; step < SIDE; step += groupSize.y) {
        const [x, y] = [localId.x, step + localId.y];
        if (left + x < width && top + y < height)
          target[to + (top + y) * toY + left + x] = tile[x * (SIDE + 1) + y]!;
      }
    },
  ),
);
