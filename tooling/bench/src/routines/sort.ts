import { sort } from 'lanewise/kernels';
import { near } from '../checks.js';
import { uniform } from '../inputs.js';
import type { Size } from '../workload.js';
import type { Routine } from './routine.js';

const LENGTHS: Readonly<Record<Size, readonly number[]>> = {
  small: [1000],
  medium: [50_000],
  full: [100_000, 1_000_000, 4_000_000],
  large: [4_000_000],
};

export function sorts(size: Size): Routine[] {
  return LENGTHS[size].map((length) => ({
    kernel: { name: 'sort' },
    title: `sort ${length}`,
    enqueue: (queue, buffer) => sort(queue, buffer('keys'), buffer('sorted')),
    javascript({ keys, sorted }: Record<'keys' | 'sorted', Float32Array>) {
      sorted.set(keys);
      sorted.sort();
    },
    problem() {
      const keys = uniform(1, length, -1000, 1000);
      const answer = Float64Array.from(keys).sort();
      return {
        args: { keys, sorted: new Float32Array(length) },
        expected: { sorted: near(length, (i) => answer[i]!, 0) },
      };
    },
  }));
}
