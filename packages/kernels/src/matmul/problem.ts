import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import type { CallChecks } from '../call-checks.js';
import type { BoundHook } from '../fusion.js';
import { shapeText, sizeOf, type Shape } from '../shapes.js';

export interface MatmulShapes {
  /** `[...batch, m, k]`, or `[...batch, k, m]` with `transposeA`. */
  readonly aShape: Shape;
  /** `[...batch, k, n]`, or `[...batch, n, k]` with `transposeB`. The two batches broadcast as numpy's do. */
  readonly bShape: Shape;
  readonly transposeA?: boolean | undefined;
  readonly transposeB?: boolean | undefined;
}

export const PRODUCT_TYPES = ['f32', 'f64', 'i32'] as const;

export const SHAPE_OPTIONS = ['aShape', 'bShape', 'transposeA', 'transposeB'];

/** How an operand lies in memory. A line is a row of A or a column of B, and depth runs along it. */
export interface Strides {
  readonly batch: number;
  readonly line: number;
  readonly depth: number;
}

/** All that the choice of a variant depends on, beside the type. */
export interface Problem {
  readonly batch: number;
  readonly m: number;
  readonly n: number;
  readonly k: number;
  readonly a: Strides;
  readonly b: Strides;
}

export interface Operands {
  readonly a: DeviceBuffer;
  readonly b: DeviceBuffer;
  readonly out: DeviceBuffer;
  readonly epilogue: BoundHook;
}

/** One way to compute a product. None of its sizes is 0. */
export type Variant = (queue: Queue, problem: Problem, operands: Operands) => void;

export interface Variants {
  readonly byName: Readonly<Record<string, Variant>>;
  /** The name of the one to use until the problem has been tuned. */
  readonly preferred: string;
}

export interface CheckedShapes {
  readonly problem: Problem;
  readonly outShape: Shape;
  /** With as many axes as `outShape`. */
  readonly aShape: Shape;
  readonly bShape: Shape;
}

function stridesOf(shape: Shape, depthIsLast: boolean): Strides {
  const [rows, columns] = shape.slice(-2) as [number, number];
  const batch = sizeOf(shape.slice(0, -2)) === 1 ? 0 : rows * columns;
  const [lines, depth] = depthIsLast ? [rows, columns] : [columns, rows];
  // A single line is dense whichever way it was given.
  return depthIsLast || lines === 1 ? { batch, line: depth, depth: 1 } : { batch, line: 1, depth: lines };
}

/** Restates a problem in the form that runs best, with the same output. */
function simplified(problem: Problem): Problem {
  const { batch, m, k, a, b } = problem;
  const isOneMatrix = b.batch === 0 && a.depth === 1 && a.line === k;
  return isOneMatrix ? { ...problem, batch: 1, m: batch * m, a: { ...a, batch: 0 } } : problem;
}

/** The problem takes it that an operand with several matrices has one for each product. */
export function checkedShapes(checks: CallChecks, options: MatmulShapes): CheckedShapes {
  const given = [checks.shape('aShape', options.aShape), checks.shape('bShape', options.bShape)];
  const transposeA = checks.flag('transposeA', options.transposeA);
  const transposeB = checks.flag('transposeB', options.transposeB);
  const mismatch = (reason: string): Error =>
    checks.error(
      `cannot multiply ${shapeText(given[0]!)}${transposeA ? ' transposed' : ''} by ${shapeText(given[1]!)}${transposeB ? ' transposed' : ''}: ${reason}.`,
    );
  if (given.some(({ length }) => length < 2))
    throw mismatch('each needs two axes or more. Give a vector an axis of 1');
  const rank = Math.max(...given.map(({ length }) => length));
  const [aShape, bShape] = given.map((shape) => [
    ...Array<number>(rank - shape.length).fill(1),
    ...shape,
  ]) as [number[], number[]];
  const [m, k] = (transposeA ? aShape.slice(-2).toReversed() : aShape.slice(-2)) as [number, number];
  const [depth, n] = (transposeB ? bShape.slice(-2).toReversed() : bShape.slice(-2)) as [number, number];
  if (k !== depth) throw mismatch(`the inner sizes are ${k} and ${depth}`);
  const batchShape = aShape.slice(0, -2).map((size, axis) => {
    const other = bShape[axis]!;
    if (size !== other && size !== 1 && other !== 1)
      throw mismatch(`batch sizes of ${size} and ${other} do not broadcast`);
    return size === 1 ? other : size;
  });
  const [a, b] = [stridesOf(aShape, !transposeA), stridesOf(bShape, transposeB)];
  return {
    problem: simplified({ batch: sizeOf(batchShape), m, n, k, a, b }),
    outShape: [...batchShape, m, n],
    aShape,
    bShape,
  };
}
