/**
 * A zero times an infinity is NaN, and the fast loops multiply by zeros that should not count, such as padding. So a
 * second kernel adds up the suspect results again, from the terms that do count.
 */
import { kernel, output, type NumberType } from '@lanewise/core';
import { isBufferArgument } from '@lanewise/core/compiler';
import type { Queue } from '@lanewise/runtime';
import { relate, viewOf } from '@lanewise/runtime/internal';
import { isBuffer } from '../call-checks.js';
import type { BoundHook, Hook } from '../fusion.js';
import { throughParts, type Destination } from '../matmul/split-depth.js';
import { memoized } from '../memoized.js';
import { withScratch } from '../scratch.js';
import { EVERY_RESULT, type Picker, type Picking, type Suspects } from './suspects.js';

/** The operands, the result, and the one that tells the suspects. */
const OWN_BUFFERS = 4;

const slowKernel = memoized((picker: Picker, outType: NumberType, result: Hook, epilogue: Hook) =>
  kernel(
    {
      name: picker === EVERY_RESULT ? 'small-product' : 'mend-product',
      args: { ...picker.args, ...result.args, ...epilogue.args, out: output(outType) },
      uses: { each: picker.each, result: result.call, finish: epilogue.call },
    },
    (args, { each, result, finish }) =>
      each(args as never, (index) => {
        args.out[index] = finish(args, result(args, index), index);
      }),
  ),
);

function compute(
  queue: Queue,
  result: BoundHook,
  { picker, values, threads }: Picking,
  { out, epilogue }: Destination,
): void {
  const args = { ...values, ...result.values, ...epilogue.values, out };
  queue.launch(slowKernel(picker, out.type, result.hook, epilogue.hook), args, { threads });
}

/** Computes all of the results in the slow way, which for a small product beats a fast way and its mending. */
export function oneByOne(queue: Queue, result: BoundHook, destination: Destination): void {
  compute(
    queue,
    result,
    { picker: EVERY_RESULT, values: {}, threads: [destination.out.length] },
    destination,
  );
}

/** Whether an epilogue fits beside the mending, and can run twice for one result: it writes nothing, and reads no `out`. */
function canRunAgain({ device }: Queue, { out, epilogue: { hook, values } }: Destination): boolean {
  const buffers = Object.entries(hook.args).filter(([, type]) => isBufferArgument(type));
  const written = viewOf(out, 'The output');
  return (
    OWN_BUFFERS + buffers.length <= device.info.limits.maxBuffers &&
    buffers.every(([name, type]) => {
      const buffer = (values as Readonly<Record<string, unknown>>)[name];
      const isInput = isBufferArgument(type) && type.access === 'input';
      return (
        isInput && isBuffer(buffer) && relate(viewOf(buffer, `The value of ${name}`), written) === 'disjoint'
      );
    })
  );
}

/** `result` gives the one at a flat index. `enqueue` computes the product into the destination that it gets. */
export function withMending(
  queue: Queue,
  type: NumberType,
  result: BoundHook,
  suspects: Suspects,
  destination: Destination,
  enqueue: (destination: Destination) => void,
): void {
  if (!canRunAgain(queue, destination))
    return throughParts(queue, type, 1, destination, (part) =>
      withMending(queue, type, result, suspects, part, enqueue),
    );
  withScratch(queue, (scratch) => {
    const picking = suspects(queue, scratch, destination);
    enqueue({ out: destination.out, epilogue: picking.epilogue });
    compute(queue, result, picking, destination);
  });
}
