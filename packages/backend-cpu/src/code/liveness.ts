/**
 * Finds what the allocator asks: when each value is next wanted, what each loop needs, and which values may share a
 * place. One walk goes forwards and one backwards, and neither looks at a value where it is only passing through.
 */
import { isDue, type Steps } from '@lanewise/core/stepwise';
import { forEachRegister } from './builder.js';
import {
  Family,
  FILES,
  NEVER,
  Slot,
  type Arm,
  type Choice,
  type Edge,
  type Instruction,
  type Loop,
  type Node,
  type Outlook,
  type SelectedFunction,
  type Virtual,
} from './instructions.js';

/** How often a part runs, beside what is around it. */
export const WEIGHTS = { loop: 8, arm: 1 / 2, cold: 1 / 64 } as const;

/** Added to the position of a use that only a cold path makes. */
export const FAR: number = 2 ** 29;

export function weightsOfArms({ isSecondCold }: Choice, weight: number): [number, number] {
  return isSecondCold ? [weight, weight * WEIGHTS.cold] : [weight * WEIGHTS.arm, weight * WEIGHTS.arm];
}

export function weightInside({ isBrief }: Loop, weight: number): number {
  return isBrief ? weight : weight * WEIGHTS.loop;
}

/** Gives the first use of each parameter. */
export function* findLiveness({ params, nodes }: SelectedFunction): Steps<number[]> {
  const survey = new Survey();
  survey.define(params, 0, 1);
  yield* survey.nodes(nodes, 1);
  const walk = new BackwardWalk();
  yield* walk.nodes(nodes, []);
  return params.map((param) => walk.define(param));
}

/** Numbers the positions, and weighs each definition and use. */
class Survey {
  #position = 0;
  #loop: Loop | undefined;

  *nodes(nodes: readonly Node[], weight: number): Steps {
    for (const node of nodes) {
      if (isDue()) yield;
      if (node.kind === 'instruction') this.#instruction(node, weight);
      else if (node.kind === 'choice') yield* this.#choice(node, weight);
      else if (node.kind === 'loop') yield* this.#around(node, weight);
      else {
        for (const instruction of node.test) this.#instruction(instruction, weight);
        this.#edge(node.edge, weight / WEIGHTS.loop);
      }
    }
  }

  define(values: readonly Virtual[], start: number, weight: number): void {
    for (const value of values) this.#define(value, start, weight);
  }

  #define(value: Virtual, start: number, weight: number): void {
    value.start = start;
    value.end = this.#position;
    value.weight = weight;
  }

  #instruction(instruction: Instruction, weight: number): void {
    if (instruction.isRemoved) return;
    const { opcode, operands, reads, result } = instruction;
    instruction.position = ++this.#position;
    forEachRegister(operands, (register) => reads.push(register));
    // A use that can read memory gains less from a register.
    const memory = operands.some(({ kind }) => kind === 'address') ? 0 : (opcode.memory ?? 0);
    for (let at = 0; at < reads.length; at++) this.#use(reads[at]!, (memory >> at) & 1 ? weight : 2 * weight);
    if (result) this.#define(result, this.#position, weight);
  }

  *#choice(choice: Choice, weight: number): Steps {
    const [start, weights] = [++this.#position, weightsOfArms(choice, weight)];
    for (const test of choice.tests) for (const instruction of test) this.#instruction(instruction, weight);
    for (const [index, arm] of choice.arms.entries()) {
      arm.start = ++this.#position;
      yield* this.nodes(arm.nodes, weights[index]!);
      this.#edge(arm.edge, weights[index]!);
    }
    this.define(choice.results, start, weight);
  }

  *#around(loop: Loop, weight: number): Steps {
    const [outer, inside] = [this.#loop, weightInside(loop, weight)];
    if (outer) outer.isInnermost = false;
    this.#edge(loop.entry, weight);
    this.define(loop.params, loop.entry.position, inside);
    this.#loop = loop;
    yield* this.nodes(loop.nodes, inside);
    this.#edge(loop.back, inside);
    this.#loop = outer;
    // The back edge writes them.
    for (const param of loop.params) param.end = this.#position;
    for (const [value, uses] of loop.invariants) this.#use(value, uses, 0);
    this.define(loop.results, loop.entry.position, weight);
  }

  #edge(edge: Edge, weight: number): void {
    edge.position = ++this.#position;
    for (const value of edge.values) this.#use(value, weight);
  }

  #use(value: Virtual, weight: number, ownWeight: number = weight): void {
    value.end = this.#position;
    value.useWeight += ownWeight;
    const loop = this.#loop;
    if (loop && value.start < loop.entry.position)
      loop.invariants.set(value, (loop.invariants.get(value) ?? 0) + weight);
  }
}

/** What an arm has changed, of the values from before its `start`. */
interface Changes {
  readonly start: number;
  readonly before: Outlook;
}

/** Keeps each value's `next` as it is at the point that the walk has reached. */
class BackwardWalk {
  readonly #living = FILES.map(() => 0);
  #peak = FILES.map(() => 0);
  #changes: Changes | undefined;

  /** `exits` are the results of the loop whose body this is. */
  *nodes(nodes: readonly Node[], exits: readonly Virtual[]): Steps {
    for (let at = nodes.length - 1; at >= 0; at--) {
      if (isDue()) yield;
      const node = nodes[at]!;
      if (node.kind === 'instruction') this.#instruction(node);
      else if (node.kind === 'choice') yield* this.#choice(node);
      else if (node.kind === 'loop') yield* this.#loop(node);
      else {
        this.#edge(node.edge, exits);
        for (const instruction of node.test.toReversed()) this.#instruction(instruction);
      }
    }
  }

  /** Gives its first use. Two values interfere only if one is alive where the other is made, so this settles its slot. */
  define(value: Virtual): number {
    const { next, start, end, bytes } = value;
    const family = (value.family ??= new Family(bytes));
    this.#set(value, NEVER);
    const slot = (value.slot = family.living === 0 ? family : new Slot(bytes));
    slot.start = Math.min(slot.start, start);
    slot.end = Math.max(slot.end, end);
    return next;
  }

  #instruction(instruction: Instruction): void {
    if (instruction.isRemoved) return;
    const { opcode, operands, reads, nexts, result, position } = instruction;
    if (result) instruction.firstUse = this.define(result);
    if (opcode.ties) {
      const isTied = (operand: (typeof operands)[number], at: number): boolean =>
        ((opcode.ties! >> at) & 1) === 1 &&
        operand.kind === 'virtual' &&
        !operand.recipe &&
        operand.next === NEVER;
      const tied = operands.findLast(isTied);
      if (tied) adopt(tied as Virtual, result!);
    }
    for (const value of reads) nexts.push(value.next);
    for (const value of reads) this.#set(value, position);
  }

  #edge(edge: Edge, targets: readonly Virtual[]): void {
    edge.values.forEach((value, index) => adopt(value, targets[index]!));
    edge.nexts = edge.values.map(({ next }) => next);
    for (const value of edge.values) this.#set(value, edge.position);
  }

  *#choice(choice: Choice): Steps {
    const { arms, results, tests, isSecondCold } = choice;
    choice.firstUses = results.map((result) => this.define(result));
    const peak = this.#peak;
    if (isSecondCold) this.#peak = [...peak];
    const second = yield* this.#arm(arms[1], results);
    this.#peak = peak;
    const first = yield* this.#arm(arms[0], results);
    for (const value of first.keys()) if (!second.has(value)) second.set(value, value.next);
    for (const [value, inSecond] of second) {
      const inFirst = first.get(value) ?? value.next;
      first.set(value, inFirst);
      this.#set(value, Math.min(inFirst, isSecondCold && inSecond < FAR ? inSecond + FAR : inSecond));
    }
    [arms[0].entering, arms[1].entering] = [first, second];
    for (const test of tests.toReversed())
      for (const instruction of test.toReversed()) this.#instruction(instruction);
  }

  /** Gives the outlook at the arm's start, and leaves all as it is at the arm's end. */
  *#arm({ nodes, edge, start }: Arm, results: readonly Virtual[]): Steps<Outlook> {
    const outer = this.#changes;
    const { before } = (this.#changes = { start, before: new Map<Virtual, number>() });
    this.#edge(edge, results);
    yield* this.nodes(nodes, []);
    this.#changes = undefined;
    const entering: Outlook = new Map();
    for (const [value, next] of before) {
      entering.set(value, value.next);
      this.#set(value, next);
    }
    this.#changes = outer;
    return entering;
  }

  *#loop(loop: Loop): Steps {
    const { params, results, back, invariants } = loop;
    loop.firstUses = results.map((result) => this.define(result));
    for (const value of invariants.keys()) {
      loop.leaving.set(value, value.next);
      this.#set(value, back.position);
    }
    for (const node of loop.nodes) {
      if (node.kind !== 'exit') continue;
      const leavesAs = new Map(node.edge.values.map((value, index) => [value, results[index]!]));
      params.forEach((param, index) => {
        const result = leavesAs.get(param) ?? leavesAs.get(back.values[index]!);
        if (result) adopt(param, result);
      });
    }
    for (const param of params) param.family ??= new Family(param.bytes);

    // What comes from outside is alive all the way round.
    const [passing, outerPeak] = [[...this.#living], this.#peak];
    this.#peak = [...passing];
    this.#edge(back, params);
    yield* this.nodes(loop.nodes, results);
    loop.paramUses = params.map((param) => this.define(param));
    loop.pressure = FILES.map((file) => this.#peak[file]! - passing[file]!);
    for (const file of FILES) outerPeak[file] = Math.max(outerPeak[file]!, this.#peak[file]!);
    this.#peak = outerPeak;
    this.#edge(loop.entry, params);
  }

  #set(value: Virtual, next: number): void {
    const changes = this.#changes;
    if (changes && value.start < changes.start && !changes.before.has(value))
      changes.before.set(value, value.next);
    const change = Number(next < NEVER) - Number(value.next < NEVER);
    value.next = next;
    if (change === 0) return;
    (value.family ??= new Family(value.bytes)).living += change;
    const living = (this.#living[value.file]! += change);
    if (living > this.#peak[value.file]!) this.#peak[value.file] = living;
  }
}

/** Only a value that the walk has not yet met can join a family, as the family's count must cover all its life. */
function adopt(value: Virtual, relative: Virtual): void {
  if (!value.recipe && value.bytes === relative.bytes) value.family ??= relative.family;
}
