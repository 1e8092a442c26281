import type { WorkerListener, WorkerThread } from '../host/host.js';
import { TimeSlicer } from '../time-slicer.js';
import type { Job, News, Request, Resume } from './worker/messages.js';
import { Soloist } from './worker/soloist.js';

/** Stands in for a worker where none may start, and takes turns with the event loop. */
export class OwnThread implements WorkerThread {
  readonly #soloist = new Soloist((reply) => this.#listener?.onReply(reply));
  readonly #slicer = new TimeSlicer();
  #listener: WorkerListener | undefined;
  #last = Promise.resolve();

  listen(listener: WorkerListener): void {
    this.#listener = listener;
  }

  post(request: Request): void {
    this.#last = this.#last
      .then(() => this.#serve(request as News | Job | Resume))
      .catch((error: Error) => this.#listener?.onError(error.message));
  }

  hold(): void {}

  terminate(): void {
    this.#listener = undefined;
  }

  async #serve(request: News | Job | Resume): Promise<void> {
    const steps = this.#soloist.serve(request);
    do if (this.#slicer.isDue) await this.#slicer.pause();
    while (this.#listener && !steps.next().done);
  }
}
