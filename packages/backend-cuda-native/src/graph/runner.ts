import { LanewiseError } from '@lanewise/core';
import type { BatchResult, GraphRunner } from '@lanewise/runtime';
import type { Address, Gpu, Handle, LoadedModule } from '../addon.js';
import type { Card } from '../card.js';
import { REFUSAL_RECORD_BYTES } from '../code/kernel-abi.js';
import { launchMayFail } from '../commands.js';
import { driverFailure } from '../failures.js';
import type { CudaKernel } from '../kernel-loader.js';
import type { CudaQueue } from '../queue.js';
import { REFUSAL_RECORD_WORDS, refusalsIn } from '../refusals.js';
import type { GraphDescription } from './description.js';
import { lowerGraph, needsRecord, RECORD_BYTES, type CudaGraph } from './lower.js';

/** One CUDA graph, which the addon brings up to date before each launch that needs it. */
export class CudaGraphRunner implements GraphRunner<Address, CudaKernel> {
  readonly #gpu: Gpu;
  readonly #stopFlag: Address;
  readonly #queues: readonly CudaQueue[];
  readonly #control: LoadedModule;
  readonly #handle: Handle;
  /** The last is the largest. A run in flight may still use an earlier one. */
  readonly #records: { readonly address: Address; readonly bytes: number }[] = [];
  /** For a graph that can fail only by its counts. It has one run at a time, so the host reads this in place. */
  #refusal: Address | undefined;
  /** For a graph whose kernels may fail. Its runs follow closely, so this is on the card, and is copied after each. */
  #refusalOnCard: Address | undefined;
  #described: CudaGraph | undefined;

  constructor({ gpu, context }: Card, queues: readonly CudaQueue[], control: LoadedModule) {
    this.#gpu = gpu;
    this.#stopFlag = context.stopFlag;
    this.#queues = queues;
    this.#control = control;
    this.#handle = gpu.createGraph();
  }

  async run(graph: CudaGraph, queue: number, timed: boolean): Promise<BatchResult> {
    try {
      const description = graph === this.#described ? undefined : this.#describe(graph);
      const [stream, onCard] = [this.#queues[queue]!, this.#refusalOnCard];
      // A run that crashed may have left one.
      this.#takeRefusal();
      const pending = stream.submitGraph(this.#handle, description, timed);
      this.#described = graph;
      const [outcome, record] = onCard
        ? await Promise.all([pending, stream.fetchRecord(onCard).finally(() => pending)])
        : [await pending, this.#takeRefusal()];
      if (outcome?.error) throw outcome.error;
      const [refusal] = record ? refusalsIn(record, graph.commands) : [];
      if (refusal) throw refusal.error;
      return outcome ? { times: outcome.times } : {};
    } catch (error) {
      throw driverFailure('A CUDA graph failed', error);
    }
  }

  dispose(): void {
    this.#gpu.destroyGraph(this.#handle);
    for (const { address } of this.#records) this.#gpu.free(address);
    if (this.#refusal) this.#gpu.freeMapped(this.#refusal);
  }

  #takeRefusal(): Uint32Array | undefined {
    return this.#refusal ? this.#gpu.takeMapped(this.#refusal, REFUSAL_RECORD_WORDS) : undefined;
  }

  #describe(graph: CudaGraph): GraphDescription {
    const mayFail = graph.commands.some(launchMayFail);
    const recordBytes = RECORD_BYTES * graph.commands.filter(needsRecord).length;
    const bytes = recordBytes + (mayFail ? REFUSAL_RECORD_BYTES : 0);
    if (bytes > (this.#records.at(-1)?.bytes ?? 0)) {
      const address = this.#gpu.allocate(2 * bytes);
      if (address === undefined) {
        throw new LanewiseError(
          'out-of-memory',
          `A command buffer needs ${2 * bytes} bytes of the GPU's memory for its loops and counts. Dispose buffers, and await device.trimMemory().`,
        );
      }
      this.#records.push({ address, bytes: 2 * bytes });
    }
    const records = this.#records.at(-1)?.address ?? 0;
    this.#refusalOnCard = mayFail ? records + recordBytes : undefined;
    const canRefuse = !mayFail && graph.commands.some((command) => command?.kind === 'launch-indirect');
    if (canRefuse) this.#refusal ??= this.#gpu.allocateMapped(REFUSAL_RECORD_BYTES);
    const [choose, test] = this.#control.functions;
    return lowerGraph(graph, {
      choose: choose!.handle,
      test: test!.handle,
      records,
      stopFlag: this.#stopFlag,
      refusal: this.#refusalOnCard ?? (canRefuse ? this.#refusal! : 0),
      clearsRefusal: mayFail,
    });
  }
}
