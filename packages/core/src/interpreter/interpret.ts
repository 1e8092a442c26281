/** The interpreter, which defines what the IR means. */
import { ELEMENTS } from '../ir/elements.js';
import type { KernelIR, Triple } from '../ir/nodes.js';
import { tableBytes } from '../ir/tables.js';
import { normalize } from '../ir/values.js';
import { expandSubgroups } from '../passes/subgroups.js';
import { assemble, ID_REGISTERS } from './assemble.js';
import { Grid } from './grid.js';
import { Inspector } from './inspector.js';
import { Memory } from './memory.js';
import { Thread, type Machine } from './thread.js';

export interface InterpreterOptions {
  /** Exactly these threads run: the last group along an axis may be partial. */
  readonly threads: Triple;
  /** Each buffer argument's bytes, in order, changed in place. Narrow floats are their bits. */
  readonly buffers: readonly ArrayBufferView[];
  readonly scalars?: readonly number[];
  /** Throw at the first access out of bounds or data race. Otherwise the run is as in checked mode. */
  readonly strict?: boolean;
  /** A power of two. The default is 32. A kernel whose subgroups exchange values needs whole groups. */
  readonly subgroupSize?: number;
  /** Takes each line that the kernel prints. */
  readonly log?: (line: string) => void;
}

/** A few milliseconds of work. */
const SLICE_INSTRUCTIONS = 500_000;

/** Runs a launch to its end. */
export function interpret(ir: KernelIR, options: InterpreterOptions): void {
  const slices = interpretInSlices(ir, options);
  while (!slices.next().done);
}

/** Runs a launch, and yields after about every `instructions`, even from within an endless loop. */
export function* interpretInSlices(
  ir: KernelIR,
  options: InterpreterOptions,
  instructions = SLICE_INSTRUCTIONS,
): Generator<void, void, void> {
  const { subgroupSize = 32 } = options;
  const launch = new Launch(yield* expandSubgroups(ir, subgroupSize), options);
  const { grid, machine } = launch;
  machine.fuel = instructions;
  for (let group = 0; group < grid.groupCount; group++) {
    const members = launch.startGroup(group);
    let waiting: Thread[] = [];
    // The first round starts each member. Each later one takes them from a barrier or a shuffle to the next.
    for (let resumed: Thread[] | undefined; resumed?.length !== 0; resumed = waiting, waiting = []) {
      let atShuffle = false;
      for (let turn = 0; turn < (resumed ?? members).length; turn++) {
        const thread = resumed ? resumed[turn]! : launch.startThread(members[turn]!, waiting.length);
        let stop;
        do {
          if (machine.fuel <= 0) {
            yield;
            machine.fuel = instructions;
          }
          stop = thread.run();
        } while (stop === 'paused');
        if (stop !== 'finished') waiting.push(thread);
        atShuffle = stop === 'shuffle';
      }
      // A shuffle orders no memory, so a race across one is still a race.
      if (atShuffle)
        waiting.forEach((thread, member, all) => thread.finishShuffle(all, member & -subgroupSize));
      else machine.inspector?.races.passBarrier();
    }
  }
}

/** A launch's memory and threads. */
class Launch {
  readonly grid: Grid;
  readonly machine: Machine;
  readonly #ir: KernelIR;
  /** Each thread has its own in place of the local ones. */
  readonly #memories: readonly Memory[];
  readonly #localIds: readonly Triple[];
  readonly #threads: Thread[] = [];
  #group = 0;
  #groupId: Triple = [0, 0, 0];

  constructor(ir: KernelIR, { threads, buffers, scalars = [], strict, log }: InterpreterOptions) {
    this.#ir = ir;
    this.#memories = ir.arrays.map((array, index) => {
      if (array.space === 'buffer') return new Memory(array.element, buffers[index]!);
      return array.space === 'table'
        ? new Memory(array.element, tableBytes(array))
        : Memory.zeros(array.element, array.length);
    });
    const program = assemble(
      ir,
      ir.scalars.map(({ element }, index) => normalize(ELEMENTS[element].loadsAs, scalars[index]!)),
      this.#memories.map((memory) => memory.length),
    );
    this.grid = new Grid(threads, ir.workgroup);
    this.#localIds = Array.from({ length: this.grid.groupSize }, (_, member) => this.grid.localId(member));
    this.machine = {
      program,
      inspector: strict ? new Inspector(program, this.grid) : undefined,
      log,
      fuel: 0,
    };
  }

  /** Returns the places in the group of the threads that exist. */
  startGroup(group: number): number[] {
    const { threads, workgroup, groupSize } = this.grid;
    this.#group = group;
    this.#groupId = this.grid.groupId(group);
    this.machine.inspector?.races.startGroup(group * groupSize);
    this.#memories.forEach((memory, index) => {
      if (this.#ir.arrays[index]!.space !== 'shared') return;
      memory.clear();
      this.machine.fuel -= memory.length >> 4;
    });
    this.machine.fuel -= groupSize;
    const [width, height, depth] = this.#groupId.map((id, axis) => threads[axis]! - id * workgroup[axis]!);
    const members: number[] = [];
    this.#localIds.forEach((id, member) => {
      if (id[0] < width! && id[1] < height! && id[2] < depth!) members.push(member);
    });
    return members;
  }

  /** Only the `waiting` threads at a barrier still need their registers, so the next set is reused. */
  startThread(member: number, waiting: number): Thread {
    const { workgroup, groups, groupSize } = this.grid;
    const thread = (this.#threads[waiting] ??= this.#createThread());
    const { values } = thread.registers;
    const localId = this.#localIds[member]!;
    for (let axis = 0; axis < 3; axis++) {
      values[ID_REGISTERS.globalId + axis] = this.#groupId[axis]! * workgroup[axis]! + localId[axis]!;
      values[ID_REGISTERS.localId + axis] = localId[axis]!;
      values[ID_REGISTERS.groupId + axis] = this.#groupId[axis]!;
      values[ID_REGISTERS.groupCount + axis] = groups[axis]!;
    }
    thread.restart(this.#group * groupSize + member);
    return thread;
  }

  #createThread(): Thread {
    const memories = this.#ir.arrays.map((array, index) =>
      array.space === 'local' ? Memory.zeros(array.element, array.length) : this.#memories[index]!,
    );
    const locals = memories.filter((memory, index) => memory !== this.#memories[index]);
    return new Thread(this.machine, memories, locals);
  }
}
