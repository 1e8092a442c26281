/** Carries values between registers and the frame, one at a time or all at once along an edge. */
import type { Architecture } from './architecture.js';
import type { Label } from './assembler.js';
import {
  address,
  FILE_SIZE,
  NEVER,
  NOWHERE,
  placed,
  Slot,
  type Address,
  type Placed,
  type Recipe,
  type Virtual,
} from './instructions.js';
import { RegisterSet, type Holding, type RegisterState, type Snapshot } from './register-state.js';

/** Where a value has just been made. It is stored here if that proves cheaper than where it loses its register. */
export interface Birth {
  readonly born: Virtual;
  readonly register: number;
}

export type Code = (Placed | Label | Birth | Code)[];

type Source = number | Slot | Recipe;

interface Move {
  readonly value: Virtual;
  readonly to: number | Slot;
  from: Source;
}

export class Mover {
  /** Those that the code refers to. */
  readonly slots: Set<Slot> = new Set();
  readonly #architecture: Architecture;
  readonly #state: RegisterState;
  /** For a value that breaks a cycle, and for a register that is borrowed. */
  readonly #spares: readonly [Slot, Slot];

  constructor(architecture: Architecture, state: RegisterState) {
    this.#architecture = architecture;
    this.#state = state;
    const bytes = 4 * architecture.target.width;
    this.#spares = [Slot.lasting(bytes), Slot.lasting(bytes)];
  }

  addressOf(slot: Slot): Address<number> {
    this.slots.add(slot);
    return address<number>(slot);
  }

  /** One end is a register. */
  move({ file, bytes }: Pick<Virtual, 'file' | 'bytes'>, to: number | Slot, from: Source): Placed {
    const { copy, load, store } = this.#architecture.files[file]!;
    if (typeof to !== 'number')
      return placed(store, bytes, [this.addressOf(to), (from as number) % FILE_SIZE]);
    const target = to % FILE_SIZE;
    if (typeof from === 'number') return placed(copy, bytes, [target, from % FILE_SIZE]);
    if (from instanceof Slot)
      return placed(load, Math.min(bytes, from.bytes), [target, this.addressOf(from)]);
    return placed(from.opcode, from.size, [target, ...(from.operands ?? [])], from.immediate);
  }

  /** Whether a value that is to be in its slot must be stored now, at a place of this weight. */
  needsStore({ value, isSaved }: Holding, weight: number): boolean {
    if (isSaved || value.recipe) return false;
    value.isStoredAtOnce ||= value.weight <= weight;
    return !value.isStoredAtOnce;
  }

  /** The code that turns the registers of `from` into those of `to`, while `values` become `targets`. */
  along(
    from: Snapshot,
    to: Snapshot,
    values: readonly Virtual[],
    targets: readonly (Virtual | undefined)[],
    weight: number,
  ): Code {
    if (targets.length === 0 && from.length === to.length && from.every((holding, at) => holding === to[at]))
      return [];
    const [before, after] = [byValue(from), byValue(to)];
    const sourceOf = (value: Virtual): Source => before.get(value)?.register ?? value.recipe ?? value.slot!;
    const moves: Move[] = [];
    const add = (value: Virtual, place: Move['to'], source: Source): void => {
      if (place !== source) moves.push({ value, to: place, from: source });
    };
    targets.forEach((target, index) => {
      if (!target) return;
      const [value, register] = [values[index]!, after.get(target)?.register];
      after.delete(target);
      const isThere = value.slot === target.slot && (before.get(value)?.isSaved || value.isStoredAtOnce);
      if (register !== undefined || !isThere) add(target, register ?? target.slot!, sourceOf(value));
    });
    for (const { value, register } of after.values()) add(value, register, sourceOf(value));
    for (const holding of from) {
      const { value, register } = holding;
      const isWantedSaved = value.next < NEVER && (after.get(value)?.isSaved ?? true);
      if (isWantedSaved && this.needsStore(holding, weight)) add(value, value.slot!, register);
    }
    if (moves.length === 0) return [];
    const busy = new RegisterSet();
    for (const { register } of [...from, ...to]) busy.add(register);
    return this.#inParallel(moves, busy);
  }

  /** Each move waits for those that read its destination. */
  #inParallel(moves: readonly Move[], busy: RegisterSet): Code {
    const code: Code = [];
    const readers = new Map<Source, number>();
    for (const { from } of moves) readers.set(from, (readers.get(from) ?? 0) + 1);
    const pending = new Map<Source, Move>(moves.map((move) => [move.to, move]));
    const runFrom = (place: Source): void => {
      for (let move = pending.get(place); move && !readers.get(move.to); move = pending.get(move.from)) {
        pending.delete(move.to);
        readers.set(move.from, readers.get(move.from)! - 1);
        this.#write(code, move, busy);
      }
    };
    for (const { to } of moves) runFrom(to);
    // Only cycles are left.
    for (const move of pending.values()) {
      const { value, from } = move;
      const idle = this.#idle(value, busy);
      const aside = idle === NOWHERE ? this.#spares[0] : idle;
      if (idle !== NOWHERE) busy.add(idle);
      this.#write(code, { value, to: aside, from }, busy);
      move.from = aside;
      readers.set(from, 0).set(aside, 1);
      runFrom(from);
      if (idle !== NOWHERE) busy.delete(idle);
    }
    return code;
  }

  #write(code: Code, { value, to, from }: Move, busy: RegisterSet): void {
    if (typeof to === 'number' || typeof from === 'number') return void code.push(this.move(value, to, from));
    const idle = this.#idle(value, busy);
    const register = idle === NOWHERE ? this.#state.orders[value.file]![0]! : idle;
    const whole = { file: value.file, bytes: this.#architecture.files[value.file]!.bytes };
    if (idle === NOWHERE) code.push(this.move(whole, this.#spares[1], register));
    code.push(this.move(value, register, from), this.move(value, to, register));
    if (idle === NOWHERE) code.push(this.move(whole, register, this.#spares[1]));
  }

  #idle({ file }: Virtual, busy: RegisterSet): number {
    const register = this.#state.orders[file]!.find((one) => !busy.has(one)) ?? NOWHERE;
    if (register !== NOWHERE) this.#state.everUsed.add(register);
    return register;
  }
}

function byValue(snapshot: Snapshot): Map<Virtual, Holding> {
  const holdings = new Map<Virtual, Holding>();
  for (const holding of snapshot) holdings.set(holding.value, holding);
  return holdings;
}
