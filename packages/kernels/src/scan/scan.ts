import type { DeviceBuffer, Queue } from '@lanewise/runtime';
import { CallChecks } from '../call-checks.js';
import { loadHook } from '../fusion.js';
import { foldingOf, REDUCIBLE_TYPES, type ReducibleType } from '../reduce/operations.js';
import { partsOf, reducePass } from '../reduce/pass.js';
import { withScratch } from '../scratch.js';
import { linesAlong, type Lines, type Shape } from '../shapes.js';
import { GROUP_CHUNK, groupScan, threadScan } from './scan-kernels.js';

export type ScanOperation = 'sum' | 'product' | 'min' | 'max';

export interface ScanOptions {
  /** The default is one line of all the elements. */
  readonly shape?: Shape | undefined;
  /** The default is the last. */
  readonly axis?: number | undefined;
  /** Leaves each element out of its own result, so that a line starts with the operation's identity. */
  readonly exclusive?: boolean | undefined;
}

const THREAD_CHUNK = 256;
/** A shorter line would leave most of a group idle. */
const MIN_GROUP_LINE = 64;

export function enqueueScan(
  queue: Queue,
  operation: ScanOperation,
  x: DeviceBuffer,
  out: DeviceBuffer,
  lines: Lines,
  exclusive: boolean,
): void {
  const { outer, length, inner } = lines;
  const folding = foldingOf(operation, x.type);
  const byGroup = !queue.device.info.vectorLanes && inner === 1 && length >= MIN_GROUP_LINE;
  const chunk = byGroup ? GROUP_CHUNK : THREAD_CHUNK;
  const parts = partsOf(length, chunk);
  withScratch(queue, (scratch) => {
    const carries = parts > 1 ? scratch.alloc(x.type, outer * parts * inner) : undefined;
    if (carries) {
      reducePass(queue, { folding, lines, chunk, read: loadHook(x), out: carries });
      enqueueScan(queue, operation, carries, carries, { outer, length: parts, inner }, true);
    }
    const carry = carries && loadHook(carries);
    const args = { ...carry?.values, length, inner, chunk, parts, exclusive: Number(exclusive), x, out };
    if (byGroup) queue.launch(groupScan(folding, carry?.hook), args, { groups: [parts, outer] });
    else
      queue.launch(threadScan(folding, inner === 1, carry?.hook), args, { threads: [outer * parts * inner] });
  });
}

/** Running totals along one axis of an f32, f64, i32 or u32 tensor. `out` may be `x`. */
export function scan<Element extends ReducibleType>(
  queue: Queue,
  operation: ScanOperation,
  x: DeviceBuffer<Element>,
  out: DeviceBuffer<NoInfer<Element>>,
  options: ScanOptions = {},
): void {
  const checks = new CallChecks('scan', queue, options, ['shape', 'axis', 'exclusive']);
  checks.oneOf('the operation', operation, ['sum', 'product', 'min', 'max']);
  checks.buffer('x', x, REDUCIBLE_TYPES);
  const shape = checks.shape('shape', options.shape ?? [x.length]);
  const lines = linesAlong(shape, checks.axis('axis', options.axis ?? -1, shape));
  const exclusive = checks.flag('exclusive', options.exclusive);
  checks.buffer('x', x, undefined, shape);
  checks.buffer('out', out, [x.type.name], shape);
  if (x.length > 0) enqueueScan(queue, operation, x, out, lines, exclusive);
}
