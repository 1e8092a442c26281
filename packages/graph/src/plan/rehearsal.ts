/** Goes through a schedule and runs nothing. */
import { createCommandBuffer } from '@lanewise/command-buffer';
import { u32 } from '@lanewise/core';
import type { Device, DeviceBuffer, Queue } from '@lanewise/runtime';
import { viewOf, type Allocation } from '@lanewise/runtime/internal';
import { Holder } from '../holder.js';
import type { Steps } from '../pacing.js';
import type { Schedule } from '../schedule/schedule.js';
import type { Site, TensorBuffer } from '../schedule/steps.js';
import type { Tensor } from '../tensor/tensor.js';
import type { Bound } from './arguments.js';
import { Preparation } from './preparation.js';
import { Run } from './run.js';

/** Counts memory by itself, since a program may allocate between two slices of a rehearsal. */
class Tally {
  peakBytes = 0;
  readonly #live = new Set<Allocation>();
  #bytes = 0;

  add(buffer: DeviceBuffer): Allocation {
    const { allocation } = viewOf(buffer, 'A buffer');
    if (!this.#live.has(allocation)) this.#bytes += allocation.bytes;
    this.#live.add(allocation);
    return allocation;
  }

  /** Takes off those that have been given back. */
  review(allocations: readonly Allocation[]): void {
    for (const allocation of allocations)
      if (allocation.handles === 0 && this.#live.delete(allocation)) this.#bytes -= allocation.bytes;
  }

  notePeak(): void {
    this.peakBytes = Math.max(this.peakBytes, this.#bytes);
  }
}

/** Records each stretch over buffers that stand in for a run's, without the launches that are not ready. */
function* measure(device: Device, schedule: Schedule, preparation: Preparation): Steps<number> {
  const tally = new Tally();
  const counted = <Buffer extends DeviceBuffer>(buffer: Buffer): Buffer => (tally.add(buffer), buffer);
  const watched = (queue: Queue): Queue => ({
    device,
    alloc: (type, length, options) => counted(queue.alloc(type, length, options)),
    copy: (source, target) => queue.copy(source, target),
    fill: (buffer, value) => queue.fill(buffer, value),
    launch: (kernel, args, size) => preparation.admit(kernel, size?.mode) && queue.launch(kernel, args, size),
  });

  using held = new Holder();
  const buffers = new Map<Tensor, TensorBuffer>();
  for (const tensor of [...schedule.leaves, ...schedule.outputs]) {
    buffers.set(tensor, counted(held.add(device.alloc(tensor.type, tensor.size))));
    yield;
  }
  let counter: DeviceBuffer<'u32'> | undefined;
  const bound = { find: (tensor: Tensor) => buffers.get(tensor), late: new Map() };
  using run = new Run(schedule, bound, () => (counter ??= counted(held.add(device.alloc(u32, 1)))));
  let shared: Allocation[] = [];
  for (const stretch of schedule.stretches) {
    const opened = run.open(device, stretch);
    tally.review(shared);
    shared = opened.map((buffer) => tally.add(buffer!));
    if (!stretch.isOnHost)
      yield* run.enqueue(
        watched(held.add(createCommandBuffer(device, { mode: 'nested' })).recorder),
        stretch,
      );
    tally.notePeak();
    yield;
  }
  return tally.peakBytes;
}

/** Compiles every kernel and checks every launch. Gives the memory that a run takes. */
export function* rehearse(device: Device, schedule: Schedule): Steps<number> {
  const preparation = new Preparation(device);
  const peakBytes = yield* measure(device, schedule, preparation);
  if (!preparation.isNeeded) return peakBytes;
  yield* preparation.complete();
  return yield* measure(device, schedule, preparation);
}

/** Only compiles the kernels, and takes no more memory than a run on a stream does. */
export function* prepareKernels(
  device: Device,
  schedule: Schedule,
  bound: Bound,
  counter: Site['counter'],
): Steps {
  const preparation = new Preparation(device);
  const idle: Queue = {
    device,
    alloc: (type, length, options) => device.alloc(type, length, options),
    copy(): void {},
    fill(): void {},
    launch: (kernel, _, size) => preparation.admit(kernel, size?.mode),
  };
  {
    using run = new Run(schedule, bound, counter);
    for (const stretch of schedule.stretches) {
      run.open(device, stretch);
      yield* stretch.isOnHost ? [undefined] : run.enqueue(idle, stretch);
    }
  }
  yield* preparation.complete();
}
