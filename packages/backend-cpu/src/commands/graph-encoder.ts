/** Lays a graph out as one batch with jumps, in the form that `addon/commands.h` describes. */
import type { CommandGraph, GraphNode, LoopCommand } from '@lanewise/runtime';
import type { Address, BatchEncoder, LoadedKernel, TilesCommand } from './batch-encoder.js';
import { KINDS, NO_LIMIT } from './kinds.js';

export type CpuGraph = CommandGraph<Address, LoadedKernel>;

export interface EncodableGraph extends Omit<CpuGraph, 'commands'> {
  readonly commands: readonly (CpuGraph['commands'][number] | TilesCommand)[];
}

/** Stand for the two ends of a list of nodes. */
const [START, END] = [-1, -2];

function isChain(nodes: readonly GraphNode[]): boolean {
  return nodes.every(({ after }, i) => i === 0 || after.at(-1) === nodes[i - 1]!.id);
}

class GraphEncoder {
  readonly #out: BatchEncoder;
  readonly #graph: EncodableGraph;
  readonly #inStrands: boolean;

  constructor(out: BatchEncoder, graph: EncodableGraph, inStrands: boolean) {
    this.#out = out;
    this.#graph = graph;
    this.#inStrands = inStrands;
  }

  list(nodes: readonly GraphNode[]): void {
    if (this.#inStrands && !isChain(nodes)) this.#strands(nodes);
    else for (const node of nodes) this.#node(node);
  }

  /** A node that waits only for the one before it goes on in that one's strand. Any other starts its own. */
  #strands(nodes: readonly GraphNode[]): void {
    const out = this.#out;
    const awaited = new Set(nodes.flatMap(({ after }) => after));
    const end = { id: END, after: nodes.flatMap(({ id }) => (awaited.has(id) ? [] : id)), bodies: [] };
    const all = [...nodes, end];
    /** For each strand's head, the words that will hold the place of its join. */
    const joins = new Map<number, number[]>();
    const releases = new Map<number, number[][]>();
    all.forEach(({ id, after }, i) => {
      if (i === 0 || (after.length === 1 && after[0] === all[i - 1]!.id)) return;
      const references: number[] = [];
      joins.set(id, references);
      for (const earlier of after.length > 0 ? after : [START]) {
        if (!releases.get(earlier)?.push(references)) releases.set(earlier, [references]);
      }
    });
    const release = (id: number): void => {
      for (const references of releases.get(id) ?? []) references.push(out.instruction(KINDS.release, [0]));
    };
    release(START);
    for (const node of all) {
      const references = joins.get(node.id);
      if (references) {
        for (const word of references) out.pointHere(word);
        out.instruction(KINDS.join, [references.length, 0]);
      }
      if (node !== end) this.#node(node);
      release(node.id);
    }
  }

  #node({ id, bodies }: GraphNode): void {
    const { commands, disabled } = this.#graph;
    const command = commands[id];
    if (!command || (disabled.size > 0 && disabled.has(id))) return;
    if (command.kind === 'group') this.list(bodies[0]!);
    else if (command.kind === 'case') this.#case(command.index.memory + command.index.offset, bodies);
    else if (command.kind === 'loop') this.#loop(command, bodies);
    else if (command.kind === 'tiles') this.#out.tiles(command);
    else this.#out.append(command);
  }

  #case(index: Address, bodies: GraphNode['bodies']): void {
    const out = this.#out;
    const table = 1 + out.instruction(KINDS.choose, [index, ...bodies.map(() => 0)]);
    const exits = bodies.map((body, i) => {
      out.pointHere(table + i);
      this.list(body);
      return out.instruction(KINDS.jump, [0]);
    });
    for (const exit of exits) out.pointHere(exit);
  }

  #loop({ flag, counter, maxPasses }: LoopCommand<Address>, [head, body]: GraphNode['bodies']): void {
    const out = this.#out;
    const top = out.words;
    this.list(head!);
    const addresses = [flag, counter].map((word) => (word ? word.memory + word.offset : 0));
    const test = out.instruction(KINDS.test, [...addresses, Math.min(maxPasses, NO_LIMIT), 0, 0]);
    this.list(body!);
    out.instruction(KINDS.jump, [top]);
    out.pointHere(test + 4);
  }
}

/** With `inStrands`, commands that do not wait for each other may run on different workers. */
export function encodeGraph(out: BatchEncoder, graph: EncodableGraph, inStrands: boolean): void {
  out.clear();
  out.instruction(KINDS.graph, []);
  new GraphEncoder(out, graph, inStrands).list(graph.nodes);
}
