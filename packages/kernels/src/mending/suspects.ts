/** The ways to find the results of a product that must be added up again. */
import {
  f32,
  helper,
  i32,
  input,
  output,
  type Helper,
  type KernelArgs,
  type KernelArray,
  type ReadonlyKernelArray,
} from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { loadHook, NO_HOOK, type BoundHook, type Hook } from '../fusion.js';
import type { Destination } from '../matmul/split-depth.js';
import { memoized } from '../memoized.js';
import { foldingOf } from '../reduce/operations.js';
import { enqueueReduction } from '../reduce/reduce.js';
import type { Scratch } from '../scratch.js';
import type { Shape } from '../shapes.js';

/** Gives one thread's share of the indices to `visit`. Equal ones are one object. */
export interface Picker {
  readonly args: KernelArgs;
  readonly each: Helper<(args: never, visit: (index: number) => void) => void>;
}

export interface Picking {
  readonly picker: Picker;
  readonly values: object;
  readonly threads: readonly number[];
}

/** Readies a picking, with at most one buffer. The product must run with the epilogue that it gives. */
export type Suspects = (
  queue: Queue,
  scratch: Scratch,
  destination: Destination,
) => Picking & { readonly epilogue: BoundHook };

export const EVERY_RESULT: Picker = {
  args: {},
  each: helper({}, ({ globalId }, _args: object, visit: (index: number) => void) => visit(globalId.x)),
};

const markingHook = memoized((epilogue: Hook): Hook => ({
  args: { ...epilogue.args, marks: output(i32) },
  call: helper(
    { uses: { finish: epilogue.call } },
    ({ atomicOr, finish }, args: object, ...params: number[]) => {
      const [value, index] = params as [number, number];
      if (value !== value) atomicOr((args as { marks: KernelArray }).marks, index >> 5, 1 << (index & 31));
      return finish(args, value, index);
    },
  ),
}));

const markPicker = memoized((SPAN: number): Picker => ({
  args: { marks: input(i32) },
  each: helper(
    { uses: { SPAN, MASK: (2 ** SPAN - 1) | 0 } },
    (
      { globalId, i32, SPAN, MASK },
      { marks }: { marks: ReadonlyKernelArray },
      visit: (index: number) => void,
    ) => {
      const first = i32(globalId.x * SPAN);
      for (let left = (marks[first >> 5]! >> (first & 31)) & MASK; left !== 0; left &= left - 1)
        visit(i32(first + 31 - Math.clz32(left & -left)));
    },
  ),
}));

/** The product sets a bit for each result that is NaN. */
export const NANS: Suspects = (queue, scratch, { out, epilogue }) => {
  const marks = scratch.alloc(i32, Math.ceil(out.length / 32));
  const span = queue.device.info.vectorLanes ? 32 : 1;
  return {
    picker: markPicker(span),
    values: { marks },
    threads: [Math.ceil(out.length / span)],
    epilogue: { ...epilogue, hook: markingHook(epilogue.hook), values: { ...epilogue.values, marks } },
  };
};

const PLANE_PICKER: Picker = {
  args: { sums: input(f32), area: i32, sharers: i32 },
  each: helper(
    {},
    (
      { globalId, bitcast, i32 },
      { sums, area, sharers }: { sums: ReadonlyKernelArray; area: number; sharers: number },
      visit: (index: number) => void,
    ) => {
      // By the bits, since WebGPU may take every float to be finite.
      if (((bitcast(i32, sums[globalId.y % sums.length]!) >> 23) & 255) !== 255) return;
      for (let at = globalId.x; at < area; at = i32(at + sharers)) visit(i32(globalId.y * area + at));
    },
  ),
};

/**
 * The planes, of `area` results each, that meet a weight that is not finite. `axis` of the weights counts the planes of
 * one image. This leaves the product's own kernel as it is.
 */
export function planesOfWildWeights(
  weights: DeviceBuffer,
  shape: Shape,
  axis: number,
  area: number,
): Suspects {
  return (queue, scratch, { out, epilogue }) => {
    const sums = scratch.alloc(f32, shape[axis]!);
    const axes = [...shape.keys()].filter((other) => other !== axis);
    const folding = foldingOf('sum', f32);
    enqueueReduction(queue, { folding, shape, axes, read: loadHook(weights), finish: NO_HOOK, out: sums });
    const sharers = queue.device.info.vectorLanes ? 1 : area;
    return {
      picker: PLANE_PICKER,
      values: { sums, area, sharers },
      threads: [sharers, out.length / area],
      epilogue,
    };
  };
}
