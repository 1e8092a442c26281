import { LanewiseError } from '@lanewise/core';
import type { Executor } from '../commands/command-queue.js';
import type { WorkerThread } from '../host/host.js';
import { Heap } from './heap.js';
import type { News, Reply } from './worker/messages.js';

export interface Pending<Value> {
  readonly resolve: (value: Value) => void;
  readonly reject: (error: Error) => void;
}

/** The engine's workers and their memory, as the program's own thread sees them. */
export abstract class Workers {
  abstract readonly queues: number;
  abstract readonly memoryKind: 'shared' | 'private';
  readonly heap: Heap = new Heap((pages) => this.grow(pages));
  protected readonly threads: readonly WorkerThread[];
  #jobs = 0;
  #loss: LanewiseError | undefined;

  constructor(threads: readonly WorkerThread[]) {
    this.threads = threads;
    for (const thread of threads) {
      thread.listen({ onReply: (reply) => this.receive(reply), onError: (reason) => this.#lose(reason) });
      thread.hold(false);
    }
  }

  get size(): number {
    return this.threads.length;
  }

  abstract write(...args: Parameters<Executor['write']>): void | Promise<void>;
  abstract tell(news: News): void;
  protected abstract grow(pages: number): boolean;
  protected abstract receive(reply: Reply): void;
  protected abstract rejectAll(error: LanewiseError): void;

  /** Memory for the engine's own use. */
  reserve(bytes: number): number {
    const address = this.heap.allocate(bytes, 'engine');
    if (address !== undefined) return address;
    throw new LanewiseError(
      'out-of-memory',
      `The engine 'wasm' needs ${bytes} bytes to work with, and its memory is full. Dispose of some buffers, and call trimMemory.`,
    );
  }

  stop(cause = new LanewiseError('disposed', "The engine 'wasm' has been stopped.")): void {
    if (this.#loss) return;
    this.#loss = cause;
    for (const thread of this.threads) thread.terminate();
    this.rejectAll(cause);
  }

  /** The process lives on until the job that `start` hands over is settled. */
  protected async job<Value>(start: (pending: Pending<Value>) => void): Promise<Value> {
    if (this.#loss) throw this.#loss;
    if (this.#jobs++ === 0) this.threads[0]!.hold(true);
    try {
      return await new Promise<Value>((resolve, reject) => start({ resolve, reject }));
    } finally {
      if (--this.#jobs === 0) this.threads[0]!.hold(false);
    }
  }

  #lose(reason: string): void {
    this.stop(
      new LanewiseError('device-lost', `A worker of the engine 'wasm' failed: ${reason}. Open a new device.`),
    );
  }
}
