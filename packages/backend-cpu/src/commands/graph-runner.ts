import type { BatchResult, GraphRunner } from '@lanewise/runtime';
import { inSlices } from '@lanewise/runtime/kit';
import type { Planner } from '../tiles/planner.js';
import { mayGainFromTiles, tileGraph } from '../tiles/tile-graph.js';
import { BatchEncoder, type Address, type LoadedKernel } from './batch-encoder.js';
import type { CommandQueue } from './command-queue.js';
import { encodeGraph, type CpuGraph, type EncodableGraph } from './graph-encoder.js';

/** A graph, and the form in which it runs once `planning` is over. */
interface Plan {
  readonly graph: CpuGraph;
  form: EncodableGraph;
  planning?: Promise<void> | undefined;
}

/** Keeps a command buffer encoded. Each run takes a copy of the words, which also hold its loops' state. */
export class CpuGraphRunner implements GraphRunner<Address, LoadedKernel> {
  readonly #queueAt: (index: number) => CommandQueue;
  readonly #planner: Planner;
  readonly #inStrands: boolean;
  readonly #encoder = new BatchEncoder();
  #plan: Plan | undefined;
  #encoded: EncodableGraph | undefined;

  constructor(queueAt: (index: number) => CommandQueue, planner: Planner, inStrands: boolean) {
    this.#queueAt = queueAt;
    this.#planner = planner;
    this.#inStrands = inStrands;
  }

  run(graph: CpuGraph, queue: number, timed: boolean): Promise<BatchResult> {
    const plan = this.#plan?.graph === graph ? this.#plan : (this.#plan = this.#startPlan(graph));
    const encode = (): BatchEncoder => {
      if (this.#encoded !== plan.form) encodeGraph(this.#encoder, plan.form, this.#inStrands);
      this.#encoded = plan.form;
      return this.#encoder;
    };
    return this.#queueAt(queue).submitGraph(graph.commands, timed, encode, plan.planning);
  }

  dispose(): void {}

  #startPlan(graph: CpuGraph): Plan {
    const plan: Plan = { graph, form: graph };
    if (!mayGainFromTiles(graph, this.#planner)) return plan;
    plan.planning = inSlices(tileGraph(graph, this.#planner)).then((form) => {
      plan.form = form;
      plan.planning = undefined;
    });
    return plan;
  }
}
