/** Each has a thread for each element that it writes. */
import { f32, helper, i32, input, kernel, output, type ReadonlyKernelArray } from '@lanewise/core';
import { memoized } from '../memoized.js';
import { foldingOf } from '../reduce/operations.js';

const PLANES = { height: i32, width: i32, outHeight: i32, outWidth: i32 };

type Planes = Readonly<Record<keyof typeof PLANES, number>>;

/** Kernels are built for each window, since a network has few and constants spare them loops and divisions. */
export const poolKernels = memoized(
  (HEIGHT: number, WIDTH: number, STRIDE_Y: number, STRIDE_X: number, PAD_Y: number, PAD_X: number) => {
    const window = { HEIGHT, WIDTH, STRIDE_Y, STRIDE_X, PAD_Y, PAD_X };

    /** Visits the inputs of one output in order. A place in the padding is given as the nearest real one. */
    const eachInput = helper(
      { uses: window },
      (
        { i32, ...w },
        { height, width, outHeight, outWidth }: Planes,
        place: number,
        visit: (index: number, isReal: boolean) => void,
      ) => {
        const row = i32(place / outWidth);
        const plane = i32(row / outHeight);
        const top = (row - plane * outHeight) * w.STRIDE_Y - w.PAD_Y;
        const left = (place - row * outWidth) * w.STRIDE_X - w.PAD_X;
        for (let down = 0; down < w.HEIGHT; down++) {
          const y = w.PAD_Y === 0 ? top + down : Math.min(Math.max(top + down, 0), height - 1);
          for (let across = 0; across < w.WIDTH; across++) {
            const x = w.PAD_X === 0 ? left + across : Math.min(Math.max(left + across, 0), width - 1);
            visit((plane * height + y) * width + x, y === top + down && x === left + across);
          }
        }
      },
    );

    /** Visits the outputs whose windows hold one input. */
    const eachOutput = helper(
      { uses: window },
      (
        { i32, ...w },
        { height, width, outHeight, outWidth }: Planes,
        index: number,
        visit: (place: number) => void,
      ) => {
        const row = i32(index / width);
        const plane = i32(row / height);
        const [y, x] = [row - plane * height + w.PAD_Y, index - row * width + w.PAD_X];
        for (let up = 0; up * w.STRIDE_Y < w.HEIGHT; up++) {
          const outY = i32(y / w.STRIDE_Y) - up;
          for (let back = 0; back * w.STRIDE_X < w.WIDTH; back++) {
            const outX = i32(x / w.STRIDE_X) - back;
            const holds = y - outY * w.STRIDE_Y < w.HEIGHT && x - outX * w.STRIDE_X < w.WIDTH;
            if (holds && outY >= 0 && outY < outHeight && outX >= 0 && outX < outWidth)
              visit((plane * outHeight + outY) * outWidth + outX);
          }
        }
      },
    );

    /** The index of the first maximum, or of the first NaN. */
    const winnerOf = helper(
      { uses: { eachInput } },
      ({ eachInput }, planes: Planes, x: ReadonlyKernelArray, place: number) => {
        let [best, winner] = [-Infinity, -1];
        eachInput(planes, place, (index) => {
          const value = x[index]!;
          const wins = winner < 0 || value > best || (value !== value && best === best);
          best = wins ? value : best;
          winner = wins ? index : winner;
        });
        return winner;
      },
    );

    /** The sum of what `each` adds, over the window's area. */
    const average = helper(
      { uses: { ...foldingOf('mean', f32), AREA: HEIGHT * WIDTH } },
      ({ empty, extraOf, fold, resultOf, AREA }, each: (add: (value: number) => void) => void) => {
        const total = empty();
        each((value) => fold(total, value, extraOf(value, 0)));
        return resultOf(total, AREA);
      },
    );

    const common = { workgroup: [256], uses: { eachInput, eachOutput, winnerOf, average } };
    const forward = { ...PLANES, x: input(f32), out: output(f32) };
    const backward = { ...PLANES, dy: input(f32), dx: output(f32) };
    return {
      max: kernel({ ...common, name: 'max-pool', args: forward }, (args, { globalId, eachInput }) => {
        let best = -Infinity;
        eachInput(args, globalId.x, (index) => (best = Math.max(best, args.x[index]!)));
        args.out[globalId.x] = best;
      }),

      average: kernel(
        { ...common, name: 'average-pool', args: forward },
        (args, { globalId, eachInput, average }) => {
          args.out[globalId.x] = average((add) =>
            eachInput(args, globalId.x, (index, isReal) => add(isReal ? args.x[index]! : 0)),
          );
        },
      ),

      averageGradient: kernel(
        { ...common, name: 'average-pool-gradient', args: backward },
        (args, { globalId, eachOutput, average }) => {
          args.dx[globalId.x] = average((add) =>
            eachOutput(args, globalId.x, (place) => add(args.dy[place]!)),
          );
        },
      ),

      /** For windows that do not overlap, with a thread for each. It writes only the winners. */
      scatterToWinners: kernel(
        { ...common, name: 'max-pool-gradient', args: { ...backward, x: input(f32) } },
        (args, { globalId, winnerOf }) => {
          args.dx[winnerOf(args, args.x, globalId.x)] = args.dy[globalId.x]!;
        },
      ),

      findWinners: kernel(
        { ...common, name: 'max-pool-winners', args: { ...PLANES, x: input(f32), winners: output(i32) } },
        (args, { globalId, winnerOf }) => {
          args.winners[globalId.x] = winnerOf(args, args.x, globalId.x);
        },
      ),

      gatherByWinners: kernel(
        { ...common, name: 'max-pool-gradient', args: { ...backward, winners: input(i32) } },
        (args, { globalId, eachOutput }) => {
          let sum = 0;
          eachOutput(
            args,
            globalId.x,
            (place) => (sum += args.winners[place] === globalId.x ? args.dy[place]! : 0),
          );
          args.dx[globalId.x] = sum;
        },
      ),
    };
  },
);
