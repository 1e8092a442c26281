import type { Kernel } from '@lanewise/core';
import type { Mode } from '../backend.js';
import type { DeviceContext } from '../context.js';
import { nothingToDo, type StreamOperation } from '../operation.js';
import type { LaunchSize } from '../queue.js';
import { READS } from '../scheduling/task.js';
import { bindBuffers, bindScalars, checkNames, type BoundBuffers } from './arguments.js';
import type { KernelEntry } from './kernel-cache.js';
import { checkedMode, countsView, directThreads, unitOf } from './size.js';
import type { Variant } from './variant.js';

function variantFor(context: DeviceContext, entry: KernelEntry, bound: BoundBuffers, mode: Mode): Variant {
  const { variant } = bound;
  if (variant?.mode === mode && !variant.gate.error) return variant;
  bound.operation = undefined;
  return (bound.variant = context.kernels.variant(entry, mode, bound.aliases));
}

/** A launch that repeats the last one's arguments gives the same object. */
export function launchOperation(
  context: DeviceContext,
  kernel: Kernel,
  args: unknown,
  size: LaunchSize,
): StreamOperation {
  const entry = context.kernels.entry(kernel);
  checkNames(entry, args);
  const scalars = bindScalars(entry, args);
  const bound = bindBuffers(context, entry, args);
  const unit = unitOf(entry, size);
  const mode = checkedMode(size.mode);
  const counts = unit === 'threads' ? size.threads : size.groups;
  const { name } = entry.ir;
  const { bindings: buffers, views } = bound;
  if (!Array.isArray(counts)) {
    const view = countsView(context, entry, unit, counts);
    return {
      name,
      command: { kind: 'launch-indirect', program: undefined, buffers, scalars, counts: view.binding, unit },
      views: [...views, view],
      access: [...bound.access, READS],
      variant: variantFor(context, entry, bound, mode),
    };
  }
  const threads = directThreads(entry, unit, counts);
  if (threads[0] === 0 || threads[1] === 0 || threads[2] === 0) return nothingToDo(name);
  const variant = variantFor(context, entry, bound, mode);
  const last = bound.operation;
  if (last?.command?.scalars === scalars && last.command.threads === threads) return last;
  return (bound.operation = {
    name,
    command: { kind: 'launch', program: undefined, buffers, scalars, threads },
    views,
    access: threads[0] >= bound.coveringThreads ? bound.coveringAccess : bound.access,
    variant,
  });
}
