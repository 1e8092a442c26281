import { f32 } from '@lanewise/core';
import { concat, constant, grad, variable, where, type Tensor } from '../../src/index.js';
import { sizeOf } from './reference.js';
import { seeded } from './seeded.js';

/** Views, elementwise chains, reductions and products in any order, with results that are read several times. */
export function randomGraph(seed: number): Tensor[] {
  const { below, pick, floats } = seeded(seed);
  const fresh = (shape: readonly number[]) => variable(f32, shape, floats(sizeOf(shape)));
  const start = fresh(
    pick([
      [2, 3, 4],
      [3, 18],
      [4, 1, 6],
      [2, 2, 3, 2],
    ]),
  );
  const made: Tensor[] = [start];
  const partner = (x: Tensor) =>
    pick([
      () => pick(made.filter(({ size }) => size === x.size)).reshape(x.shape),
      () => fresh(x.shape.slice(below(x.shape.length + 1)).map((length) => (below(3) ? length : 1))),
      () => constant(f32, x.shape, 0.5),
    ])();
  const steps: ((x: Tensor, axis: number) => Tensor)[] = [
    (x) => x.add(partner(x)),
    (x) => x.mul(partner(x)).tanh(),
    (x) => where(x.gt(partner(x)), x.neg(), partner(x)),
    (x) => Array.from({ length: 10 }).reduce<Tensor>((total) => total.sub(partner(x)).mul(0.5), x),
    (x) =>
      x.transpose(
        [...x.shape.keys()]
          .map((axis) => [below(99), axis])
          .sort((a, b) => a[0]! - b[0]!)
          .map(([, axis]) => axis!),
      ),
    (x) => x.reshape([pick([1, 2, 3, 4, 6].filter((length) => x.size % length === 0)), -1]),
    (x) => x.reshape([-1]),
    (x) =>
      x.slice(
        ...x.shape.map((length) =>
          pick<[number | null, null, number]>([
            [null, null, 1],
            [null, null, -1],
            [below(length), null, 2],
            [below(length), null, 1],
          ]),
        ),
      ),
    (x, axis) => (x.size < 99 ? x.repeat(2, axis) : x),
    (x, axis) => x.sub(pick([x.mean(axis, true), x.max(axis, true)])),
    (x, axis) => (x.shape.length > 1 ? x.sum(axis) : x),
    (x, axis) => (x.size < 99 ? concat([x, x.relu()], axis) : x),
    (x) => x.matmul(fresh([x.shape.at(-1)!, 1 + below(5)])),
  ];
  for (let i = 0; i < 10; i++) {
    const x = below(4) ? made.at(-1)! : pick(made);
    made.push(pick(steps)(x, below(x.shape.length)));
  }
  const last = made.at(-1)!;
  return [last, pick(made), ...(seed % 2 ? grad(last.square().sum(), [start]) : [])];
}
