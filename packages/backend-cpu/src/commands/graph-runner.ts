import type { BatchResult, GraphRunner } from '@lanewise/runtime';
import { BatchEncoder, type Address, type LoadedKernel } from './batch-encoder.js';
import type { CommandQueue } from './command-queue.js';
import { encodeGraph, type CpuGraph } from './graph-encoder.js';

/** Keeps a command buffer encoded. Each run takes a copy of the words, which also hold its loops' state. */
export class CpuGraphRunner implements GraphRunner<Address, LoadedKernel> {
  readonly #queueAt: (index: number) => CommandQueue;
  readonly #inStrands: boolean;
  readonly #encoder = new BatchEncoder();
  #encoded: CpuGraph | undefined;

  constructor(queueAt: (index: number) => CommandQueue, inStrands: boolean) {
    this.#queueAt = queueAt;
    this.#inStrands = inStrands;
  }

  run(graph: CpuGraph, queue: number, timed: boolean): Promise<BatchResult> {
    return this.#queueAt(queue).submitGraph(graph.commands, timed, () => {
      if (this.#encoded !== graph) encodeGraph(this.#encoder, graph, this.#inStrands);
      this.#encoded = graph;
      return this.#encoder;
    });
  }

  dispose(): void {}
}
