import { f32 } from '@lanewise/core';
import { checkedPair, checkOptions, invalid } from '@lanewise/runtime/checks';
import { checkFloats, nodeOf, type Node, type Operation } from '../tensor/operation.js';
import { shapeText, sizeOf } from '../tensor/shapes.js';
import type { Pair, PoolOptions, SliceRange, Tensor } from '../tensor/tensor.js';
import { planeOf, type Sliding } from './convolution.js';
import { literalNode } from './sources.js';
import * as kernels from '@lanewise/kernels';

interface Pooling extends Sliding {
  readonly window: readonly number[];
}

/** For each window, the element of `values` at the first place where `x` has its maximum or a NaN. */
function atMaxima(values: Tensor, x: Tensor, maxima: Tensor, { window, stride, padding }: Pooling): Tensor {
  const widths = [0, 0, ...padding].map((width) => [width, width] as const);
  const [padded, keys, nans] = [values.pad(widths), x.pad(widths, NaN), x.ne(x).pad(widths)];
  const along = (axis: number, first: number): SliceRange => [
    first,
    first + stride[axis]! * maxima.shape[2 + axis]!,
    stride[axis]!,
  ];
  let picked: Tensor | undefined;
  for (let place = sizeOf(window) - 1; place >= 0; place--) {
    const ranges = [null, null, along(0, Math.floor(place / window[1]!)), along(1, place % window[1]!)];
    const wins = keys
      .slice(...ranges)
      .eq(maxima)
      .add(nans.slice(...ranges));
    picked = padded.slice(...ranges).where(wins.fixed(), picked ?? 0);
  }
  return picked!;
}

const MAX_POOL_GRADIENT: Operation<Pooling> = {
  name: 'maxPool2dGradient',
  run: ({ queue, node, inputs: [x, dy], out }) =>
    kernels.maxPool2dGradient(queue, x!, dy!, out, node.attributes),
  gradient: ({ inputs: [x, y], attributes, dy, make }) => [
    make(literalNode('maxPool2d', f32, x!.shape, 0)),
    atMaxima(dy, x!, make(nodeOf(POOLS.maxPool2d, [x!], attributes, y!.shape)), attributes),
  ],
};

const AVERAGE_POOL_GRADIENT: Operation<Pooling> = {
  name: 'avgPool2dGradient',
  run: ({ queue, node, inputs: [dy], out }) =>
    kernels.averagePool2dGradient(queue, dy!, out, node.attributes),
  gradient: ({ inputs: [y], attributes, dy, make }) => [
    make(nodeOf(POOLS.avgPool2d, [dy], attributes, y!.shape)),
  ],
};

const POOLS: Readonly<Record<'maxPool2d' | 'avgPool2d', Operation<Pooling>>> = {
  maxPool2d: {
    name: 'maxPool2d',
    run: ({ queue, node, inputs: [x], out }) => kernels.maxPool2d(queue, x!, out, node.attributes),
    gradient: ({ inputs: [x], attributes, dy, make }) => [
      make(nodeOf(MAX_POOL_GRADIENT, [x!, dy], attributes, x!.shape)),
    ],
  },
  avgPool2d: {
    name: 'avgPool2d',
    run: ({ queue, node, inputs: [x], out }) => kernels.averagePool2d(queue, x!, out, node.attributes),
    gradient: ({ inputs: [x], attributes, dy, make }) => [
      make(nodeOf(AVERAGE_POOL_GRADIENT, [dy], attributes, x!.shape)),
    ],
  },
};

export const POOLINGS: readonly Operation[] = [
  ...Object.values(POOLS),
  MAX_POOL_GRADIENT,
  AVERAGE_POOL_GRADIENT,
];

export function poolNode(name: keyof typeof POOLS, x: Tensor, size: Pair, options: PoolOptions): Node {
  checkOptions(`${name}()`, options, ['stride', 'padding']);
  checkFloats(name, x);
  const window = checkedPair(`${name}(): window`, size, 1);
  const stride = checkedPair(`${name}(): stride`, options.stride ?? window, 1);
  const padding = checkedPair(`${name}(): padding`, options.padding ?? 0, 0);
  const mismatch = (reason: string): Error =>
    invalid(`${name}() cannot slide a window of ${shapeText(window)} over ${shapeText(x.shape)}: ${reason}.`);
  if (x.shape.length !== 4) throw mismatch('the input must be [images, channels, height, width]');
  if (padding.some((length, i) => 2 * length > window[i]!))
    throw mismatch('the padding is more than half the window');
  const attributes = { inputShape: x.shape, window, stride, padding };
  const plane = planeOf(attributes, window);
  if ([...plane, ...x.shape.slice(2)].some((length) => length < 1))
    throw mismatch('the picture is too small');
  return nodeOf(POOLS[name], [x], attributes, [...x.shape.slice(0, 2), ...plane]);
}
