import { LanewiseError } from '@lanewise/core';
import type { DeviceContext } from './context.js';

/** Time is counted in ticks, so that a blocked event loop, which hears of no batch's end, uses up only one. */
const TICK_MILLISECONDS = 50;

/** Waits for all work, unless it seems endless and the backend can stop it. A compiler's time does not count. */
export async function drainOrInterrupt(context: DeviceContext): Promise<void> {
  const { backend, scheduler } = context;
  const { disposeTimeout } = context.settings;
  let { pending } = scheduler;
  let waited = 0;
  const watch = (): void => {
    waited = scheduler.isRunning && scheduler.pending === pending ? waited + TICK_MILLISECONDS : 0;
    pending = scheduler.pending;
    if (waited < disposeTimeout) return;
    backend.interrupt!();
    scheduler.abandon(
      new LanewiseError(
        'disposed',
        `The device was disposed, and stopped work that had not ended after ${disposeTimeout} ms. If it is not endless, await it before dispose(), or raise the option disposeTimeout.`,
      ),
    );
  };
  const timer = backend.interrupt && setInterval(watch, TICK_MILLISECONDS);
  await context.drain();
  clearInterval(timer);
}
