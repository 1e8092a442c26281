import { host } from '#host';
import type { StartWorker, WorkerThread } from '../host/host.js';
import type { Priming } from './worker/messages.js';

async function primeWith(start: StartWorker, request: Priming): Promise<boolean> {
  let thread: WorkerThread | undefined;
  try {
    thread = start();
    const worker = thread;
    return await new Promise<boolean>((resolve) =>
      worker.listen({
        onReply: ({ kind }) => (kind === 'ready' ? worker.post(request) : resolve(true)),
        onError: () => resolve(false),
      }),
    );
  } catch {
    return false;
  } finally {
    thread?.terminate();
  }
}

/**
 * An engine compiles a function at its first call, on the thread that makes it. This makes that call on a worker of
 * its own, as the device's may be busy for long. Where no worker starts, it does nothing.
 */
export async function prime(request: Priming): Promise<void> {
  for (const start of host.workerStarters) if (await primeWith(start, request)) return;
}
