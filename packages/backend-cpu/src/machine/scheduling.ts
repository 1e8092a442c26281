/** Orders each stretch of code without branches, so that its vectors fit the registers. */
import { blocksOf, isControl, operandsOf, type Statement, type Value } from '@lanewise/core/compiler';
import { isDue, mapBlocks, Once, type Steps } from '@lanewise/core/stepwise';
import { lanesOf } from '../lowering/program.js';
import type { MachineBlock, MachineInstruction } from './program.js';
import { countUses, graphOf, hasEffect, type Node } from './stretch.js';
import { cyclesOf } from './timing.js';

/** In instructions. It bounds the depth of the walks here, and the time between pauses. */
const LONGEST_STRETCH = 768;

/** Collects nodes, each after all that it needs. */
class Order {
  readonly nodes = new Set<Node>();
  readonly #isEager: (node: Node) => boolean;

  /** An eager node goes in as soon as it can. */
  constructor(isEager: (node: Node) => boolean) {
    this.#isEager = isEager;
  }

  add(node: Node): void {
    if (this.nodes.has(node)) return;
    for (const need of node.needs) this.add(need);
    if (this.nodes.has(node)) return;
    this.nodes.add(node);
    for (const next of node.followers)
      if (this.#isEager(next) && next.needs.every((need) => this.nodes.has(need))) this.add(next);
  }
}

const isLoad = ({ instruction }: Node): boolean => instruction.kind === 'load';
const isEffect = ({ instruction }: Node): boolean => hasEffect(instruction);
const isVector = ({ result }: MachineInstruction): boolean => !!result && lanesOf(result) > 1;
const computes = (node: Node): boolean => isVector(node.instruction) && !isLoad(node);

/** For each strategy, the nodes that go first, and which are eager. */
const STRATEGIES: readonly [(node: Node) => readonly Node[], (node: Node) => boolean][] = [
  // The vectors in flight take turns, as they were written. A load waits until it is wanted.
  [(node) => (computes(node) ? [node] : []), isEffect],
  // One result at a time.
  [(node) => (isEffect(node) ? node.sources : node.isKept ? [node] : []), isEffect],
  // What is loaded is used up before the next load, as suits rows that share their neighbours.
  [(node) => (computes(node) ? [node] : []), (node) => computes(node) || isEffect(node)],
];

function* arrange(
  stretch: MachineInstruction[],
  useCounts: Once<ReadonlyMap<Value, number>>,
  registers: number,
): Steps<MachineInstruction[]> {
  if (stretch.filter(isVector).length < registers) return stretch;
  const nodes = graphOf(stretch, yield* useCounts.get());
  let best = { ordered: nodes, cycles: Infinity };
  for (const [firsts, isEager] of STRATEGIES) {
    yield;
    const order = new Order(isEager);
    for (const node of nodes.flatMap(firsts).concat(nodes)) order.add(node);
    const ordered = [...order.nodes];
    const cycles = yield* cyclesOf(ordered, registers);
    if (cycles < best.cycles) best = { ordered, cycles };
  }
  return best.ordered.map(({ instruction }) => instruction);
}

function* usesIn(
  { statements, yields }: MachineBlock,
  counts = new Map<Value, number>(),
): Steps<Map<Value, number>> {
  for (const statement of statements) {
    if (isDue()) yield;
    countUses(counts, operandsOf(statement));
    for (const block of blocksOf(statement)) yield* usesIn(block, counts);
  }
  countUses(counts, yields);
  return counts;
}

export function* schedule(body: MachineBlock, registers: number): Steps<MachineBlock> {
  // Most kernels have no stretch that needs them.
  const useCounts = new Once(() => usesIn(body));
  function* visit(block: MachineBlock): Steps<MachineBlock> {
    const statements: Statement<MachineInstruction>[] = [];
    const stretch: MachineInstruction[] = [];
    for (const statement of block.statements) {
      if (isDue()) yield;
      if (isControl(statement) || stretch.length === LONGEST_STRETCH)
        statements.push(...(yield* arrange(stretch.splice(0), useCounts, registers)));
      if (isControl(statement)) statements.push(yield* mapBlocks(statement, visit));
      else stretch.push(statement);
    }
    statements.push(...(yield* arrange(stretch, useCounts, registers)));
    return { statements, yields: block.yields };
  }
  return yield* visit(body);
}
