/** Each step is a matrix product whose operands are gathered as they are loaded. */
import { f32, helper, i32, input, type ArgumentValues } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { bindHook, type BoundHook, type Fused } from '../fusion.js';
import { matrixOperand, rowMajorPlace } from '../matmul/by-tiles.js';
import { enqueueTiled, preferredSide, type TiledOperand, type TiledProduct } from '../matmul/shared-tiles.js';
import type { Destination } from '../matmul/split-depth.js';
import { CONVOLUTION, split, type Convolution, type Convolver } from './geometry.js';

const TENSOR = { ...CONVOLUTION, data: input(f32) };

type Tensor = ArgumentValues<typeof TENSOR>;
type Read = Fused<[item: number, line: number, depth: number], typeof TENSOR>['apply'];

/** The input under one weight, for one output pixel. */
const patch = helper(
  { uses: { split } },
  ({ split }, _item: number, pixel: number, tap: number, t: Tensor) => {
    const [image, outY, outX] = split(pixel, t.outHeight, t.outWidth);
    const [channel, tapY, tapX] = split(tap, t.windowHeight, t.windowWidth);
    const [y, x] = [outY * t.strideY + tapY - t.padY, outX * t.strideX + tapX - t.padX];
    if (y < 0 || y >= t.height || x < 0 || x >= t.width) return 0;
    return t.data[((image * t.channels + channel) * t.height + y) * t.width + x]!;
  },
);

const patchByTap = helper(
  { uses: { patch } },
  ({ patch }, item: number, tap: number, pixel: number, t: Tensor) => patch(item, pixel, tap, t),
);

/** The gradient of the output that one weight takes one input pixel to. */
const reached = helper(
  { uses: { split } },
  ({ split, i32 }, _item: number, pixel: number, tap: number, t: Tensor) => {
    const [image, y, x] = split(pixel, t.height, t.width);
    const [filter, tapY, tapX] = split(tap, t.windowHeight, t.windowWidth);
    const [top, left] = [y + t.padY - tapY, x + t.padX - tapX];
    const [outY, outX] = [i32(top / t.strideY), i32(left / t.strideX)];
    if (top < 0 || left < 0 || outY * t.strideY !== top || outX * t.strideX !== left) return 0;
    if (outY >= t.outHeight || outX >= t.outWidth) return 0;
    return t.data[((image * t.filters + filter) * t.outHeight + outY) * t.outWidth + outX]!;
  },
);

const weightByChannel = helper({}, ({ i32 }, _item: number, channel: number, tap: number, t: Tensor) => {
  const area = t.windowHeight * t.windowWidth;
  return t.data[(i32(tap / area) * t.channels + channel) * area + (tap % area)]!;
});

const indexInImages = helper(
  {},
  ({ i32 }, plane: number, pixel: number, { planes, area }: Readonly<Record<'planes' | 'area', number>>) =>
    (i32(pixel / area) * planes + plane) * area + (pixel % area),
);

const gradientByFilter = helper(
  { uses: { indexInImages } },
  ({ indexInImages }, _item: number, filter: number, pixel: number, t: Tensor) =>
    t.data[indexInImages(filter, pixel, { planes: t.filters, area: t.outHeight * t.outWidth })]!,
);

function gathered(
  role: 'a' | 'b',
  apply: Read,
  data: DeviceBuffer,
  convolution: Convolution,
  isAlongDepth: boolean,
): TiledOperand {
  const values = { ...convolution, data: data as DeviceBuffer<'f32'> };
  return {
    read: bindHook<[number, number, number], typeof TENSOR>(role, { apply, args: TENSOR, values }),
    isAlongDepth,
  };
}

function placeInImages(planes: number, area: number): BoundHook {
  return bindHook('place', {
    apply: indexInImages,
    args: { planes: i32, area: i32 },
    values: { planes, area },
  });
}

function multiply(queue: Queue, given: Omit<TiledProduct, 'batch' | 'type'>, destination: Destination): void {
  const product = { ...given, batch: 1, type: f32 };
  enqueueTiled(queue, preferredSide(queue.device.info, product), product, destination);
}

export const GPU_CONVOLVER: Convolver = {
  forward(queue, convolution, x, weights, destination) {
    const { images, filters, outHeight, outWidth } = convolution;
    const [area, k] = [outHeight * outWidth, weights.length / filters];
    const a = matrixOperand('a', weights, { batch: 0, line: k, depth: 1 });
    const b = gathered('b', patch, x, convolution, false);
    multiply(
      queue,
      { m: filters, n: images * area, k, a, b, place: placeInImages(filters, area) },
      destination,
    );
  },

  inputGradient(queue, convolution, dy, weights, destination) {
    const { images, channels, height, width } = convolution;
    const [area, k] = [height * width, weights.length / channels];
    const a = gathered('a', weightByChannel, weights, convolution, true);
    const b = gathered('b', reached, dy, convolution, false);
    multiply(
      queue,
      { m: channels, n: images * area, k, a, b, place: placeInImages(channels, area) },
      destination,
    );
  },

  weightGradient(queue, convolution, x, dy, destination) {
    const [m, n] = [convolution.filters, destination.out.length / convolution.filters];
    const a = gathered('a', gradientByFilter, dy, convolution, true);
    const b = gathered('b', patchByTap, x, convolution, true);
    multiply(queue, { m, n, k: dy.length / m, a, b, place: rowMajorPlace(n) }, destination);
  },
};
