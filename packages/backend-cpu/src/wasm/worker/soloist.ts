import { bytesAt, createMemory } from '../memory.js';
import { Batch } from './batch.js';
import type { Job, News, Reply } from './messages.js';
import { Workbench } from './workbench.js';

export type Answer = (reply: Reply, transfer?: ArrayBuffer[]) => void;

/** The one worker of a host that cannot share memory. */
export class Soloist {
  readonly #bench = new Workbench(createMemory(false), 0);
  readonly #answer: Answer;

  constructor(answer: Answer) {
    this.#answer = answer;
  }

  /** Yields wherever a thread that has an event loop to serve may pause. */
  *serve(request: News | Job): Generator<void, void> {
    const bench = this.#bench;
    switch (request.kind) {
      case 'write':
        bytesAt(bench.memory, request.address, request.bytes.length).set(request.bytes);
        return this.#answer({ kind: 'answer' });
      case 'read': {
        const bytes = bytesAt(bench.memory, request.address, request.length).slice();
        return this.#answer({ kind: 'answer', bytes }, [bytes.buffer]);
      }
      case 'run': {
        bytesAt(bench.memory, request.address, request.bytes.length).set(request.bytes);
        const batch = new Batch(bench, request.address, request.bytes.length / 8, request.timed);
        yield* this.#run(batch);
        return this.#answer({ kind: 'answer', outcome: batch.outcome });
      }
      default:
        bench.hear(request);
    }
  }

  *#run(batch: Batch): Generator<void, void> {
    for (let launch; (launch = batch.advance());) {
      if (launch.items === 0) yield;
      const kernel = this.#bench.kernels.get(launch.kernel)!;
      for (let begin = 0, count = 0; begin < launch.items; begin += count) {
        count = Math.min(kernel.itemsPerTurn, launch.items - begin);
        if (!kernel.runPaced(launch, begin, count)) return batch.trap();
        yield;
      }
    }
  }
}
