import { compile, f32, variable } from 'lanewise';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Routine } from '../routines/routine.js';
import type { Size } from '../workload.js';

const LENGTHS: Readonly<Record<Size, number>> = {
  small: 1000,
  medium: 2 ** 18,
  full: 2 ** 22,
  large: 2 ** 25,
};

/** Ten elementwise operations on three arrays. */
export function chain(size: Size): Routine {
  const length = LENGTHS[size];
  const [a, b, c] = [variable(f32, [length]), variable(f32, [length]), variable(f32, [length])];
  const y = a.mul(b).add(c).tanh().mul(0.5).add(a.sub(c).abs()).mul(b).sub(0.25).relu();
  return {
    kernel: { name: 'chain' },
    title: 'elementwise chain',
    compile: (device) => compile(device, [y]),
    enqueue: (queue, buffer, plan) =>
      plan!.enqueue(
        queue,
        [
          [a, buffer('a')],
          [b, buffer('b')],
          [c, buffer('c')],
        ],
        [buffer('y')],
      ),
    problem() {
      const args = {
        a: uniform(1, length, -2, 2),
        b: uniform(2, length, -2, 2),
        c: uniform(3, length, -2, 2),
        y: new Float32Array(length),
      };
      const answer = (i: number): number => {
        const [p, q, r] = [args.a[i]!, args.b[i]!, args.c[i]!];
        return Math.max((0.5 * Math.tanh(p * q + r) + Math.abs(p - r)) * q - 0.25, 0);
      };
      return { args, expected: { y: near(length, answer, 1e-5, 0, 100_000) } };
    },
  };
}
