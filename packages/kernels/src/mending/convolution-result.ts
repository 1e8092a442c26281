/** One result of each step of a convolution, for mending. It has no term for the padding, or for a gap of the stride. */
import { helper, type ArgumentValues, type Helper } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { bindHook, type BoundHook } from '../fusion.js';
import { FACTORS, sumOfRun, sumOfSteps, type Terms } from './terms.js';
import { CONVOLUTION, split, type Convolution, type Convolver } from '../convolution/geometry.js';

const ARGS = { ...CONVOLUTION, ...FACTORS };

type Args = ArgumentValues<typeof ARGS>;

/** The terms along one axis, and where on that axis each operand has the first. */
interface Span extends Terms {
  readonly aFirst: number;
  readonly bFirst: number;
}

/** One axis of the picture. */
interface Axis {
  readonly length: number;
  readonly window: number;
  readonly out: number;
  readonly stride: number;
  readonly pad: number;
}

const axesOf = (t: Args): [Axis, Axis] => [
  { length: t.height, window: t.windowHeight, out: t.outHeight, stride: t.strideY, pad: t.padY },
  { length: t.width, window: t.windowWidth, out: t.outWidth, stride: t.strideX, pad: t.padX },
];

/** The first window that starts at `place` or past it, where window `i` starts at `i * stride`. */
const firstFrom = helper({}, ({ i32 }, place: number, stride: number) =>
  place > 0 ? i32(i32(place - 1) / stride) + 1 : 0,
);

const sumOver = helper(
  { uses: { sumOfRun, sumOfSteps } },
  (
    { i32, sumOfRun, sumOfSteps },
    t: Args,
    [planes, rows, columns]: readonly [Span, Span, Span],
    [aHeight, aWidth, bHeight, bWidth]: readonly [number, number, number, number],
  ) =>
    sumOfSteps(planes.count, (plane) =>
      sumOfSteps(rows.count, (row) => {
        const aRow = i32(i32(planes.aFirst + plane * planes.a) * aHeight + i32(rows.aFirst + row * rows.a));
        const bRow = i32(i32(planes.bFirst + plane * planes.b) * bHeight + i32(rows.bFirst + row * rows.b));
        return sumOfRun(t, i32(aRow * aWidth + columns.aFirst), i32(bRow * bWidth + columns.bFirst), columns);
      }),
    ),
);

const uses = { axesOf, firstFrom, split, sumOver };

const RESULTS: Readonly<Record<keyof Convolver, Helper<(index: number, args: Args) => number>>> = {
  forward: helper({ uses }, ({ i32, axesOf, split, sumOver }, index: number, t: Args) => {
    const [plane, outY, outX] = split(i32(index), t.outHeight, t.outWidth);
    const along = ({ length, window, stride, pad }: Axis, out: number): Span => {
      const start = i32(out * stride - pad);
      const tap = i32(Math.max(-start, 0));
      const count = i32(Math.min(window, length - start) - tap);
      return { count, aFirst: i32(start + tap), a: 1, bFirst: tap, b: 1 };
    };
    const [image, filter] = [i32(plane / t.filters), plane % t.filters];
    const [aFirst, bFirst] = [i32(image * t.channels), i32(filter * t.channels)];
    const [y, x] = axesOf(t);
    return sumOver(
      t,
      [{ count: t.channels, aFirst, a: 1, bFirst, b: 1 }, along(y, outY), along(x, outX)],
      [y.length, x.length, y.window, x.window],
    );
  }),

  inputGradient: helper({ uses }, ({ i32, axesOf, firstFrom, split, sumOver }, index: number, t: Args) => {
    const [plane, inY, inX] = split(i32(index), t.height, t.width);
    const along = ({ window, out, stride, pad }: Axis, at: number): Span => {
      const place = i32(at + pad);
      const first = firstFrom(place - window + 1, stride);
      const count = i32(Math.min(out, firstFrom(place + 1, stride)) - first);
      return { count, aFirst: first, a: 1, bFirst: i32(place - first * stride), b: i32(-stride) };
    };
    const [aFirst, bFirst] = [i32(i32(plane / t.channels) * t.filters), plane % t.channels];
    const [y, x] = axesOf(t);
    return sumOver(
      t,
      [{ count: t.filters, aFirst, a: 1, bFirst, b: t.channels }, along(y, inY), along(x, inX)],
      [y.out, x.out, y.window, x.window],
    );
  }),

  weightGradient: helper({ uses }, ({ i32, axesOf, firstFrom, split, sumOver }, index: number, t: Args) => {
    const [plane, tapY, tapX] = split(i32(index), t.windowHeight, t.windowWidth);
    const along = ({ length, out, stride, pad }: Axis, tap: number): Span => {
      const first = firstFrom(pad - tap, stride);
      const count = i32(Math.min(out, firstFrom(length + pad - tap, stride)) - first);
      return { count, aFirst: i32(first * stride + tap - pad), a: stride, bFirst: first, b: 1 };
    };
    const [aFirst, bFirst] = [plane % t.channels, i32(plane / t.channels)];
    const [y, x] = axesOf(t);
    return sumOver(
      t,
      [{ count: t.images, aFirst, a: t.channels, bFirst, b: t.filters }, along(y, tapY), along(x, tapX)],
      [y.length, x.length, y.out, x.out],
    );
  }),
};

export function convolutionResult(
  step: keyof Convolver,
  convolution: Convolution,
  [a, b]: readonly [DeviceBuffer, DeviceBuffer],
  zeroAbsorbs: boolean,
): BoundHook {
  const factors = { a: a as DeviceBuffer<'f32'>, b: b as DeviceBuffer<'f32'> };
  const values = { ...convolution, ...factors, zeroAbsorbs: Number(zeroAbsorbs) };
  return bindHook<[number], typeof ARGS>('result', { apply: RESULTS[step], args: ARGS, values });
}
