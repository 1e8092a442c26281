import type { Kernel } from '@lanewise/core';
import type { LaunchValues } from '@lanewise/core/compiler';
import type { Mode } from '../backend.js';
import { BufferHandle } from '../buffer-handle.js';
import type { DeviceContext } from '../context.js';
import { nothingToDo, type StreamOperation } from '../operation.js';
import type { LaunchSize } from '../queue.js';
import { READS } from '../scheduling/task.js';
import { bindBuffers, bindScalars, checkNames, type BoundBuffers } from './arguments.js';
import type { KernelEntry } from './kernel-cache.js';
import { checkedMode, countsView, directThreads, unitOf } from './size.js';
import { Variant } from './variant.js';

/** The compiled kernel that suits a launch's sizes, and all the scalars that it takes. */
function specialize(
  context: DeviceContext,
  entry: KernelEntry,
  bound: BoundBuffers,
  mode: Mode,
  launch: LaunchValues,
): { variant: Variant; scalars: readonly number[] } {
  const { ir, bounds } = entry.widths.choose(launch);
  let { variant } = bound;
  if (variant?.source !== ir || variant.mode !== mode || variant.gate.error) {
    bound.operation = undefined;
    variant = bound.variant = context.kernels.variant(entry, ir, mode, bound.aliases);
  }
  return { variant, scalars: bounds.length === 0 ? launch.scalars : [...launch.scalars, ...bounds] };
}

/** A launch that repeats the last one's arguments gives the same object. */
export function launchOperation(
  context: DeviceContext,
  kernel: Kernel,
  args: unknown,
  size: LaunchSize,
): StreamOperation {
  let entry = context.kernels.entry(kernel);
  checkNames(entry, args);
  let clamped: string[] | undefined;
  for (const output of entry.byteOutputs)
    if (BufferHandle.clamps(args[output])) (clamped ??= []).push(output);
  if (clamped) entry = context.kernels.clampedEntry(kernel, clamped);
  const given = bindScalars(entry, args);
  const bound = bindBuffers(context, entry, args);
  const unit = unitOf(entry, size);
  const mode = checkedMode(size.mode);
  const counts = unit === 'threads' ? size.threads : size.groups;
  const { name } = entry.ir;
  const { bindings: buffers, views } = bound;
  if (!Array.isArray(counts)) {
    const view = countsView(context, entry, unit, counts);
    const { variant, scalars } = specialize(context, entry, bound, mode, {
      threads: undefined,
      buffers,
      scalars: given,
    });
    return {
      name,
      command: { kind: 'launch-indirect', program: undefined, buffers, scalars, counts: view.binding, unit },
      views: [...views, view],
      access: [...bound.access, READS],
      variant,
    };
  }
  const threads = directThreads(entry, unit, counts);
  if (threads[0] === 0 || threads[1] === 0 || threads[2] === 0) return nothingToDo(name);
  const last = bound.operation;
  const isRepeat = last?.command?.threads === threads && bound.operationScalars === given;
  if (isRepeat && last.variant!.mode === mode && !last.variant!.gate.error) return last;
  const { variant, scalars } = specialize(context, entry, bound, mode, { threads, buffers, scalars: given });
  bound.operationScalars = given;
  return (bound.operation = {
    name,
    command: { kind: 'launch', program: undefined, buffers, scalars, threads },
    views,
    access: threads[0] >= bound.coveringThreads ? bound.coveringAccess : bound.access,
    variant,
  });
}
