import type { Picture } from '../playground-module.js';
import type { Answers, Ending, Figure, FromWorker, Job, Question, Report, ToWorker } from '../protocol.js';
// oxlint-disable-next-line import/default -- Vite gives the address of the built worker.
import workerUrl from '../worker/main.ts?worker&url';
import { element } from './dom.js';

export interface Audience {
  hear(report: Report): void;
  draw(figure: Figure): void;
  picture(): Promise<Picture>;
}

export type Outcome = Ending | { readonly type: 'stopped' };

async function fetchWorker(): Promise<string> {
  const response = await fetch(workerUrl).catch(() => undefined);
  if (response?.ok) return response.text();
  throw new Error('The playground could not load its compiler. Check the connection, and reload the page.');
}

async function answer(question: Question, audience: Audience): Promise<Answers[keyof Answers]> {
  switch (question.type) {
    case 'draw':
      audience.draw(question.figure);
      return undefined;
    case 'picture':
      return audience.picture();
    case 'frame':
      await new Promise(requestAnimationFrame);
      return undefined;
  }
}

/** Runs one program at a time, each in a new worker inside a frame that has no origin, storage or network. */
export class Sandbox {
  readonly #frame = element('iframe', {
    src: 'sandbox.html',
    hidden: true,
    allow: 'cross-origin-isolated *',
  });
  readonly #ready: Promise<string>;
  #end: ((outcome: Outcome) => void) | undefined;

  constructor() {
    this.#frame.sandbox.add('allow-scripts');
    const loaded = new Promise((resolve) => this.#frame.addEventListener('load', resolve));
    document.body.append(this.#frame);
    this.#ready = Promise.all([fetchWorker(), loaded]).then(([script]) => script);
    // Each run reports it.
    this.#ready.catch(() => {});
  }

  /** Stops the run before it. The audience hears nothing once the outcome is known. */
  run(job: Job, audience: Audience): Promise<Outcome> {
    this.stop();
    const { port1: port, port2: workersPort } = new MessageChannel();
    const send = (message: ToWorker): void => port.postMessage(message);
    return new Promise((resolve) => {
      const end = (outcome: Outcome): void => {
        if (this.#end !== end) return;
        this.#end = undefined;
        port.onmessage = null;
        port.close();
        this.#frame.contentWindow!.postMessage({}, '*');
        resolve(outcome);
      };
      const fail = ({ name, message }: Error): void =>
        end({ type: 'failed', problem: { kind: name, message } });
      const receive = async (message: FromWorker): Promise<void> => {
        if (message.type === 'finished' || message.type === 'failed') end(message);
        else if ('id' in message)
          send({ type: 'answer', id: message.id, value: await answer(message, audience) });
        else audience.hear(message);
      };
      this.#end = end;
      port.onmessage = ({ data }: MessageEvent<FromWorker>) => void receive(data).catch(fail);
      send({ type: 'job', job });
      this.#ready.then((script) => {
        const start = { script, needsGpu: job.engine === 'webgpu' };
        if (this.#end === end) this.#frame.contentWindow!.postMessage(start, '*', [workersPort]);
      }, fail);
    });
  }

  stop(): void {
    this.#end?.({ type: 'stopped' });
  }
}
