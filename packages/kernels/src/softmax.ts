import { f32, helper, i32, input, kernel, output, type ReadonlyKernelArray } from '@lanewise/core';
import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { CallChecks } from './call-checks.js';
import { bindHook, loadHook, NO_HOOK } from './fusion.js';
import { memoized } from './memoized.js';
import { foldingOf } from './reduce/operations.js';
import { enqueueReduction } from './reduce/reduce.js';
import { withScratch } from './scratch.js';
import { linesAlong, type Lines, type Shape } from './shapes.js';

export interface SoftmaxOptions {
  readonly shape: Shape;
  /** The default is the last. */
  readonly axis?: number | undefined;
}

/** One thread takes a whole line of up to this many elements. Longer ones go through two reductions. */
const MAX_SHORT_LINE = 32;

const shortLineKernel = memoized((IS_LOG: boolean) =>
  kernel(
    {
      name: 'softmax-short',
      args: { length: i32, inner: i32, x: input(f32), out: output(f32) },
      uses: { IS_LOG },
    },
    ({ length, inner, x, out }, { globalId, i32, IS_LOG }) => {
      const first = i32(globalId.x / inner) * length * inner + (globalId.x % inner);
      let peak = -Infinity;
      for (let step = 0; step < length; step++) peak = Math.max(peak, x[first + step * inner]!);
      let sum = 0;
      for (let step = 0; step < length; step++) sum += Math.exp(x[first + step * inner]! - peak);
      const norm = IS_LOG ? Math.log(sum) : 1 / sum;
      for (let step = 0; step < length; step++) {
        const shifted = x[first + step * inner]! - peak;
        out[first + step * inner] = IS_LOG ? shifted - norm : Math.exp(shifted) * norm;
      }
    },
  ),
);

const PEAKED = { length: i32, inner: i32, x: input(f32), peaks: input(f32) };

interface Peaked {
  readonly length: number;
  readonly inner: number;
  readonly x: ReadonlyKernelArray;
  readonly peaks: ReadonlyKernelArray;
}

const longLineCode = memoized((IS_LOG: boolean, IS_DENSE: boolean) => {
  const lineOf = helper(
    { uses: { IS_DENSE } },
    ({ IS_DENSE, i32 }, index: number, { length, inner }: Peaked) =>
      IS_DENSE ? i32(index / length) : i32(index / (length * inner)) * inner + (index % inner),
  );
  return {
    exponential: helper({ uses: { lineOf } }, ({ lineOf }, index: number, args: Peaked) =>
      Math.exp(args.x[index]! - args.peaks[lineOf(index, args)]!),
    ),
    normOf: helper({ uses: { IS_LOG } }, ({ IS_LOG }, sum: number) => (IS_LOG ? Math.log(sum) : 1 / sum)),
    normalize: kernel(
      {
        name: 'softmax',
        args: { ...PEAKED, norms: input(f32), out: output(f32) },
        workgroup: [256],
        uses: { IS_LOG, lineOf },
      },
      (args, { globalId, IS_LOG, lineOf }) => {
        const { x, peaks, norms, out } = args;
        const line = lineOf(globalId.x, args);
        const shifted = x[globalId.x]! - peaks[line]!;
        out[globalId.x] = IS_LOG ? shifted - norms[line]! : Math.exp(shifted) * norms[line]!;
      },
    ),
  };
});

function overLongLines(
  queue: Queue,
  isLog: boolean,
  x: DeviceBuffer<'f32'>,
  out: DeviceBuffer<'f32'>,
  lines: Lines,
): void {
  const { outer, length, inner } = lines;
  const { exponential, normOf, normalize } = longLineCode(isLog, inner === 1);
  const along = { shape: [outer, length, inner], axes: [1] };
  withScratch(queue, (scratch) => {
    const [peaks, norms] = [scratch.alloc(f32, outer * inner), scratch.alloc(f32, outer * inner)];
    const values = { length, inner, x, peaks };
    enqueueReduction(queue, {
      ...along,
      folding: foldingOf('max', f32),
      read: loadHook(x),
      finish: NO_HOOK,
      out: peaks,
    });
    enqueueReduction(queue, {
      ...along,
      folding: foldingOf('sum', f32),
      read: bindHook('input', { apply: exponential, args: PEAKED, values }),
      finish: bindHook('epilogue', { apply: normOf }),
      out: norms,
    });
    queue.launch(normalize, { ...values, norms, out }, { threads: [x.length] });
  });
}

function enqueue(
  isLog: boolean,
  queue: Queue,
  x: DeviceBuffer<'f32'>,
  out: DeviceBuffer<'f32'>,
  options: SoftmaxOptions,
): void {
  const checks = new CallChecks(isLog ? 'logSoftmax' : 'softmax', queue, options, ['shape', 'axis']);
  const shape = checks.shape('shape', options.shape);
  const lines = linesAlong(shape, checks.axis('axis', options.axis ?? -1, shape));
  checks.buffer('x', x, ['f32'], shape);
  checks.buffer('out', out, ['f32'], shape);
  if (x.length === 0) return;
  const { outer, length, inner } = lines;
  if (length > MAX_SHORT_LINE) overLongLines(queue, isLog, x, out, lines);
  else queue.launch(shortLineKernel(isLog), { length, inner, x, out }, { threads: [outer * inner] });
}

/** `out` may be `x`. */
export function softmax(
  queue: Queue,
  x: DeviceBuffer<'f32'>,
  out: DeviceBuffer<'f32'>,
  options: SoftmaxOptions,
): void {
  enqueue(false, queue, x, out, options);
}

/** `out` may be `x`. */
export function logSoftmax(
  queue: Queue,
  x: DeviceBuffer<'f32'>,
  out: DeviceBuffer<'f32'>,
  options: SoftmaxOptions,
): void {
  enqueue(true, queue, x, out, options);
}
