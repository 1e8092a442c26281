import { someStatement, type KernelIR, type Log } from '@lanewise/core/compiler';
import type { Batch, BatchResult, GraphRunner } from '@lanewise/runtime';
import { inSlices } from '@lanewise/runtime/kit';
import type { Address, CpuCommand, LoadedKernel } from '../commands/batch-encoder.js';
import { programsIn, type CommandQueue, type Commands } from '../commands/command-queue.js';
import { withLogBuffer } from './rewrite.js';
import { Transcript, type Calls, type Memory, type Reading } from './transcript.js';

type CpuBatch = Batch<Address, LoadedKernel>;
type Runner = GraphRunner<Address, LoadedKernel>;

/** Makes `console.log` print on an engine that runs compiled code. Lines appear when their batch or graph is over. */
export class KernelConsole {
  readonly #calls = new Map<LoadedKernel, readonly Log[]>();
  readonly #memory: Memory;
  readonly #queueAt: (index: number) => CommandQueue;

  constructor(memory: Memory, queueAt: (index: number) => CommandQueue) {
    this.#memory = memory;
    this.#queueAt = queueAt;
  }

  async load(source: KernelIR, load: (ir: KernelIR) => Promise<LoadedKernel>): Promise<LoadedKernel> {
    if (!someStatement(source.body.statements, ({ kind }) => kind === 'log')) return load(source);
    const { ir, calls } = await inSlices(withLogBuffer(source));
    const program = await load(ir);
    this.#calls.set(program, calls);
    return program;
  }

  forget(program: LoadedKernel): void {
    this.#calls.delete(program);
  }

  submit(batch: CpuBatch): Promise<BatchResult> {
    const calls = this.#callsIn(batch.commands);
    return calls ? this.#submitLogged(batch, calls) : this.#submit(batch);
  }

  around(runner: Runner): Runner {
    return {
      run: (graph, queue, timed) => {
        const calls = this.#callsIn(graph.commands);
        return calls ? this.#runLogged(runner, calls, graph, queue, timed) : runner.run(graph, queue, timed);
      },
      dispose: () => runner.dispose(),
    };
  }

  #submit(batch: CpuBatch): Promise<BatchResult> {
    return this.#queueAt(batch.queue).submit(batch);
  }

  #callsIn(commands: Commands): Calls | undefined {
    if (this.#calls.size === 0) return undefined;
    const programs = new Set(programsIn(commands));
    const calls = [...this.#calls].filter(([program]) => programs.has(program));
    return calls.length > 0 ? new Map(calls) : undefined;
  }

  async #submitLogged(batch: CpuBatch, calls: Calls): Promise<BatchResult> {
    const transcript = new Transcript(calls, this.#memory);
    try {
      const commands: CpuCommand[] = [];
      const readings = new Map<number, Reading>();
      const places = batch.commands.map((command) => {
        const connected = transcript.connect(command);
        if (connected === command) return commands.push(command) - 1;
        const read = transcript.read('launch');
        const place = commands.push(transcript.clear, connected, read.command) - 2;
        readings.set(place, read);
        return place;
      });
      const { failure, times } = await this.#submit({ ...batch, commands });
      // The lines before a failure may show its cause.
      const missed = failure && readings.get(failure.index);
      if (missed) await this.#queueAt(batch.queue).read(missed.command);
      for (const { print } of readings.values()) print();
      return {
        ...(failure && { failure: { ...failure, index: places.indexOf(failure.index) } }),
        ...(times && { times: places.flatMap((place) => [times[2 * place]!, times[2 * place + 1]!]) }),
      };
    } finally {
      transcript.dispose();
    }
  }

  async #runLogged(
    runner: Runner,
    calls: Calls,
    ...[graph, queue, timed]: Parameters<Runner['run']>
  ): Promise<BatchResult> {
    const transcript = new Transcript(calls, this.#memory);
    const submit = (...commands: CpuCommand[]): Promise<BatchResult> =>
      this.#submit({ queue, timed: false, commands });
    const commands = graph.commands.map((command) => command && transcript.connect(command));
    const read = transcript.read('run');
    // The first read makes the queue hold the rest back, so that the workers never have more than they can take.
    const parts = [
      submit(transcript.clear, read.command),
      runner.run({ ...graph, commands }, queue, timed),
      submit(read.command),
    ];
    try {
      await Promise.allSettled(parts);
      const [, result] = await Promise.all(parts);
      if (result!.failure) await this.#queueAt(queue).read(read.command);
      read.print();
      return result!;
    } finally {
      transcript.dispose();
    }
  }
}
