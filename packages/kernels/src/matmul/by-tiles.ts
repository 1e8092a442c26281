import { i32, input, type ReadonlyKernelArray } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { bindHook, type BoundHook } from '../fusion.js';
import type { Strides, Variant } from './problem.js';
import { enqueueTiled, type TiledOperand } from './shared-tiles.js';

interface Matrices {
  readonly data: ReadonlyKernelArray;
  readonly batch: number;
  readonly pitch: number;
}

const alongDepth = (item: number, line: number, depth: number, { data, batch, pitch }: Matrices): number =>
  data[item * batch + line * pitch + depth]!;

const acrossDepth = (item: number, line: number, depth: number, { data, batch, pitch }: Matrices): number =>
  data[item * batch + depth * pitch + line]!;

const rowMajor = (row: number, column: number, { n }: { readonly n: number }): number => row * n + column;

export function matrixOperand(
  role: 'a' | 'b',
  data: DeviceBuffer,
  { batch, line, depth }: Strides,
): TiledOperand {
  const isAlongDepth = depth === 1;
  const read = bindHook(role, {
    apply: isAlongDepth ? alongDepth : acrossDepth,
    args: { data: input(data.type), batch: i32, pitch: i32 },
    values: { data, batch, pitch: isAlongDepth ? line : depth },
  });
  return { read, isAlongDepth };
}

export function rowMajorPlace(n: number): BoundHook {
  return bindHook('place', { apply: rowMajor, args: { n: i32 }, values: { n } });
}

export function byTiles(side: number): Variant {
  return (queue, problem, { a, b, ...destination }) => {
    const operands = { a: matrixOperand('a', a, problem.a), b: matrixOperand('b', b, problem.b) };
    enqueueTiled(
      queue,
      side,
      { ...problem, ...operands, type: a.type, place: rowMajorPlace(problem.n) },
      destination,
    );
  };
}
