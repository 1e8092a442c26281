/** One launch of a reduction. It cuts each line into parts of `chunk` elements, and gives a total for each. */
import {
  f32,
  f64,
  kernel,
  output,
  type BufferArgument,
  type ElementType,
  type NumberType,
} from '@lanewise/core';
import type { DeviceBuffer, DeviceInfo, Queue } from '@lanewise/runtime';
import { NO_HOOK, type BoundHook, type Hook } from '../fusion.js';
import { integerArgs } from '../integer-args.js';
import { memoized } from '../memoized.js';
import type { Lines } from '../shapes.js';
import type { Folding, Total } from './operations.js';

export interface Pass {
  readonly folding: Folding;
  readonly lines: Lines;
  readonly chunk: number;
  /** Gives the element at a flat index. It also gets the index of the first in its part. */
  readonly read: BoundHook;
  /** Gives an element's position from its step along the line and its flat index. The default is the step. */
  readonly locate?: BoundHook;
  /** Gets each winning value and its index in `out`, where `out` gets the position. */
  readonly keep?: BoundHook;
  readonly finish?: BoundHook;
  /** What a mean divides each sum by. */
  readonly divisor?: number;
  /** Of the shape `[outer, parts, inner]`. */
  readonly out: DeviceBuffer;
}

/** The most that one thread adds up in a row, which bounds the rounding error. */
const MAX_RUN = 128;
const SMALL_GROUP = 32;
const LARGE_GROUP = 256;
/** With this many lines side by side, threads that each take one read memory well. */
const MIN_NEIGHBOURS = 8;

/** What a kernel is made for. */
type Form = [
  folding: Folding,
  type: NumberType,
  isDense: boolean,
  read: Hook,
  locate: Hook,
  keep: Hook,
  finish: Hook,
];

interface Definition {
  readonly args: Record<
    'length' | 'inner' | 'chunk' | 'parts' | 'divisor',
    NumberType<'f32' | 'f64' | 'i32'>
  > & { out: BufferArgument<ElementType, 'output'> };
  readonly uses: Folding &
    Record<'read' | 'locate' | 'keep' | 'finish', Hook['call']> & { IS_DENSE: boolean };
}

function definitionOf(...[folding, type, IS_DENSE, read, locate, keep, finish]: Form): Definition {
  return {
    args: {
      ...read.args,
      ...locate.args,
      ...keep.args,
      ...finish.args,
      ...integerArgs('length', 'inner', 'chunk', 'parts'),
      divisor: folding.TYPE.name === 'f64' ? f64 : f32,
      out: output(type),
    },
    uses: {
      ...folding,
      IS_DENSE,
      read: read.call,
      locate: locate.call,
      keep: keep.call,
      finish: finish.call,
    },
  };
}

const threadKernel = memoized((...form: Form) =>
  kernel({ name: 'reduce-by-thread', ...definitionOf(...form) }, (args, context) => {
    const { globalId, i32, TYPE, IS_DENSE, empty, extraOf, fold, resultOf, read, locate, keep, finish } =
      context;
    const { length, chunk, parts, out } = args;
    const inner = IS_DENSE ? 1 : args.inner;
    const [row, column] = [i32(globalId.x / inner), globalId.x % inner];
    const start = globalId.y * chunk;
    const first = (row * length + start) * inner + column;
    const count = Math.min(chunk, length - start);
    const total = empty();
    for (let step = 0; step < count; step++) {
      const index = first + step * inner;
      const value = TYPE(read(args, index, first));
      fold(total, value, extraOf(value, locate(args, start + step, index)));
    }
    const place = (row * parts + globalId.y) * inner + column;
    keep(args, total.value, place);
    out[place] = finish(args, resultOf(total, args.divisor), place);
  }),
);

const groupKernel = memoized((size: number, ...form: Form) =>
  kernel({ name: 'reduce-by-group', workgroup: [size], ...definitionOf(...form) }, (args, context) => {
    const { groupId, groupSize, localId, shared, barrier } = context;
    const { TYPE, EXTRA, GIVES_POSITION, DIVIDES, IS_DENSE, empty, extraOf, fold, resultOf } = context;
    const { read, locate, keep, finish } = context;
    const { length, chunk, parts, out } = args;
    const inner = IS_DENSE ? 1 : args.inner;
    const [values, extras] = [shared(TYPE, groupSize.x), shared(EXTRA, groupSize.x)];
    const thread = localId.x;
    const start = groupId.y * chunk;
    const first = (groupId.z * length + start) * inner + groupId.x;
    const count = Math.min(chunk, length - start);
    const whole = count - (count % groupSize.x);

    const take = (total: Total, step: number): void => {
      const index = first + step * inner;
      const value = TYPE(read(args, index, first));
      fold(total, value, extraOf(value, locate(args, start + step, index)));
    };
    const update = (change: (total: Total) => void): void => {
      const total = { value: values[thread]!, extra: GIVES_POSITION || DIVIDES ? extras[thread]! : 0 };
      change(total);
      values[thread] = total.value;
      extras[thread] = total.extra;
    };

    const own = empty();
    for (let step = 0; step < whole; step += groupSize.x) take(own, step + thread);
    values[thread] = own.value;
    extras[thread] = own.extra;
    if (thread < count - whole) update((total) => take(total, whole + thread));
    for (let half = groupSize.x >> 1; half > 0; half >>= 1) {
      barrier();
      if (thread < half) update((total) => fold(total, values[thread + half]!, extras[thread + half]!));
    }
    if (thread === 0) {
      const place = (groupId.z * parts + groupId.y) * inner + groupId.x;
      keep(args, values[0]!, place);
      out[place] = finish(args, resultOf({ value: values[0]!, extra: extras[0]! }, args.divisor), place);
    }
  }),
);

/** How many threads share a part of up to `length` elements. */
function threadsPerPart(info: DeviceInfo, length: number, inner: number): number {
  if (length < SMALL_GROUP || inner >= MIN_NEIGHBOURS) return 1;
  return info.vectorLanes || length < 4 * LARGE_GROUP ? SMALL_GROUP : LARGE_GROUP;
}

export function longestChunk(info: DeviceInfo, { length, inner }: Lines): number {
  return MAX_RUN * threadsPerPart(info, length, inner);
}

/** An empty line has one part, whose total is the identity. */
export function partsOf(length: number, chunk: number): number {
  return Math.max(1, Math.ceil(length / chunk));
}

export function reducePass(queue: Queue, pass: Pass): void {
  const { folding, lines, chunk, read, locate = NO_HOOK, keep = NO_HOOK, finish = NO_HOOK, out } = pass;
  const { outer, length, inner } = lines;
  const parts = partsOf(length, chunk);
  const form: Form = [folding, out.type, inner === 1, read.hook, locate.hook, keep.hook, finish.hook];
  const args = {
    ...read.values,
    ...locate.values,
    ...keep.values,
    ...finish.values,
    length,
    inner,
    chunk,
    parts,
    divisor: pass.divisor ?? 1,
    out,
  };
  const size = threadsPerPart(queue.device.info, Math.min(length, chunk), inner);
  if (size === 1) queue.launch(threadKernel(...form), args, { threads: [outer * inner, parts] });
  else queue.launch(groupKernel(size, ...form), args, { groups: [inner, parts, outer] });
}
