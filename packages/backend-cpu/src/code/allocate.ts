/**
 * Gives a function its registers and its layout, in one walk. The usual path goes first and takes the registers that
 * suit it. A cold one then moves whatever it must, and puts all back before it joins.
 */
import { isDue, type Steps } from '@lanewise/core/stepwise';
import type { Architecture } from './architecture.js';
import { Label } from './assembler.js';
import {
  NEVER,
  placed,
  type Choice,
  type Edge,
  type Exit,
  type Loop,
  type Node,
  type Outlook,
  type Placed,
  type SelectedFunction,
  type Slot,
  type Test,
  type Virtual,
} from './instructions.js';
import { findLiveness, weightInside, weightsOfArms } from './liveness.js';
import { arrangeJoin, arrangeLoop, type Arrival } from './meetings.js';
import { Mover, type Code } from './moves.js';
import { Placer } from './placing.js';
import { RegisterSet, RegisterState, type Snapshot } from './register-state.js';

export interface Allocated {
  /** `hot` falls off its end, and `cold` belongs somewhere after that. */
  readonly hot: readonly (Placed | Label)[];
  readonly cold: readonly (Placed | Label)[];
  readonly slots: ReadonlySet<Slot>;
  readonly used: RegisterSet;
}

export function* allocate(selected: SelectedFunction, architecture: Architecture): Steps<Allocated> {
  return yield* new Allocator(architecture).run(selected, yield* findLiveness(selected));
}

/** A jump whose label is not yet known, with the registers at it. */
interface Departure extends Arrival {
  readonly jump: Placed;
  /** Where the jump goes in the code. */
  readonly place: Code;
}

function adoptOutlook(outlook: Outlook): void {
  for (const [value, next] of outlook) value.next = next;
}

function passOver({ values, nexts }: Edge): void {
  values.forEach((value, index) => (value.next = nexts[index]!));
}

function living(targets: readonly Virtual[], firstUses: readonly number[]): (Virtual | undefined)[] {
  return targets.map((target, index) => (firstUses[index]! < NEVER ? target : undefined));
}

class Allocator {
  readonly #architecture: Architecture;
  readonly #state: RegisterState;
  readonly #mover: Mover;
  readonly #placer: Placer;
  readonly #cold: Code = [];

  constructor(architecture: Architecture) {
    this.#architecture = architecture;
    this.#state = new RegisterState(architecture);
    this.#mover = new Mover(architecture, this.#state);
    this.#placer = new Placer(this.#state, this.#mover);
  }

  *run({ params, nodes }: SelectedFunction, firstUses: readonly number[]): Steps<Allocated> {
    const code: Code = [];
    params.forEach((param, index) => this.#state.hold(param, this.#architecture.parameters[index]!, false));
    this.#begin(params, firstUses, code);
    yield* this.#nodes(nodes, code, 1);
    const [hot, cold] = [yield* this.#flatten(code, []), yield* this.#flatten(this.#cold, [])];
    return { hot, cold, slots: this.#mover.slots, used: this.#state.everUsed };
  }

  *#flatten(code: Code, flat: (Placed | Label)[]): Steps<(Placed | Label)[]> {
    for (const item of code) {
      if (Array.isArray(item)) {
        if (item.length > 0) yield* this.#flatten(item, flat);
      } else if (!('born' in item)) flat.push(item);
      else if (item.born.isStoredAtOnce)
        flat.push(this.#mover.move(item.born, item.born.slot!, item.register));
    }
    if (isDue()) yield;
    return flat;
  }

  *#nodes(nodes: readonly Node[], code: Code, weight: number): Steps {
    for (const node of nodes) {
      if (isDue()) yield;
      if (node.kind === 'choice') yield* this.#choice(node, code, weight);
      else if (node.kind === 'loop') yield* this.#loop(node, code, weight);
      else if (node.kind === 'instruction') this.#placer.place(node, code, weight);
    }
  }

  /** Values that have arrived by edges start their lives. */
  #begin(targets: readonly Virtual[], firstUses: readonly number[], code: Code): void {
    targets.forEach((target, index) => (target.next = firstUses[index]!));
    this.#state.releaseDead();
    for (const target of targets)
      if (target.register >= 0) code.push({ born: target, register: target.register });
  }

  #test(test: Test, values: readonly Virtual[], code: Code, weight: number): Departure {
    for (const instruction of test) this.#placer.place(instruction, code, weight);
    const [jump, place] = [code.pop() as Placed, []];
    code.push(place);
    return { jump, place, registers: this.#state.snapshot(), values, isCold: false };
  }

  #jump(label: Label): Placed {
    return placed(this.#architecture.jump, 0, [], 0, label);
  }

  /** Aims a jump at `label`, by way of `moves` if there are any. */
  #aim({ jump, place }: Departure, label: Label, moves: Code): void {
    const first = moves.length > 0 ? new Label() : label;
    place.push({ ...jump, label: first });
    if (first !== label) this.#cold.push(first, moves, this.#jump(label));
  }

  *#choice(choice: Choice, code: Code, weight: number): Steps {
    const { tests, arms, results, firstUses, isSecondCold } = choice;
    const [state, mover, weights] = [this.#state, this.#mover, weightsOfArms(choice, weight)];
    const [otherwise, join] = [new Label(), new Label()];
    const departures = tests.map((test) => this.#test(test, [], code, weight));
    const [bodies, arrivals]: [[Code, Code], Arrival[]] = [[[], []], []];
    for (const [index, { nodes, edge, entering }] of arms.entries()) {
      if (index === 1) state.restore(departures[0]!.registers);
      adoptOutlook(entering);
      state.releaseDead();
      if (index === 1) {
        const start = state.snapshot();
        for (const [at, one] of departures.entries())
          this.#aim(one, otherwise, at === 0 ? [] : mover.along(one.registers, start, [], [], weights[1]));
      }
      yield* this.#nodes(nodes, bodies[index]!, weights[index]!);
      passOver(edge);
      arrivals.push({
        registers: state.snapshot(),
        values: edge.values,
        isCold: isSecondCold && index === 1,
      });
      results.forEach(
        ({ family }, at) => family!.register < 0 && (family!.register = edge.values[at]!.register),
      );
    }

    const targets = living(results, firstUses);
    // An arm with no code of its own needs no jump, unless it has moves.
    const leader = !isSecondCold && bodies[1].length === 0 ? arrivals.toReversed() : arrivals;
    const joined = arrangeJoin(state, leader, targets, this.#placer.circuit);
    arrivals.forEach(({ registers, values }, index) =>
      bodies[index]!.push(...mover.along(registers, joined, values, targets, weights[index]!)),
    );
    code.push(bodies[0]);
    if (bodies[1].length === 0) code.push(otherwise);
    else if (isSecondCold) this.#cold.push(otherwise, bodies[1], this.#jump(join));
    else code.push(this.#jump(join), otherwise, bodies[1]);
    if (bodies[1].length > 0) code.push(join);
    this.#begin(results, firstUses, code);
  }

  *#loop(loop: Loop, code: Code, outerWeight: number): Steps {
    const { entry, back, params, paramUses, results, firstUses } = loop;
    const [state, mover, placer] = [this.#state, this.#mover, this.#placer];
    const [weight, carried, outer] = [
      weightInside(loop, outerWeight),
      living(params, paramUses),
      placer.circuit,
    ];
    passOver(entry);
    const before = state.snapshot();
    const start = arrangeLoop(state, this.#architecture, loop, carried, weight);
    code.push(mover.along(before, start, entry.values, carried, outerWeight));
    const forgetWishes = this.#enter(start, loop);

    // The body is cut at one exit, and what follows that is laid out first, so that a pass takes a single jump.
    const exits = loop.nodes.filter((node): node is Exit => node.kind === 'exit');
    const turn = exits.at(-1) === loop.nodes.at(-1) ? exits.at(-1) : exits[0];
    const [head, tail, departures]: [Code, Code, Departure[]] = [[], [], []];
    this.#begin(params, paramUses, head);
    let part = head;
    for (const node of loop.nodes) {
      if (isDue()) yield;
      if (node.kind === 'instruction') this.#placer.place(node, part, weight);
      else if (node.kind !== 'exit') yield* this.#nodes([node], part, weight);
      else {
        const departure = this.#test(node.test, node.edge.values, part, weight);
        departures.splice(node === turn ? 0 : Infinity, 0, departure);
        passOver(node.edge);
        state.releaseDead();
        if (node === turn) part = tail;
      }
    }
    passOver(back);
    part.push(...mover.along(state.snapshot(), start, back.values, carried, weight));
    forgetWishes();
    placer.circuit = outer;
    adoptOutlook(loop.leaving);

    const [top, first, bottom, after] = [new Label(), new Label(), new Label(), new Label()];
    if (tail.length > 0) code.push(this.#jump(first));
    const isAligned = loop.isInnermost && !loop.isBrief && weight >= 1;
    if (isAligned) code.push(placed(this.#architecture.align, 0, [], 0, bottom));
    code.push(top, tail, tail.length > 0 ? first : [], head);
    const targets = living(results, firstUses);
    if (!turn) code.push(this.#jump(top));
    if (isAligned) code.push(bottom);
    const joined = arrangeJoin(state, departures, targets, outer);
    departures.forEach((departure, index) => {
      const { jump, place, registers, values } = departure;
      const moves = mover.along(registers, joined, values, targets, outerWeight);
      if (index > 0) return this.#aim(departure, after, moves);
      place.push({ ...jump, immediate: jump.immediate ^ 1, label: top });
      code.push(moves);
    });
    if (departures.length > 1) code.push(after);
    this.#begin(results, firstUses, code);
  }

  /** Inside the loop, each family wishes for the register that it starts a pass in. Gives what undoes that. */
  #enter(start: Snapshot, { entry, back }: Loop): () => void {
    const [registers, wishes] = [new RegisterSet(), start.map(({ value }) => value.family!.register)];
    for (const { value, register } of start) {
      registers.add(register);
      value.family!.register = register;
    }
    this.#placer.circuit = {
      start: entry.position,
      end: back.position,
      registers,
      residents: new Set(start.map(({ value }) => value)),
    };
    return () => start.forEach(({ value }, at) => wishes[at]! >= 0 && (value.family!.register = wishes[at]!));
  }
}
