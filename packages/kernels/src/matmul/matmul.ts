import type { KernelArgs } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';

import { CallChecks } from '../call-checks.js';
import { stridedCopy } from '../copy/strided-copy.js';
import { checkedHook, type Epilogue } from '../fusion.js';
import { matmulResult } from '../mending/matmul-result.js';
import { oneByOne, withMending } from '../mending/mend.js';
import { NANS } from '../mending/suspects.js';
import { withScratch, type Scratch } from '../scratch.js';
import { sizeOf, stridesOf, type Shape } from '../shapes.js';
import { chosenVariant } from './choice.js';
import { checkedShapes, PRODUCT_TYPES, SHAPE_OPTIONS, type MatmulShapes } from './problem.js';
import { sumOfParts, type Destination } from './split-depth.js';

export interface MatmulOptions<Args extends KernelArgs = KernelArgs> extends MatmulShapes {
  /** A term with a factor of 0 is 0, even if the other is infinite or NaN. Gradients need that. */
  readonly zeroAbsorbs?: boolean | undefined;
  readonly epilogue?: Epilogue<Args> | undefined;
}

/** Adding up this many terms one by one takes about as long as a command does. */
const MAX_SMALL_TERMS = 2048;

/** Gives an operand with one matrix in all, or one for each product. */
function broadcast(
  queue: Queue,
  scratch: Scratch,
  operand: DeviceBuffer,
  shape: Shape,
  outShape: Shape,
): DeviceBuffer {
  const full = [...outShape.slice(0, -2), ...shape.slice(-2)];
  if (operand.length === sizeOf(full) || operand.length === sizeOf(shape.slice(-2))) return operand;
  const [from, to] = [stridesOf(shape), stridesOf(full)];
  const repeated = scratch.alloc(operand.type, sizeOf(full));
  stridedCopy(
    queue,
    operand,
    repeated,
    full.map((size, axis) => ({ size, from: shape[axis] === 1 ? 0 : from[axis]!, to: to[axis]! })),
  );
  return repeated;
}

/** Multiplies batches of f32, f64 or i32 matrices. `out` has the shape `[...batch, m, n]`. */
export function matmul<Args extends KernelArgs>(
  queue: Queue,
  a: DeviceBuffer,
  b: DeviceBuffer,
  out: DeviceBuffer,
  options: MatmulOptions<Args>,
): void {
  const checks = new CallChecks('matmul', queue, options, [...SHAPE_OPTIONS, 'zeroAbsorbs', 'epilogue']);
  const { problem, aShape, bShape, outShape } = checkedShapes(checks, options);
  const zeroAbsorbs = checks.flag('zeroAbsorbs', options.zeroAbsorbs);
  const epilogue = checkedHook(checks, 'epilogue', options.epilogue);
  checks.buffer('a', a, PRODUCT_TYPES, options.aShape);
  checks.buffer('b', b, [a.type.name], options.bShape);
  checks.buffer('out', out, options.epilogue ? undefined : [a.type.name], outShape);
  checks.apart('out', out, [a, b]);
  if (out.length === 0) return;
  if (problem.k === 0) return sumOfParts(queue, a.type, 0, { out, epilogue }, () => {});

  const variant = chosenVariant(queue.device, a.type, problem);
  withScratch(queue, (scratch) => {
    const left = broadcast(queue, scratch, a, aShape, outShape);
    const right = broadcast(queue, scratch, b, bShape, outShape);
    const enqueue = (destination: Destination): void =>
      variant(queue, problem, { a: left, b: right, ...destination });
    if (!zeroAbsorbs || a.type.name === 'i32') return enqueue({ out, epilogue });
    const result = matmulResult(problem, left, right);
    if (out.length * problem.k <= MAX_SMALL_TERMS) oneByOne(queue, result, { out, epilogue });
    else withMending(queue, a.type, result, NANS, { out, epilogue }, enqueue);
  });
}
