/**
 * Turns a command buffer into the driver's nodes. It keeps to the forms that every driver from 12.4 gets right:
 * a conditional node has one body, which is never empty and holds no child graph, and a kernel before it sets its
 * condition on every visit.
 */
import type { CommandGraph, GraphCommand, GraphNode, LoopCommand, Region } from '@lanewise/runtime';
import type { Address, Handle } from '../addon.js';
import { REFUSAL_RECORD_BYTES } from '../code/kernel-abi.js';
import { addressOf, ONE, writeCommand, writeIndirectLaunch } from '../commands.js';
import type { CudaKernel } from '../kernel-loader.js';
import { CHOOSE, MAX_CHOICES, NO_LIMIT, PHASES, TEST } from './control-kernels.js';
import { GraphDescription } from './description.js';

export type CudaGraph = CommandGraph<Address, CudaKernel>;

/** What each loop keeps its passes in, and each launch from a buffer its threads. */
export const RECORD_BYTES = 16;

export interface GraphParts {
  readonly choose: Handle;
  readonly test: Handle;
  /** Room for the records. */
  readonly records: Address;
  readonly stopFlag: Address;
  /** 0 if no launch may fail, or has its counts in a buffer. */
  readonly refusal: Address;
  /** Whether each run starts by clearing that record. */
  readonly clearsRefusal: boolean;
}

export function needsRecord(command: GraphCommand | undefined): boolean {
  return command?.kind === 'loop' || command?.kind === 'launch-indirect';
}

class Lowering {
  readonly out = new GraphDescription();
  readonly #graph: CudaGraph;
  readonly #parts: GraphParts;
  #records = 0;

  constructor(graph: CudaGraph, parts: GraphParts) {
    this.#graph = graph;
    this.#parts = parts;
  }

  /** Starts after `out.after`, and leaves there the nodes that end it. */
  list(nodes: readonly GraphNode[]): void {
    const { out } = this;
    const start = out.after;
    const ends = new Map<number, readonly number[]>();
    const unawaited = new Set<number>();
    const endsOf = (ids: readonly number[]): readonly number[] => {
      if (ids.length < 2) return ids.length === 0 ? start : ends.get(ids[0]!)!;
      return [...new Set(ids.flatMap((id) => ends.get(id)!))];
    };
    for (const node of nodes) {
      out.after = endsOf(node.after);
      this.#node(node);
      out.join();
      ends.set(node.id, out.after);
      for (const earlier of node.after) unawaited.delete(earlier);
      unawaited.add(node.id);
    }
    out.after = endsOf([...unawaited]);
  }

  #node({ id, bodies }: GraphNode): void {
    const { steps, body } = this.out;
    const command = this.#graph.commands[id];
    const isOff = this.#graph.disabled.has(id);
    // Only a plain node at the top is switched off in place. The others are left out, and the graph is built anew.
    if (!command || (isOff && (body > 0 || bodies.length > 0))) return;
    steps.command = Number(isOff);
    if ('program' in command) this.out.modules.add(command.program.module);
    const report = { refusal: this.#parts.refusal, index: id };
    if (command.kind === 'group') {
      this.out.join();
      this.list(bodies[0]!);
    } else if (command.kind === 'case') this.#case(command.index, bodies);
    else if (command.kind === 'loop') this.#loop(command, bodies);
    else if (command.kind !== 'launch-indirect') writeCommand(steps, command, report);
    else writeIndirectLaunch(steps, command, this.#takeRecord(), report);
    steps.command = 0;
  }

  /** Whether the list makes any node in a body. */
  #hasWork(nodes: readonly GraphNode[]): boolean {
    const { commands, disabled } = this.#graph;
    return nodes.some(({ id, bodies }) => {
      const kind = disabled.has(id) ? undefined : commands[id]?.kind;
      return kind === 'case' || kind === 'group'
        ? bodies.some((body) => this.#hasWork(body))
        : kind !== undefined;
    });
  }

  /** Every condition is set before any branch runs, as a branch may change the index. */
  #case(index: Region<Address>, bodies: GraphNode['bodies']): void {
    const { out } = this;
    const branches = [...bodies.keys()].filter((branch) => this.#hasWork(bodies[branch]!));
    if (branches.length === 0) return;
    const conditions = branches.map(() => out.createCondition());
    for (let first = 0; first < branches.length; first += MAX_CHOICES) {
      const some = conditions.slice(first, first + MAX_CHOICES);
      this.#launchSetter(this.#parts.choose, CHOOSE, some);
      out.steps.pointer(CHOOSE.index, addressOf(index));
      out.steps.scalar(CHOOSE.last, 'u32', bodies.length - 1);
      some.forEach((_, i) => out.steps.scalar(CHOOSE.branches + 4 * i, 'u32', branches[first + i]!));
    }
    const chosen = out.after;
    out.after = branches.flatMap((branch, i) => {
      out.after = chosen;
      out.conditional('if', conditions[i]!, () => this.list(bodies[branch]!));
      return out.after;
    });
  }

  #loop(
    { flag, counter, maxPasses }: LoopCommand<Address>,
    [head = [], body = []]: GraphNode['bodies'],
  ): void {
    const { out } = this;
    const passes = this.#takeRecord();
    const test = (phase: number, conditions: readonly number[]): void => {
      this.#launchSetter(this.#parts.test, TEST, conditions);
      out.steps.pointer(TEST.flag, flag ? addressOf(flag) : 0);
      out.steps.pointer(TEST.counter, counter ? addressOf(counter) : 0);
      out.steps.pointer(TEST.passes, passes);
      out.steps.pointer(TEST.refusal, this.#parts.refusal);
      out.steps.pointer(TEST.stopFlag, this.#parts.stopFlag);
      out.steps.scalar(TEST.most, 'u32', Math.min(maxPasses, NO_LIMIT));
      out.steps.scalar(TEST.phase, 'u32', phase);
    };
    const goesOn = out.createCondition();
    const hasHead = this.#hasWork(head);
    test(hasHead ? PHASES.enter : PHASES.first, [goesOn]);
    // With a head, the test comes in the middle. A copy of the head before the loop would double at each level.
    out.conditional('while', goesOn, () => {
      this.list(hasHead ? head : body);
      if (!hasHead || !this.#hasWork(body)) return test(PHASES.next, [goesOn]);
      const runsBody = out.createCondition();
      test(PHASES.next, [goesOn, runsBody]);
      out.conditional('if', runsBody, () => this.list(body));
    });
  }

  #launchSetter(
    kernel: Handle,
    layout: { bytes: number; count: number },
    conditions: readonly number[],
  ): void {
    const { steps } = this.out;
    this.out.willSet(conditions.length);
    steps.launch(kernel, ONE, ONE, 0, layout.bytes);
    conditions.forEach((condition, i) => steps.pointer(8 * i, condition));
    steps.scalar(layout.count, 'u32', conditions.length);
  }

  #takeRecord(): Address {
    return this.#parts.records + RECORD_BYTES * this.#records++;
  }
}

export function lowerGraph(graph: CudaGraph, parts: GraphParts): GraphDescription {
  const lowering = new Lowering(graph, parts);
  if (parts.clearsRefusal) lowering.out.steps.set(4, parts.refusal, REFUSAL_RECORD_BYTES / 4, 0);
  lowering.list(graph.nodes);
  return lowering.out;
}
