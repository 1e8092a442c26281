/** Gives one instruction its registers. When there is none free, the value that is wanted last makes way. */
import {
  address,
  FILE_SIZE,
  GENERAL,
  NEVER,
  NOWHERE,
  placed,
  type Address,
  type Instruction,
  type Operand,
  type Placed,
  type Virtual,
} from './instructions.js';
import { FAR } from './liveness.js';
import type { Code, Mover } from './moves.js';
import { RegisterSet, type Holding, type RegisterState } from './register-state.js';

/** The loop that the allocator is in. */
export interface Circuit {
  /** The positions of its entry and its back edge. */
  readonly start: number;
  readonly end: number;
  /** The values that each pass starts with in registers, and those registers. */
  readonly residents: ReadonlySet<Virtual>;
  readonly registers: RegisterSet;
}

/** A value that an instruction could read from memory is loaded only if it is wanted again within this many. */
const SOON = 48;

export class Placer {
  circuit: Circuit = { start: 0, end: FAR, residents: new Set(), registers: new RegisterSet() };
  readonly #state: RegisterState;
  readonly #mover: Mover;
  readonly #locked = new RegisterSet();
  #code: Code = [];
  #position = 0;
  #weight = 1;

  constructor(state: RegisterState, mover: Mover) {
    this.#state = state;
    this.#mover = mover;
  }

  /** Adds the instruction to `code`, with what must come before it. */
  place(instruction: Instruction, code: Code, weight: number): void {
    if (instruction.isRemoved) return;
    const { opcode, operands, reads, nexts, result } = instruction;
    const state = this.#state;
    const locked = this.#locked;
    this.#code = code;
    this.#position = instruction.position;
    this.#weight = weight;
    if (opcode.clobbers) this.#vacate(opcode.clobbers);
    for (const { register } of reads) if (register !== NOWHERE) locked.add(register);
    const inMemory = opcode.memory ? this.#leftInMemory(instruction) : undefined;
    for (const value of reads) if (value.register === NOWHERE && value !== inMemory) this.#fetch(value);
    const list = operands.map((operand) => this.#operand(operand));
    for (let at = 0; at < reads.length; at++) reads[at]!.next = nexts[at]!;

    let register = opcode.ties ? this.#tie(instruction, list) : NOWHERE;
    for (const value of reads) if (value.next === NEVER) state.release(value);
    if (!opcode.isEarly) locked.clear();
    if (result) {
      if (register === NOWHERE) register = this.#take(result);
      list.unshift(register % FILE_SIZE);
    }
    locked.clear();
    code.push(placed(opcode, instruction.size, list, instruction.immediate, instruction.label));
    if (!result) return;
    result.next = instruction.firstUse;
    state.hold(result, register, false);
    if (result.family!.register === NOWHERE) result.family!.register = register;
    if (result.next === NEVER) state.release(result);
    else code.push({ born: result, register });
  }

  #operand(operand: Operand): number | Address<number> {
    if (operand.kind === 'virtual') {
      if (operand.register !== NOWHERE) return operand.register % FILE_SIZE;
      return operand.recipe?.home ?? this.#mover.addressOf(operand.slot!);
    }
    const { base, offset, index, scale } = operand;
    return address<number>(base.kind === 'virtual' ? base.register : base, offset, index?.register, scale);
  }

  #leftInMemory({ opcode, operands, reads, nexts, position }: Instruction): Virtual | undefined {
    if (operands.some(({ kind }) => kind === 'address')) return undefined;
    let [chosen, latest]: [Virtual | undefined, number] = [undefined, 0];
    for (let at = 0; at < reads.length; at++) {
      const value = reads[at]!;
      if (value.register !== NOWHERE || !((opcode.memory! >> at) & 1) || nexts[at]! < latest) continue;
      if ((value.recipe && !value.recipe.home) || reads.indexOf(value) !== reads.lastIndexOf(value)) continue;
      [chosen, latest] = [value, nexts[at]!];
    }
    const isWantedSoon = latest < Math.min(position + SOON, this.circuit.end);
    return chosen && isWantedSoon && this.#state.countFree(chosen.file) > 2 ? undefined : chosen;
  }

  /** Gives the register of an operand that the result may overwrite, or of a copy of one. */
  #tie({ opcode, operands, result }: Instruction, list: Placed['operands'][number][]): number {
    const state = this.#state;
    let [best, bestScore] = [NOWHERE, -1];
    for (let at = 0; at < operands.length; at++) {
      if (!((opcode.ties! >> at) & 1) || typeof list[at] !== 'number') continue;
      const { next, register } = operands[at] as Virtual;
      const score = next < NEVER ? 0 : register === result!.family!.register ? 2 : 1;
      if (score >= bestScore) [best, bestScore] = [at, score];
    }
    const value = operands[best] as Virtual;
    const { register } = value;
    const isSpare = (): boolean =>
      state.at(register)!.isSaved && (this.#nextOf(value) >= FAR || state.countFree(value.file) === 0);
    if (value.next === NEVER || isSpare()) {
      state.release(value);
      return register;
    }
    const copy = this.#take(result!);
    this.#code.push(this.#mover.move(result!, copy, register));
    list[best] = copy % FILE_SIZE;
    return copy;
  }

  #fetch(value: Virtual): void {
    const register = this.#take(value);
    this.#code.push(this.#mover.move(value, register, value.recipe ?? value.slot!));
    this.#state.hold(value, register, true);
    this.#locked.add(register);
  }

  #vacate(clobbers: number): void {
    const [state, locked] = [this.#state, this.#locked];
    locked.bits[GENERAL] = clobbers;
    state.everUsed.bits[GENERAL]! |= clobbers;
    for (const register of state.orders[GENERAL]!) {
      const holding = locked.has(register) ? state.at(register) : undefined;
      if (!holding) continue;
      const { value, isSaved } = holding;
      const other = this.#take(value);
      this.#code.push(this.#mover.move(value, other, register));
      state.release(value);
      state.hold(value, other, isSaved);
    }
  }

  /** A free register for the value. */
  #take({ file, family }: Virtual): number {
    const [state, locked] = [this.#state, this.#locked];
    const free = state.findFree(file, family!.register, locked, this.circuit.registers);
    if (free !== NOWHERE) return free;
    let [victim, furthest]: [Holding | undefined, number] = [undefined, -1];
    for (const register of state.orders[file]!) {
      if (locked.has(register)) continue;
      const holding = state.at(register)!;
      const { value, isSaved } = holding;
      const isCheap = isSaved || value.isStoredAtOnce || value.weight < this.#weight;
      const distance = (this.#nextOf(value) - this.#position) * (isCheap ? 2 : 1);
      if (distance > furthest) [victim, furthest] = [holding, distance];
    }
    const { value, register } = victim!;
    if (this.#mover.needsStore(victim!, this.#weight))
      this.#code.push(this.#mover.move(value, value.slot!, register));
    state.release(value);
    return register;
  }

  /** What the loop reads from outside counts as wanted at its back edge, but only a resident is. */
  #nextOf(value: Virtual): number {
    const { start, end, residents } = this.circuit;
    return value.next === end && value.start < start && !residents.has(value) ? FAR : value.next;
  }
}
