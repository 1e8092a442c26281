import { LanewiseError } from '@lanewise/core';
import type { DeviceContext } from './context.js';

/** Time is counted in ticks, so that a blocked event loop, which hears of no batch's end, uses up only one. */
const TICK_MILLISECONDS = 50;

/** Waits for all work and compilers, unless work outlasts `disposeTimeout` and can be stopped. Compiling does not count. */
export async function drainOrInterrupt(context: DeviceContext): Promise<void> {
  const { backend, scheduler, hostCalls } = context;
  const { disposeTimeout } = context.settings;
  let { pending } = scheduler;
  let waited = 0;
  const watch = (): void => {
    const isOnBackend = scheduler.isRunning || backend.isHeldUp?.();
    const canStop = isOnBackend ? backend.interrupt !== undefined : hostCalls.areRunning;
    waited = canStop && scheduler.pending === pending ? waited + TICK_MILLISECONDS : 0;
    pending = scheduler.pending;
    if (waited < disposeTimeout) return;
    const error = new LanewiseError(
      'disposed',
      `The device was disposed, and stopped work that had not ended after ${disposeTimeout} ms. If it is not endless, await it before dispose(), or raise the option disposeTimeout.`,
    );
    backend.interrupt?.();
    scheduler.abandon(error);
    hostCalls.abandon(error);
  };
  const timer = disposeTimeout < Infinity ? setInterval(watch, TICK_MILLISECONDS) : undefined;
  // A host function may add work meanwhile.
  do await context.drain();
  while (scheduler.pending > 0);
  await context.kernels.settle();
  clearInterval(timer);
}
