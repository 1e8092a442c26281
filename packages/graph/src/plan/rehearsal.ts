import { record } from '@lanewise/command-buffer';
import { u32, type Kernel } from '@lanewise/core';
import type { Device, DeviceBuffer, Mode, Queue } from '@lanewise/runtime';
import { Run, type Stretch } from './run.js';
import type { Schedule } from './schedule.js';

/**
 * Records a schedule over buffers that stand in for a run's, and runs nothing. Gives the memory that it took, once
 * every kernel that it launches is compiled.
 */
export async function rehearse(
  device: Device,
  schedule: Schedule,
  stretches: readonly Stretch[],
): Promise<number> {
  const launched = { checked: new Set<Kernel>(), unchecked: new Set<Kernel>() };
  const watched = (queue: Queue): Queue => ({
    device,
    alloc: (type, length, options) => queue.alloc(type, length, options),
    copy: (source, target) => queue.copy(source, target),
    fill: (buffer, value) => queue.fill(buffer, value),
    launch(kernel, args, size): void {
      queue.launch(kernel, args, size);
      launched[size.mode ?? 'checked'].add(kernel);
    },
  });

  const before = device.memoryUsage().bytesInUse;
  const held: Pick<DeviceBuffer, 'dispose'>[] = [];
  const hold = <Held extends (typeof held)[number]>(thing: Held): Held => (held.push(thing), thing);
  let peakBytes = 0;
  try {
    const tensors = [...schedule.leaves, ...schedule.outputs];
    const buffers = new Map(tensors.map((tensor) => [tensor, hold(device.alloc(tensor.type, tensor.size))]));
    let counter: DeviceBuffer<'u32'> | undefined;
    using run = new Run(
      schedule,
      { buffers, late: new Map(), owned: [] },
      () => (counter ??= hold(device.alloc(u32, 1))),
    );
    for (const stretch of stretches) {
      run.open(device, stretch);
      if (!schedule.steps[stretch.start]?.host)
        hold(record(device, (c) => run.enqueue(watched(c), stretch), { mode: 'nested' }));
      peakBytes = Math.max(peakBytes, device.memoryUsage().bytesInUse - before);
    }
  } finally {
    for (const thing of held) thing.dispose();
  }
  await Promise.all(
    Object.entries(launched).flatMap(([mode, kernels]) =>
      Array.from(kernels, (kernel) => device.prepare(kernel, { mode: mode as Mode })),
    ),
  );
  return peakBytes;
}
