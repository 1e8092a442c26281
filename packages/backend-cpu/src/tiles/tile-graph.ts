/** Rewrites a graph so that its straight runs of commands go tile by tile. */
import { isDue, mapSteps, type Steps } from '@lanewise/core/stepwise';
import type { GraphNode, LoopCommand, Region } from '@lanewise/runtime';
import type { Address, TiledCommand } from '../commands/batch-encoder.js';
import type { CpuGraph, EncodableGraph } from '../commands/graph-encoder.js';
import { isStreaming, MAX_DEPTH, regionsOf, type Planner } from './planner.js';

type AnyCommand = EncodableGraph['commands'][number];

/** A loop's body is repeated up to about this many commands, so that wavefronts span its passes. */
const UNROLLED_COMMANDS = 2 * MAX_DEPTH;

function isPlain(command: AnyCommand): command is TiledCommand {
  return command?.kind === 'launch' || command?.kind === 'copy' || command?.kind === 'fill';
}

/** A quick test, which most graphs fail. */
export function mayGainFromTiles({ commands }: CpuGraph, planner: Planner): boolean {
  return commands.some((command) => isPlain(command) && planner.isLarge(command));
}

function overlap(a: Region<Address>, b: Region<Address>): boolean {
  return a.memory === b.memory && a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
}

class GraphTiler {
  readonly commands: AnyCommand[];
  readonly #planner: Planner;

  constructor({ commands, disabled }: CpuGraph, planner: Planner) {
    this.commands = commands.map((command, id) => (disabled.has(id) ? undefined : command));
    this.#planner = planner;
  }

  *list(nodes: readonly GraphNode[]): Steps<GraphNode[]> {
    const straight = yield* mapSteps(nodes, (node) => this.#straight([node]));
    const tiled: GraphNode[] = [];
    for (let start = 0; start < nodes.length; start = tiled.length) {
      let end = start;
      while (straight[end]) end++;
      if (end === start) tiled.push(yield* this.#branch(nodes[start]!));
      else
        for (const node of yield* this.#run(
          nodes.slice(start, end),
          straight.slice(start, end).flatMap((run) => run!),
        ))
          tiled.push(node);
      if (isDue()) yield;
    }
    return tiled;
  }

  /** What the nodes do, if that is one streaming command after another. */
  #straight(nodes: readonly GraphNode[], run: TiledCommand[] = []): TiledCommand[] | undefined {
    const isStraight = nodes.every(({ id, bodies }) => {
      const command = this.commands[id];
      if (command?.kind === 'group') return this.#straight(bodies[0]!, run);
      return !command || (isPlain(command) && isStreaming(command) && run.push(command));
    });
    return isStraight ? run : undefined;
  }

  /** The first node takes on all the work, and waits for all that any of them did. The others pass its order on. */
  *#run(nodes: readonly GraphNode[], run: readonly TiledCommand[]): Steps<readonly GraphNode[]> {
    const planned = yield* this.#planner.plan(run);
    if (planned.every(isPlain)) return nodes;
    const ids = new Set(nodes.map(({ id }) => id));
    const after = [...new Set(nodes.flatMap((node) => node.after))].filter((id) => !ids.has(id));
    for (const id of ids) this.commands[id] = undefined;
    return nodes.map(({ id }, index) =>
      index === 0 ? this.#group({ id, after }, planned) : { id, after: [nodes[index - 1]!.id], bodies: [] },
    );
  }

  *#branch(node: GraphNode): Steps<GraphNode> {
    const command = this.commands[node.id];
    const unrolled = command?.kind === 'loop' ? yield* this.#unroll(node, command) : undefined;
    return unrolled ?? { ...node, bodies: yield* mapSteps(node.bodies, (body) => this.list(body)) };
  }

  /** For a loop whose passes are known, and all alike. */
  *#unroll(
    node: GraphNode,
    { flag, counter, maxPasses }: LoopCommand<Address>,
  ): Steps<GraphNode | undefined> {
    const [head, body] = node.bodies.map((nodes) => this.#straight(nodes));
    if (flag || head?.length !== 0 || !body?.some((command) => this.#planner.isLarge(command)))
      return undefined;
    if (counter && body.flatMap(regionsOf).some((region) => overlap(region, counter))) return undefined;
    const times = Math.min(Math.floor(UNROLLED_COMMANDS / body.length), maxPasses);
    if (times < 2) return undefined;
    const repeated = (count: number): TiledCommand[] => Array.from({ length: count }, () => body).flat();
    const planned = yield* this.#planner.plan(repeated(times));
    if (planned.every(isPlain)) return undefined;
    const rest = yield* this.#planner.plan(repeated(maxPasses % times));
    if (counter)
      rest.push({ kind: 'fill', target: counter, pattern: new Uint8Array(Uint32Array.of(maxPasses).buffer) });
    const loop: AnyCommand = {
      kind: 'loop',
      flag,
      counter: undefined,
      maxPasses: Math.floor(maxPasses / times),
    };
    return this.#group(node, [loop, ...rest], [[], this.#chain(planned)]);
  }

  #group(
    { id, after }: Omit<GraphNode, 'bodies'>,
    ...contents: [AnyCommand[], GraphNode['bodies']?]
  ): GraphNode {
    this.commands[id] = { kind: 'group' };
    return { id, after, bodies: [this.#chain(...contents)] };
  }

  /** New nodes, each of which waits for the one before. `bodies` are the first one's. */
  #chain(commands: readonly AnyCommand[], bodies: GraphNode['bodies'] = []): GraphNode[] {
    return commands.map((command, index) => {
      const id = this.commands.push(command) - 1;
      return index === 0 ? { id, after: [], bodies } : { id, after: [id - 1], bodies: [] };
    });
  }
}

export function* tileGraph(graph: CpuGraph, planner: Planner): Steps<EncodableGraph> {
  const tiler = new GraphTiler(graph, planner);
  return { nodes: yield* tiler.list(graph.nodes), commands: tiler.commands, disabled: new Set() };
}
