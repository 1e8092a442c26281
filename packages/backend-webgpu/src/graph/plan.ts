/**
 * WebGPU cannot branch. So each dispatch in a body takes its counts from a slot in a table, and the kernel `gate`
 * fills a body's slots with their real counts or with zeros.
 */
import type { Triple } from '@lanewise/core/compiler';
import type { CommandGraph, GraphNode, LoopCommand, Region } from '@lanewise/runtime';
import type { Block } from '../block.js';
import { SLOT_COUNTS, SLOT_WORDS } from '../own-kernels.js';
import { wordsAround, type Planner } from '../planner.js';
import type { Program } from '../program.js';
import { forEachPiece, groupsOf, type Dispatch, type Slot, type Step } from '../steps.js';
import { GROUPS, THREADS } from '../wgsl/launch-layout.js';

export type GpuGraph = CommandGraph<Block, Program>;

/** The steps of one command, or a loop. */
export type Item = Step[] | Loop;

export interface Loop {
  readonly maxPasses: number;
  readonly hasFlag: boolean;
  /** It is 0 once no further pass would do anything. Absent if all passes are sure to run. */
  readonly alive: Slot | undefined;
  /** Opens the gate for the first run of `head`. */
  readonly enter: Step[];
  readonly head: readonly Item[];
  /** Its scalars are still to be given. */
  readonly count: Dispatch | undefined;
  readonly test: Step[];
  readonly body: readonly Item[];
  /** Each of its passes has a loop that the host must wait for. */
  readonly waitsInside: boolean;
}

/**
 * An implementation validates indirect counts in a dispatch of its own. In a loop, a launch of up to this many
 * groups is quicker if they start and look in their slot, though that takes one more pipeline.
 */
const MAX_CHECKING_GROUPS = 256;
const ONE: Triple = [1, 1, 1];

/** The slots that one command opens and shuts. They lie together, so that one dispatch sets them all. */
interface Gate {
  first: number;
  table?: Block;
  readonly slots: { readonly counts: Triple; readonly threads: Triple; readonly branch: number }[];
}

interface Body {
  readonly gate: Gate;
  readonly branch: number;
  /** A slot that holds 1 while the body is open. */
  readonly state: Slot;
}

export interface PlanParts {
  readonly planner: Planner;
  readonly maxGroups: number;
  /** Three words for the counts of a launch that may be skipped. */
  readonly counts: Region<Block>;
}

export class GraphPlan {
  readonly items: readonly Item[];
  /** All that the items hold. */
  readonly steps: Step[][] = [];
  /** What the table must start with. */
  readonly tableWords: Uint32Array;
  readonly #graph: GpuGraph;
  readonly #parts: PlanParts;
  readonly #gates: Gate[] = [];
  readonly #top: Slot;
  readonly #unbound: ((table: Block) => void)[] = [];
  #flagLoops = 0;
  #loopDepth = 0;

  constructor(graph: GpuGraph, parts: PlanParts) {
    this.#graph = graph;
    this.#parts = parts;
    this.#top = this.#body(this.#gate(), 0).state;
    this.items = this.#list(graph.nodes, undefined, []);
    const slots = this.#gates.flatMap((gate) => gate.slots);
    this.#gates.reduce((first, gate) => (gate.first = first) + gate.slots.length, 0);
    this.tableWords = new Uint32Array(SLOT_WORDS * slots.length);
    slots.forEach(({ counts, threads, branch }, slot) => {
      const words = this.tableWords.subarray(SLOT_WORDS * slot);
      for (const at of [0, GROUPS, SLOT_COUNTS]) words.set(counts, at);
      words.set(threads, THREADS);
      words[SLOT_COUNTS + 3] = branch;
    });
  }

  /** Finishes the steps, once there is a block for the table. */
  bind(table: Block): void {
    for (const gate of this.#gates) gate.table = table;
    for (const bind of this.#unbound) bind(table);
  }

  #list(nodes: readonly GraphNode[], body: Body | undefined, items: Item[]): Item[] {
    const { commands, disabled } = this.#graph;
    const { planner, counts } = this.#parts;
    for (const { id, bodies } of nodes) {
      const command = commands[id];
      if (!command || disabled.has(id)) continue;
      if (command.kind === 'group') this.#list(bodies[0]!, body, items);
      else if (command.kind === 'loop') items.push(this.#loop(command, bodies, body));
      else if (command.kind === 'case') {
        const gate = this.#gate();
        items.push(this.#setting(gate, body?.state, command.index, bodies.length - 1));
        bodies.forEach((branch, i) => this.#list(branch, this.#body(gate, i), items));
      } else if (command.kind === 'launch-indirect' && body) {
        const zero = planner.plan({ kind: 'fill', target: counts, pattern: new Uint8Array(1) }, true);
        const copy = planner.plan({ kind: 'copy', source: command.counts, target: counts }, true);
        const launch = planner.plan({ ...command, counts });
        items.push(this.#gated(zero), this.#gated(copy, body), this.#gated(launch));
      } else items.push(this.#gated(planner.plan(command, body !== undefined), body));
    }
    return items;
  }

  #loop(
    { flag, counter, maxPasses }: LoopCommand<Block>,
    bodies: GraphNode['bodies'],
    outer: Body | undefined,
  ): Loop {
    const { planner } = this.#parts;
    const inner = flag ? this.#body(this.#gate(), 1) : outer;
    const store =
      counter && planner.plan({ kind: 'fill', target: counter, pattern: new Uint8Array(1) }, true);
    const loopsBefore = (this.#flagLoops += flag ? 1 : 0);
    this.#loopDepth++;
    const loop = {
      maxPasses,
      hasFlag: flag !== undefined,
      alive: inner?.state,
      enter: flag ? this.#setting(inner!.gate, outer?.state, flag, -1) : [],
      head: this.#list(bodies[0]!, inner, []),
      count: store && (this.#gated(store, inner)[0] as Dispatch),
      test: flag ? this.#setting(inner!.gate, inner!.state, flag, 1) : [],
      body: this.#list(bodies[1]!, inner, []),
      waitsInside: this.#flagLoops > loopsBefore,
    };
    this.#loopDepth--;
    return loop;
  }

  #gate(): Gate {
    const gate = { first: 0, slots: [] };
    this.#gates.push(gate);
    return gate;
  }

  #body(gate: Gate, branch: number): Body {
    return {
      gate,
      branch,
      state: { gate, index: gate.slots.push({ counts: ONE, threads: ONE, branch }) - 1 },
    };
  }

  #gated(steps: Step[], body?: Body): Step[] {
    const gated = steps.map((step): Step => {
      if (!body || step.kind !== 'dispatch') return step;
      const { gate, branch } = body;
      const slot = { gate, index: gate.slots.length };
      forEachPiece(step, this.#parts.maxGroups, (_, counts) =>
        gate.slots.push({ counts, threads: step.threads, branch }),
      );
      const [x, y, z] = groupsOf(step);
      if (this.#loopDepth === 0 || x * y * z > MAX_CHECKING_GROUPS) return { ...step, slot };
      return { ...step, slot, checksSlot: true, bound: { ...step.bound.withGrid(), bindGroup: undefined } };
    });
    this.steps.push(gated);
    return gated;
  }

  /** The dispatch that sets a gate. With a `last` of -1 it opens whatever `word` holds. */
  #setting(gate: Gate, parent: Slot | undefined, word: Region<Block>, last: number): Step[] {
    const steps = this.#gated([]);
    const { gate: above, index } = parent ?? this.#top;
    this.#unbound.push((table) => {
      const buffers = [wordsAround(word.memory, word.offset, 4), wordsAround(table, 0, table.size)];
      const scalars = [gate.first, above.first + index, last];
      steps.push(this.#parts.planner.dispatchOwn('gate', scalars, buffers, gate.slots.length));
    });
    return steps;
  }
}
