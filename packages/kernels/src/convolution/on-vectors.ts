/** Each step is a window product with channels in the lanes, so that no patch is ever copied. */
import { f32 } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { stridedCopy } from '../copy/strided-copy.js';
import { packPanels, type PanelSource, type Run } from '../matmul/panels.js';
import { registerTile, standardTile, type RegisterTile } from '../matmul/register-tile.js';
import { sumOfParts, type Destination } from '../matmul/split-depth.js';
import { withScratch, type Scratch } from '../scratch.js';
import type { Convolution, Convolver, Pair } from './geometry.js';
import { enqueueWindowProduct, type Runs } from './window-product.js';

/** Images as they lie in a buffer, with the strides of their axes. */
interface Images {
  readonly buffer: DeviceBuffer;
  readonly image: number;
  readonly plane: number;
  readonly row: number;
}

/** A part of the weights' gradient covers about this many pixels, whose panel stays in the second-level cache. */
const PIXELS_PER_PART = 2048;
const LINE = 16;

function run(size: number, stride: number): Run {
  return { size, stride };
}

function tileFor(queue: Queue, columns: number): RegisterTile {
  const lanes = queue.device.info.vectorLanes!;
  return columns <= lanes ? registerTile(lanes, 8, 1) : standardTile(lanes);
}

/** Puts each plane into a larger one of zeros, from `corner` on and `step` apart. */
function spread(
  queue: Queue,
  scratch: Scratch,
  source: DeviceBuffer,
  [planes, height, width]: readonly [number, number, number],
  { size, corner, step }: Record<'size' | 'corner' | 'step', Pair>,
): Images {
  if (size[0] === height && size[1] === width)
    return { buffer: source, image: planes * height * width, plane: height * width, row: width };
  // An odd number of cache lines keeps the planes out of each other's cache sets.
  const plane = (Math.ceil((size[0] * size[1]) / LINE) | 1) * LINE;
  const count = source.length / (height * width);
  const buffer = scratch.alloc(f32, count * plane);
  const axes = [
    { size: count, from: height * width, to: plane },
    { size: height, from: width, to: step[0] * size[1] },
    { size: width, from: 1, to: step[1] },
  ];
  stridedCopy(queue, source, buffer, axes, { toStart: corner[0] * size[1] + corner[1] });
  return { buffer, image: planes * plane, plane, row: size[1] };
}

function padded(
  queue: Queue,
  scratch: Scratch,
  x: DeviceBuffer,
  { channels, height, width, padY, padX }: Convolution,
): Images {
  return spread(queue, scratch, x, [channels, height, width], {
    size: [height + 2 * padY, width + 2 * padX],
    corner: [padY, padX],
    step: [1, 1],
  });
}

/** Slides weights, whose depth is `[planes, y, x]`, over the images. `pixels` are the window's places in one. */
function slide(
  queue: Queue,
  scratch: Scratch,
  images: Images,
  { start, pixels }: { readonly start: number; readonly pixels: readonly [Run, Run] },
  weights: PanelSource,
  destination: Destination,
): void {
  const strides = [images.plane, images.row, 1];
  // The longest axis goes in the inner loop.
  const order = weights.depth[0]!.size > weights.depth[2]!.size ? [1, 2, 0] : [0, 1, 2];
  const tile = tileFor(queue, weights.columns.size);
  const b = packPanels(
    queue,
    scratch,
    { ...weights, depth: order.map((axis) => weights.depth[axis]!) },
    tile.width,
  );
  const depth = order.map((axis) => run(weights.depth[axis]!.size, strides[axis]!)) as [Run, Run, Run];
  const { buffer: a, image: aResult } = images;
  const rows: Runs = [run(1, 0), ...pixels];
  enqueueWindowProduct(
    queue,
    {
      tile,
      a,
      aStart: start,
      aResult,
      rows,
      depth,
      b,
      columns: weights.columns.size,
      results: a.length / aResult,
    },
    destination,
  );
}

export const VECTOR_CONVOLVER: Convolver = {
  forward(queue, convolution, x, weights, destination) {
    const { channels, filters, windowHeight, windowWidth, outHeight, outWidth, strideY, strideX } =
      convolution;
    const area = windowHeight * windowWidth;
    const depth = [run(channels, area), run(windowHeight, windowWidth), run(windowWidth, 1)];
    withScratch(queue, (scratch) => {
      const images = padded(queue, scratch, x, convolution);
      const pixels = [run(outHeight, strideY * images.row), run(outWidth, strideX)] as const;
      slide(
        queue,
        scratch,
        images,
        { start: 0, pixels },
        { buffer: weights, columns: run(filters, channels * area), depth },
        destination,
      );
    });
  },

  /** The weights, turned round, slide over the gradient with zeros where the stride skipped. */
  inputGradient(queue, convolution, dy, weights, destination) {
    const { channels, filters, height, width, windowHeight, windowWidth, outHeight, outWidth } = convolution;
    const { strideY, strideX, padY, padX } = convolution;
    const area = windowHeight * windowWidth;
    const depth = [run(filters, channels * area), run(windowHeight, -windowWidth), run(windowWidth, -1)];
    const corner: Pair = [Math.max(windowHeight - 1 - padY, 0), Math.max(windowWidth - 1 - padX, 0)];
    const [top, left] = [corner[0] + padY - windowHeight + 1, corner[1] + padX - windowWidth + 1];
    const size: Pair = [
      Math.max(top + height + windowHeight - 1, corner[0] + (outHeight - 1) * strideY + 1),
      Math.max(left + width + windowWidth - 1, corner[1] + (outWidth - 1) * strideX + 1),
    ];
    withScratch(queue, (scratch) => {
      const images = spread(queue, scratch, dy, [filters, outHeight, outWidth], {
        size,
        corner,
        step: [strideY, strideX],
      });
      const places = {
        start: top * images.row + left,
        pixels: [run(height, images.row), run(width, 1)] as const,
      };
      slide(
        queue,
        scratch,
        images,
        places,
        { buffer: weights, start: area - 1, columns: run(channels, area), depth },
        destination,
      );
    });
  },

  weightGradient(queue, convolution, x, dy, destination) {
    const { images, channels, filters, windowHeight, windowWidth, outHeight, outWidth, strideY, strideX } =
      convolution;
    const area = outHeight * outWidth;
    const tile = tileFor(queue, filters);
    // The partial results take no more memory than the gradient does.
    const share = Math.ceil(Math.max(PIXELS_PER_PART, channels * windowHeight * windowWidth) / area);
    const results = Math.ceil(images / share);
    withScratch(queue, (scratch) => {
      const { buffer: a, image, plane, row } = padded(queue, scratch, x, convolution);
      const gradient = {
        buffer: dy,
        columns: run(filters, area),
        depth: [run(images, filters * area), run(area, 1)],
      };
      const b = packPanels(queue, scratch, gradient, tile.width);
      const rows: Runs = [run(channels, plane), run(windowHeight, row), run(windowWidth, 1)];
      const depth: Runs = [run(images, image), run(outHeight, strideY * row), run(outWidth, strideX)];
      const product = {
        tile,
        a,
        aStart: 0,
        aResult: Math.min(share, images) * image,
        rows,
        depth,
        b,
        columns: filters,
        results,
        share,
      };
      sumOfParts(queue, f32, results, destination, (partial) =>
        enqueueWindowProduct(queue, product, partial),
      );
    });
  },
};
