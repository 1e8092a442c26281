import type { LanewiseError } from '@lanewise/core';
import type { DeviceContext } from '../context.js';
import { asLanewiseError, isThenable, reasonOf } from '../failures.js';
import type { Variant } from '../launch/variant.js';
import { Allocation } from '../memory/allocation.js';
import { Slice } from '../memory/slice.js';
import { createView, type View } from '../memory/view.js';
import type { Operation } from '../operation.js';
import { Gate } from '../scheduling/gate.js';
import { MAY_WRITE, Task, type Access, type GraphWork } from '../scheduling/task.js';
import { StreamHandle } from '../stream.js';
import type { CommandGraph, GraphNode, GraphRunner } from './graph.js';
import { useOf, type Holdings } from './holdings.js';
import { PoisonFlow } from './poison-flow.js';
import { sharedReplay } from './shared-replay.js';

/** A command buffer as it is at one time. Nothing in it changes. */
export interface Recorded {
  readonly nodes: readonly GraphNode[];
  readonly operations: readonly Operation[];
  readonly holdings: Holdings;
  readonly switchedOff: ReadonlySet<number>;
  /** Those, and the fills whose bytes the next command replaces. */
  readonly skipped: ReadonlySet<number>;
}

/** What every submit of one `Recorded` shares. */
interface Submission {
  readonly recorded: Recorded;
  readonly work: GraphWork;
  readonly views: readonly View[];
  readonly access: readonly Access[];
  readonly gate: Gate;
}

function allOpen(gates: readonly Gate[]): Gate {
  const all = new Gate();
  const shut = gates.filter(({ isOpen }) => !isOpen);
  let left = shut.length + 1;
  const count = (): void => {
    if (--left === 0) all.open(gates.find(({ error }) => error)?.error);
  };
  for (const gate of shut) gate.onOpen(count);
  count();
  return all;
}

/** Leaves out the commands that are off. Their memory is still named, with no access. */
function needsOf({
  nodes,
  operations,
  holdings,
  switchedOff,
}: Recorded): Pick<Holdings, 'footprint' | 'variants'> {
  if (switchedOff.size === 0) return holdings;
  const footprint = new Map(Array.from(holdings.footprint.keys(), (view) => [view, 0]));
  const variants = new Set<Variant>();
  const visit = ({ id, bodies }: GraphNode): void => {
    if (switchedOff.has(id)) return;
    const { views, access, variant } = operations[id]!;
    views.forEach((view, i) => footprint.set(view, footprint.get(view)! | useOf(access[i]!)));
    if (variant) variants.add(variant);
    for (const body of bodies) body.forEach(visit);
  };
  nodes.forEach(visit);
  return { footprint, variants };
}

/** One can fail by itself. The other might never end, if it started on what a failed batch had left. */
function needsQueueToItself({ command }: Operation): boolean {
  return command?.kind === 'launch-indirect' || (command?.kind === 'loop' && command.flag !== undefined);
}

/** A command buffer's place on its device: the backend's runner, and the submits that are on their way to it. */
export class Executable {
  readonly #context: DeviceContext;
  readonly #name: string;
  /** Each submit writes this, so that two never overlap. */
  readonly #turn = createView(new Allocation(new Slice({ release(): void {} }, 0, 0, 0, false), 0), 0, 0);
  #started: Gate | undefined;
  #runner: GraphRunner | undefined;
  #isShared = false;
  #current: Submission | undefined;
  /** The runner may still name the kernels of its last run. */
  #lastRun: Holdings | undefined;
  /** One for the command buffer, and one for each submit that is not over. */
  #pins = 1;

  constructor(context: DeviceContext, name: string) {
    this.#context = context;
    this.#name = name;
    context.holders.add(this);
    context.liveGraphs++;
  }

  submit(stream: StreamHandle, recorded: Recorded): void {
    const context = this.#context;
    context.admit();
    const timeline = StreamHandle.timelineOf(stream);
    if (this.#current?.recorded !== recorded) this.#current = this.#submissionOf(recorded);
    const { work, views, access, gate } = this.#current;
    const { holdings } = recorded;
    const task = new Task(timeline, work, views, access);
    task.gate = gate;
    task.settle = () => {
      holdings.unpin();
      this.#unpin();
    };
    holdings.pin();
    this.#pins++;
    context.enqueue(task);
  }

  release(): void {
    if (this.#context.holders.delete(this)) this.#unpin();
  }

  #unpin(): void {
    if (--this.#pins > 0) return;
    this.#context.liveGraphs--;
    try {
      this.#runner?.dispose();
    } catch (error) {
      this.#context.settings.log('error', `could not release a graph: ${reasonOf(error)}`);
    }
    this.#lastRun?.unpin();
    this.#current = undefined;
  }

  #start(): Gate {
    const { backend, settings } = this.#context;
    const gate = new Gate();
    const succeed = (runner: GraphRunner | undefined): void => {
      this.#isShared = !runner;
      this.#runner = runner ?? sharedReplay(backend, settings.maxBatch);
      gate.open();
    };
    const fail = (error: unknown): void =>
      gate.open(asLanewiseError(error, 'internal', 'The backend could not make a graph'));
    try {
      const outcome = backend.createGraphRunner?.();
      if (isThenable(outcome)) void outcome.then(succeed, fail);
      else succeed(outcome);
    } catch (error) {
      fail(error);
    }
    return gate;
  }

  #submissionOf(recorded: Recorded): Submission {
    const { nodes, operations, holdings, skipped } = recorded;
    const { footprint, variants } = needsOf(recorded);
    const runsAlone = operations.some(needsQueueToItself);
    let graph: CommandGraph | undefined;
    const work: GraphWork = {
      kind: 'graph',
      name: this.#name,
      isExclusive: () => runsAlone || this.#isShared,
      poisonedInput: (): LanewiseError | undefined => new PoisonFlow(recorded).cause,
      cleanPoison: () => new PoisonFlow(recorded).commit(),
      run: (queue, timed) => {
        graph ??= {
          nodes,
          commands: operations.map(({ command, variant }) => {
            if (!variant) return command;
            (command as { program: unknown }).program = variant.program;
            // Only a command that is off can lack its program.
            return variant.program === undefined ? undefined : command;
          }),
          disabled: skipped,
        };
        const before = this.#lastRun;
        (this.#lastRun = holdings).pin();
        return this.#runner!.run(graph, queue, timed).finally(() => before?.unpin());
      },
    };
    return {
      recorded,
      work,
      views: [this.#turn, ...footprint.keys()],
      access: [MAY_WRITE, ...footprint.values()],
      gate: allOpen([(this.#started ??= this.#start()), ...[...variants].map(({ gate }) => gate)]),
    };
  }
}
