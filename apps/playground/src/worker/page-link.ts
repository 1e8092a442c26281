import type { Answers, Ending, FromWorker, Job, Question, Report, ToWorker } from '../protocol.js';

/** The worker's end of the channel to the page. */
export class PageLink {
  readonly job: Promise<Job>;
  readonly #port: MessagePort;
  readonly #waiting = new Map<number, (value: unknown) => void>();
  #questions = 0;

  constructor(port: MessagePort) {
    this.#port = port;
    this.job = new Promise((resolve) => {
      port.onmessage = ({ data }: MessageEvent<ToWorker>) => {
        if (data.type === 'job') return resolve(data.job);
        this.#waiting.get(data.id)?.(data.value);
        this.#waiting.delete(data.id);
      };
    });
  }

  tell(message: Report | Ending): void {
    this.#port.postMessage(message);
  }

  ask<Asked extends Question>(question: Asked): Promise<Answers[Asked['type']]> {
    const id = this.#questions++;
    this.#port.postMessage({ ...question, id } satisfies FromWorker);
    return new Promise((resolve) => this.#waiting.set(id, resolve as (value: unknown) => void));
  }
}
