/** The second layer of a small network for 28 × 28 images. */
import { conv2d, conv2dInputGradient, conv2dWeightGradient } from 'lanewise/kernels';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Size } from '../workload.js';
import type { Routine } from './routine.js';

const IMAGES: Readonly<Record<Size, number>> = { small: 1, medium: 2, full: 64, large: 1024 };
const [CHANNELS, FILTERS, SIDE] = [32, 64, 14];
const AREA = SIDE * SIDE;

type Tensor = 'x' | 'weights' | 'y';
type Step = readonly [title: string, routine: typeof conv2d, first: Tensor, second: Tensor, result: Tensor];

const STEPS: readonly Step[] = [
  ['conv2d', conv2d, 'x', 'weights', 'y'],
  ['its input gradient', conv2dInputGradient, 'y', 'weights', 'x'],
  ['its weight gradient', conv2dWeightGradient, 'x', 'y', 'weights'],
];

/** Gives the indices of each input, weight and output that meet, in one image. */
function eachTerm(visit: (at: Record<Tensor, number>) => void): void {
  for (let y = 0; y < FILTERS * AREA; y++) {
    const filter = Math.floor(y / AREA);
    for (let tap = 0; tap < 9; tap++) {
      const [row, column] = [
        Math.floor((y % AREA) / SIDE) + Math.floor(tap / 3) - 1,
        (y % SIDE) + (tap % 3) - 1,
      ];
      if (row < 0 || row >= SIDE || column < 0 || column >= SIDE) continue;
      for (let channel = 0; channel < CHANNELS; channel++)
        visit({
          x: channel * AREA + row * SIDE + column,
          weights: (filter * CHANNELS + channel) * 9 + tap,
          y,
        });
    }
  }
}

export function convolutions(size: Size): Routine[] {
  const images = IMAGES[size];
  const options = {
    inputShape: [images, CHANNELS, SIDE, SIDE],
    weightShape: [FILTERS, CHANNELS, 3, 3],
    padding: 1,
  };
  const lengths = {
    x: images * CHANNELS * AREA,
    weights: FILTERS * CHANNELS * 9,
    y: images * FILTERS * AREA,
  };
  return STEPS.map(([title, routine, first, second, result]) => ({
    kernel: { name: 'conv2d' },
    title,
    flops: 2 * lengths.y * CHANNELS * 9,
    enqueue: (queue, buffer) => routine(queue, buffer('a'), buffer('b'), buffer('out'), options),
    problem() {
      // Every image is the same, so the answer takes only one image's work.
      const single = { x: CHANNELS * AREA, weights: lengths.weights, y: FILTERS * AREA };
      const [a, b] = [uniform(1, single[first], -1, 1), uniform(2, single[second], -1, 1)];
      const answer = new Float64Array(single[result]);
      eachTerm((at) => (answer[at[result]]! += a[at[first]]! * b[at[second]]!));
      const repeated = (values: Float32Array, length: number): Float32Array =>
        new Float32Array(length).map((_, i) => values[i % values.length]!);
      const scale = result === 'weights' ? images : 1;
      return {
        args: {
          a: repeated(a, lengths[first]),
          b: repeated(b, lengths[second]),
          out: new Float32Array(lengths[result]),
        },
        expected: { out: near(lengths[result], (i) => scale * answer[i % answer.length]!, 1e-4 * scale) },
      };
    },
  }));
}
