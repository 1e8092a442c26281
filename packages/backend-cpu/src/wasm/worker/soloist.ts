import { DUTIES } from '../../machine/orders.js';
import { bytesAt, createMemory } from '../memory.js';
import { Batch } from './batch.js';
import type { Job, News, Reply, Resume } from './messages.js';
import { Workbench } from './workbench.js';

export type Answer = (reply: Reply, transfer?: ArrayBuffer[]) => void;

/** The one worker of a host that cannot share memory. */
export class Soloist {
  readonly #bench = new Workbench(createMemory(false), 0);
  readonly #answer: Answer;
  #isHalted = false;

  constructor(answer: Answer) {
    this.#answer = answer;
  }

  /** Yields wherever a thread that has an event loop to serve may pause. */
  *serve(request: News | Job | Resume): Generator<void, void> {
    const bench = this.#bench;
    switch (request.kind) {
      case 'write':
        bytesAt(bench.memory, request.address, request.bytes.length).set(request.bytes);
        return this.#answer({ kind: 'answer' });
      case 'read': {
        const bytes = bytesAt(bench.memory, request.address, request.length).slice();
        return this.#answer({ kind: 'answer', bytes }, [bytes.buffer]);
      }
      case 'resume':
        this.#isHalted = false;
        return;
      case 'run': {
        if (this.#isHalted) return this.#answer({ kind: 'answer' });
        bytesAt(bench.memory, request.address, request.bytes.length).set(request.bytes);
        const batch = new Batch(bench, request.address, request.bytes.length / 8, request.timed);
        yield* this.#run(batch);
        this.#isHalted = batch.hasFailed;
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
        kernel.order(DUTIES.alone);
        const fault = kernel.runPaced(launch, begin, count);
        if (fault) return batch.fail(fault);
        yield;
      }
    }
  }
}
