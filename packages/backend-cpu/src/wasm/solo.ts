import type { LanewiseError } from '@lanewise/core';
import type { Executor, Outcome } from '../commands/command-queue.js';
import type { Job, News, Reply } from './worker/messages.js';
import { Workers, type Pending } from './workers.js';

type Answer = Extract<Reply, { kind: 'answer' }>;

/** One worker with a memory of its own. Data and batches reach it as messages. */
export class Solo extends Workers implements Executor {
  readonly queues = 1;
  readonly memoryKind = 'private';
  readonly #asked: Pending<Answer>[] = [];

  tell(news: News): void {
    this.threads[0]!.post(news);
  }

  async write(block: number, offset: number, source: Uint8Array): Promise<void> {
    await this.#ask({ kind: 'write', address: block + offset, bytes: new Uint8Array(source) });
  }

  async read(block: number, offset: number, target: Uint8Array): Promise<void> {
    target.set((await this.#ask({ kind: 'read', address: block + offset, length: target.length })).bytes!);
  }

  async submit(
    _queue: number,
    encoded: Uint32Array,
    words: number,
    timed: boolean,
  ): Promise<Outcome | undefined> {
    const bytes = new Uint8Array(encoded.buffer.slice(0, 8 * words));
    const address = this.reserve(bytes.length);
    try {
      return (await this.#ask({ kind: 'run', address, bytes, timed })).outcome;
    } finally {
      this.heap.free(address);
    }
  }

  resume(): void {
    this.threads[0]!.post({ kind: 'resume' });
  }

  /** The answer cannot be waited for. If the worker's memory does not grow, the device is lost. */
  protected grow(pages: number): boolean {
    this.tell({ kind: 'grow', pages });
    return true;
  }

  protected receive(reply: Reply): void {
    if (reply.kind === 'answer') this.#asked.shift()?.resolve(reply);
  }

  protected rejectAll(error: LanewiseError): void {
    for (const { reject } of this.#asked.splice(0)) reject(error);
  }

  #ask(job: Job): Promise<Answer> {
    return this.job((pending) => {
      this.#asked.push(pending);
      this.threads[0]!.post(job, 'bytes' in job ? [job.bytes.buffer as ArrayBuffer] : []);
    });
  }
}
