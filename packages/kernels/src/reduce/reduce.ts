import {
  i32,
  input,
  output,
  type KernelArgs,
  type KernelArray,
  type ReadonlyKernelArray,
} from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { CallChecks, isBuffer } from '../call-checks.js';
import {
  bindHook,
  checkedHook,
  loadHook,
  NO_HOOK,
  type BoundHook,
  type Epilogue,
  type FusedInput,
} from '../fusion.js';
import { withScratch } from '../scratch.js';
import { linesAlong, shapeText, sizeOf, upTo, type Shape } from '../shapes.js';
import {
  foldingOf,
  givesPosition,
  OPERATIONS,
  REDUCIBLE_TYPES,
  type Folding,
  type ReduceOperation,
} from './operations.js';
import { longestChunk, partsOf, reducePass } from './pass.js';

export interface ReduceOptions<Args extends KernelArgs = KernelArgs> {
  /** Of `x`. */
  readonly shape: Shape;
  /** The default is all of them. */
  readonly axes?: readonly number[] | undefined;
  readonly epilogue?: Epilogue<Args> | undefined;
}

export interface Reduction {
  readonly folding: Folding;
  readonly shape: Shape;
  readonly axes: readonly number[];
  readonly read: BoundHook;
  readonly finish: BoundHook;
  readonly out: DeviceBuffer;
}

/** Joins neighbouring axes that are both kept or both reduced. At least one is reduced. */
function mergeAxes(shape: Shape, axes: readonly number[]): { sizes: number[]; reduced: number[] } {
  const sizes: number[] = [];
  const reduced: number[] = [];
  for (const [axis, size] of shape.entries()) {
    if (size === 1) continue;
    const last = sizes.length - 1;
    if (last >= 0 && axes.includes(axis) === reduced.includes(last)) sizes[last]! *= size;
    else if (sizes.push(size) && axes.includes(axis)) reduced.push(last + 1);
  }
  return reduced.length > 0 ? { sizes, reduced } : { sizes: [...sizes, 1], reduced: [sizes.length] };
}

const keepValue = (value: number, place: number, { values }: { readonly values: KernelArray }): number =>
  (values[place] = value);

const earlierPosition = (
  step: number,
  index: number,
  { positions, span }: { readonly positions: ReadonlyKernelArray; readonly span: number },
): number => step * span + positions[index]!;

/** Reduces the innermost axis that is left, in as many passes as it takes, and then the next. */
export function enqueueReduction(queue: Queue, { folding, shape, axes, read, finish, out }: Reduction): void {
  if (out.length === 0) return;
  const isEmpty = sizeOf(shape) === 0;
  const { sizes, reduced } = isEmpty ? { sizes: [out.length, 0], reduced: [1] } : mergeAxes(shape, axes);
  const lengths = [...sizes];
  withScratch(queue, (scratch) => {
    let locate = NO_HOOK;
    let covered = 1;
    let undivided = sizeOf(shape) / out.length;
    for (;;) {
      const axis = reduced.at(-1)!;
      const lines = linesAlong(sizes, axis);
      const chunk = longestChunk(queue.device.info, lines);
      sizes[axis] = partsOf(lines.length, chunk);
      const isDone = sizes[axis] === 1;
      if (isDone) covered *= lengths[reduced.pop()!]!;
      // A mean's early passes divide by powers of two, which rounds nothing and keeps each part in range.
      const divisor =
        reduced.length === 0 ? undivided : 2 ** Math.ceil(Math.log2(Math.min(lines.length, chunk)));
      undivided /= divisor;
      const pass = { folding, lines, chunk, read, locate, divisor };
      if (reduced.length === 0) return reducePass(queue, { ...pass, finish, out });

      const values = scratch.alloc(folding.TYPE, sizeOf(sizes));
      read = loadHook(values);
      if (!folding.GIVES_POSITION) {
        reducePass(queue, { ...pass, out: values });
        continue;
      }
      const positions = scratch.alloc(i32, values.length);
      const keep = bindHook('keep', {
        apply: keepValue,
        args: { values: output(values.type) },
        values: { values },
      });
      reducePass(queue, { ...pass, keep, out: positions });
      // The positions of parts already count along their whole axis.
      locate = bindHook('locate', {
        apply: earlierPosition,
        args: { positions: input(i32), span: i32 },
        values: { positions, span: isDone ? covered : 0 },
      });
    }
  });
}

/**
 * Reduces any axes of an f32, f64, i32 or u32 tensor. `out` has the remaining axes and the type of `x`, or i32 for
 * `argmin` and `argmax`, which give the first best position among the reduced axes. NaN beats every number.
 * `mean` is of floats alone.
 */
export function reduce<InputArgs extends KernelArgs, EpilogueArgs extends KernelArgs>(
  queue: Queue,
  operation: ReduceOperation,
  x: DeviceBuffer | FusedInput<InputArgs>,
  out: DeviceBuffer,
  options: ReduceOptions<EpilogueArgs>,
): void {
  const checks = new CallChecks('reduce', queue, options, ['shape', 'axes', 'epilogue']);
  checks.oneOf('the operation', operation, Object.keys(OPERATIONS));
  const shape = checks.shape('shape', options.shape);
  const axes = checks.axes('axes', options.axes ?? upTo(shape.length), shape);
  const isFused = !isBuffer(x) && Object.hasOwn(Object(x) as object, 'apply');
  const types = operation === 'mean' ? (['f32', 'f64'] as const) : REDUCIBLE_TYPES;
  if (isFused) {
    checks.type('input.type', x.type, types);
    checks.count('the size of a fused input', sizeOf(shape), 2 ** 31 - 1);
  } else checks.buffer('x', x, types, shape);
  const read = isBuffer(x) ? loadHook(x) : checkedHook(checks, 'input', x);
  const finish = checkedHook(checks, 'epilogue', options.epilogue);
  const outType = givesPosition(operation) ? 'i32' : x.type.name;
  checks.buffer(
    'out',
    out,
    options.epilogue ? undefined : [outType],
    shape.filter((_, axis) => !axes.includes(axis)),
  );
  if (!['sum', 'mean', 'product'].includes(operation) && axes.some((axis) => shape[axis] === 0))
    throw checks.error(
      `there is no ${operation} of zero elements, and a reduced axis of ${shapeText(shape)} is empty.`,
    );
  enqueueReduction(queue, { folding: foldingOf(operation, x.type), shape, axes, read, finish, out });
}
