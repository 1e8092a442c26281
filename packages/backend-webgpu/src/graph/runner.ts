import type { BatchResult, GraphRunner } from '@lanewise/runtime';
import { blocksOf, type Block } from '../block.js';
import type { DeviceParts } from '../device-parts.js';
import type { GpuQueue } from '../gpu-queue.js';
import type { Program } from '../program.js';
import { GraphPlan, type GpuGraph } from './plan.js';
import { GraphRun, type Send } from './run.js';

interface Doubtful {
  readonly verdict: Promise<void> | undefined;
  readonly failure: Error | undefined;
}

async function confirm(things: Iterable<Doubtful>): Promise<void> {
  for (const thing of things) {
    if (thing.verdict) await thing.verdict;
    if (thing.failure) throw thing.failure;
  }
}

function confirmMemory(blocks: ReadonlySet<Block>): Promise<void> {
  for (const block of blocks) if (block.failure) block.create();
  return confirm(blocks);
}

/** Keeps a command buffer's steps. WebGPU's own command buffers serve once, so each run encodes them again. */
export class GpuGraphRunner implements GraphRunner<Block, Program> {
  readonly #queue: GpuQueue;
  readonly #parts: DeviceParts;
  readonly #counts: Block;
  #table: Block | undefined;
  #planned: { readonly graph: GpuGraph; readonly plan: GraphPlan } | undefined;

  constructor(queue: GpuQueue, parts: DeviceParts) {
    this.#queue = queue;
    this.#parts = parts;
    this.#counts = parts.allocate(16);
  }

  run(graph: GpuGraph, _queue: number, timed: boolean): Promise<BatchResult> {
    return this.#queue.inTurn(async (before) => {
      const send: Send = (plans, isTimed) => this.#queue.run(plans, isTimed, new Map(), before);
      const { items } = await this.#plan(graph);
      const run = new GraphRun(send, this.#table!);
      const mark = (): Promise<BatchResult> | undefined =>
        timed ? send([[{ kind: 'clear', target: this.#counts, to: 0, bytes: 4 }]], true) : undefined;
      const start = await mark();
      await run.follow(items);
      const finish = async (): Promise<BatchResult> => {
        const [, end] = await Promise.all([run.drain(), mark(), before]);
        if (run.failure) throw run.failure;
        return end ? { times: [start!.times![0]!, end.times![1]!] } : {};
      };
      return { result: finish() };
    });
  }

  dispose(): void {
    this.#counts.destroy();
    this.#table?.destroy();
  }

  async #plan(graph: GpuGraph): Promise<GraphPlan> {
    if (this.#planned?.graph === graph) return this.#planned.plan;
    this.#planned = undefined;
    const { maxGroups, allocate, device } = this.#parts;
    const { planner } = this.#queue;
    const counts = { memory: this.#counts, offset: 0, bytes: 12 };
    const plan = await planner.own.provide(() => new GraphPlan(graph, { planner, maxGroups, counts }));
    const { tableWords } = plan;
    if (!this.#table || this.#table.size < tableWords.byteLength) {
      this.#table?.destroy();
      this.#table = allocate(tableWords.byteLength);
    }
    const named = graph.commands.flatMap((command) => (command ? blocksOf(command) : []));
    await confirmMemory(new Set([this.#table, this.#counts, ...named]));
    await planner.own.provide(() => plan.bind(this.#table!));
    await confirm(new Set(plan.steps.flat().flatMap((step) => ('bound' in step ? step.bound.pipeline : []))));
    device.queue.writeBuffer(this.#table.buffer, 0, tableWords);
    this.#planned = { graph, plan };
    return plan;
  }
}
