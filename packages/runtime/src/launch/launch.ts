import type { Kernel } from '@lanewise/core';
import type { Command, Mode } from '../backend.js';
import type { DeviceContext } from '../context.js';
import type { LaunchSize } from '../queue.js';
import { READS, Task } from '../scheduling/task.js';
import type { Timeline } from '../scheduling/timeline.js';
import { bindBuffers, bindScalars, checkNames, type BoundBuffers } from './arguments.js';
import type { KernelEntry } from './kernel-cache.js';
import { checkedMode, countsView, directThreads, unitOf } from './size.js';
import type { Variant } from './variant.js';

function variantFor(context: DeviceContext, entry: KernelEntry, bound: BoundBuffers, mode: Mode): Variant {
  const { variant } = bound;
  if (variant?.mode === mode && !variant.gate.error) return variant;
  bound.command = undefined;
  return (bound.variant = context.kernels.variant(entry, mode, bound.aliases));
}

/** A launch that repeats the last one's arguments makes one small object and nothing else. */
export function enqueueLaunch(
  context: DeviceContext,
  timeline: Timeline,
  kernel: Kernel,
  args: unknown,
  size: LaunchSize,
): void {
  const entry = context.kernels.entry(kernel);
  checkNames(entry, args);
  const scalars = bindScalars(entry, args);
  const bound = bindBuffers(context, entry, args);
  const unit = unitOf(entry, size);
  const mode = checkedMode(size.mode);
  const counts = unit === 'threads' ? size.threads : size.groups;
  const { bindings: buffers } = bound;
  let { views, access } = bound;
  let command: Command;
  let variant: Variant;
  if (Array.isArray(counts)) {
    const threads = directThreads(entry, unit, counts);
    if (threads[0] === 0 || threads[1] === 0 || threads[2] === 0) return;
    if (threads[0] >= bound.coveringThreads) access = bound.coveringAccess;
    variant = variantFor(context, entry, bound, mode);
    const last = bound.command;
    const repeats = last?.scalars === scalars && last.threads === threads;
    command = repeats
      ? last
      : (bound.command = { kind: 'launch', program: undefined, buffers, scalars, threads });
  } else {
    const view = countsView(context, entry, unit, counts);
    variant = variantFor(context, entry, bound, mode);
    views = [...views, view];
    access = [...access, READS];
    command = { kind: 'launch-indirect', program: undefined, buffers, scalars, counts: view.binding, unit };
  }
  const task = new Task(timeline, command, views, access);
  task.variant = variant;
  if (variant.program === undefined) task.gate = variant.gate;
  variant.pin();
  context.enqueue(task);
}
