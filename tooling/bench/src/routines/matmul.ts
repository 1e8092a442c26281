import { matmul } from 'lanewise/kernels';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Size } from '../workload.js';
import type { Routine } from './routine.js';

/** `m×n×k`. Those for a processor and a GPU have four each of square, odd and skinny. */
const SHAPES: Readonly<Record<Size, string>> = {
  small: '33x35x37',
  medium: '256x256x256 255x257x129',
  full: `256x256x256 512x512x512 1024x1024x1024 2048x2048x2048
    127x129x131 333x517x771 1000x999x1001 1531x769x1283
    4096x16x1024 16x4096x1024 2048x2048x16 64x64x16384`,
  large: `1024x1024x1024 2048x2048x2048 3072x3072x3072 4096x4096x4096
    1000x999x1001 1531x769x1283 2047x2049x2051 3001x2999x3003
    16384x64x2048 64x16384x2048 4096x4096x64 256x256x65536`,
};

const DOUBLE_SIDES: Readonly<Record<Size, number>> = { small: 35, medium: 256, full: 1024, large: 4096 };

const SAMPLES = 2 ** 10;

function product(m: number, n: number, k: number, isDouble = false): Routine {
  const Floats = isDouble ? Float64Array : Float32Array;
  return {
    kernel: { name: isDouble ? 'matmul-f64' : 'matmul' },
    title: `${m}×${n}×${k}${isDouble ? ' f64' : ''}`,
    flops: 2 * m * n * k,
    enqueue: (queue, buffer) =>
      matmul(queue, buffer('a'), buffer('b'), buffer('product'), { aShape: [m, k], bShape: [k, n] }),
    problem() {
      const [a, b] = [new Floats(uniform(1, m * k, -1, 1)), new Floats(uniform(2, k * n, -1, 1))];
      const answer = (i: number): number => {
        const [row, column] = [Math.floor(i / n), i % n];
        let sum = 0;
        for (let depth = 0; depth < k; depth++) sum += a[row * k + depth]! * b[depth * n + column]!;
        return sum;
      };
      // The error of a sum grows with its length.
      const tolerance = Math.max(1e-5, 2e-7 * k) * (isDouble ? 1e-7 : 1);
      return {
        args: { m, n, k, a, b, product: new Floats(m * n) },
        expected: { product: near(m * n, answer, tolerance, 0, SAMPLES) },
      };
    },
  };
}

export function doubleMatmul(size: Size): Routine {
  const side = DOUBLE_SIDES[size];
  return product(side, side, side, true);
}

export function matmuls(size: Size): Routine[] {
  return SHAPES[size]
    .split(/\s+/)
    .map((shape) => product(...(shape.split('x').map(Number) as [number, number, number])));
}
