import type { Backend, BatchResult, Command, Region } from '../backend.js';
import type { CommandGraph, GraphNode, GraphRunner, LoopCommand } from './graph.js';

/** A backend may end its batches at once, and the event loop must still get its turns. */
const TURN_MILLISECONDS = 20;

/** One run. It gathers commands until a branch needs a value, and then sends them with a read of it. */
class Replay {
  times: [start: number, end: number] | undefined = undefined;
  readonly #backend: Backend;
  readonly #graph: CommandGraph;
  readonly #batch: { readonly queue: number; readonly timed: boolean };
  readonly #maxBatch: number;
  #gathered: Command[] = [];
  #turnEnds = performance.now() + TURN_MILLISECONDS;

  constructor(backend: Backend, maxBatch: number, graph: CommandGraph, queue: number, timed: boolean) {
    this.#backend = backend;
    this.#maxBatch = maxBatch;
    this.#graph = graph;
    this.#batch = { queue, timed };
  }

  async follow(nodes: readonly GraphNode[]): Promise<void> {
    const { commands, disabled } = this.#graph;
    for (const { id, bodies } of nodes) {
      const command = commands[id];
      if (!command || disabled.has(id)) continue;
      if (command.kind === 'group') await this.follow(bodies[0]!);
      else if (command.kind === 'case')
        await this.follow(bodies[await this.#read(command.index)] ?? bodies.at(-1)!);
      else if (command.kind === 'loop') await this.#loop(command, bodies);
      else if (this.#gathered.push(command) >= this.#maxBatch) await this.send();
    }
  }

  async send(): Promise<void> {
    const commands = this.#gathered;
    if (commands.length === 0) return;
    this.#gathered = [];
    const { failure, refusals, times } = (await this.#backend.submit({ ...this.#batch, commands })) ?? {};
    if (failure) this.#backend.resume?.(this.#batch.queue);
    const first = refusals?.[0] ?? failure;
    if (first) throw first.error;
    if (times) this.times = [this.times?.[0] ?? times[0]!, times[2 * commands.length - 1]!];
    if (performance.now() < this.#turnEnds) return;
    await new Promise((resume) => setTimeout(resume));
    this.#turnEnds = performance.now() + TURN_MILLISECONDS;
  }

  async #loop({ flag, counter, maxPasses }: LoopCommand, [head, body]: GraphNode['bodies']): Promise<void> {
    for (let passes = 0; ; passes++) {
      await this.follow(head!);
      if (counter) {
        const pattern = new Uint8Array(Uint32Array.of(passes).buffer);
        if (this.#gathered.push({ kind: 'fill', target: counter, pattern }) >= this.#maxBatch)
          await this.send();
      }
      if (passes === maxPasses || (flag && (await this.#read(flag)) === 0)) return;
      await this.follow(body!);
    }
  }

  async #read(source: Region): Promise<number> {
    const word = new Uint32Array(1);
    this.#gathered.push({ kind: 'read', source, target: new Uint8Array(word.buffer) });
    await this.send();
    return word[0]!;
  }
}

/** Runs graphs on a backend that knows only batches. It needs its queue to itself. */
export function sharedReplay(backend: Backend, maxBatch: number): GraphRunner {
  return {
    async run(graph, queue, timed): Promise<BatchResult> {
      const replay = new Replay(backend, maxBatch, graph, queue, timed);
      await replay.follow(graph.nodes);
      await replay.send();
      return replay.times ? { times: replay.times } : {};
    },
    dispose(): void {},
  };
}
