/** Which value each register holds, at the point that the allocator has reached. */
import type { Architecture } from './architecture.js';
import { FILE_SIZE, FILES, NEVER, NOWHERE, type File, type Virtual } from './instructions.js';

/** A live value that is in no register is in its slot. One that `isSaved` is in both. */
export interface Holding {
  readonly value: Virtual;
  readonly register: number;
  readonly isSaved: boolean;
}

export type Snapshot = readonly Holding[];

/** A set of registers, as bits for each file. */
export class RegisterSet {
  readonly bits: number[] = [0, 0, 0];

  has(register: number): boolean {
    return ((this.bits[register >> 5]! >> register) & 1) === 1;
  }

  add(register: number): void {
    this.bits[register >> 5]! |= 1 << register;
  }

  delete(register: number): void {
    this.bits[register >> 5]! &= ~(1 << register);
  }

  clear(): void {
    this.bits[0] = this.bits[1] = this.bits[2] = 0;
  }
}

export class RegisterState {
  /** Those that the allocator may use, for each file. */
  readonly orders: readonly (readonly number[])[];
  readonly everUsed: RegisterSet = new RegisterSet();
  readonly #all: readonly number[];
  readonly #held = Array<Holding | undefined>(FILES.length * FILE_SIZE).fill(undefined);

  constructor({ files }: Architecture) {
    this.orders = FILES.map(
      (file) => files[file]?.registers.map((number) => file * FILE_SIZE + number) ?? [],
    );
    this.#all = this.orders.flat();
  }

  at(register: number): Holding | undefined {
    return this.#held[register];
  }

  hold(value: Virtual, register: number, isSaved: boolean): void {
    this.#held[register] = { value, register, isSaved };
    value.register = register;
    this.everUsed.add(register);
  }

  release(value: Virtual): void {
    if (value.register === NOWHERE) return;
    this.#held[value.register] = undefined;
    value.register = NOWHERE;
  }

  releaseDead(): void {
    for (const register of this.#all) {
      const value = this.#held[register]?.value;
      if (value?.next === NEVER) this.release(value);
    }
  }

  /** `wished` if that is free, or else one that is not `avoided` if there is any. Never a `locked` one. */
  findFree(file: File, wished: number, locked: RegisterSet, avoided: RegisterSet): number {
    if (wished !== NOWHERE && !this.#held[wished] && !locked.has(wished)) return wished;
    let found = NOWHERE;
    for (const register of this.orders[file]!) {
      if (this.#held[register] || locked.has(register)) continue;
      if (!avoided.has(register)) return register;
      if (found === NOWHERE) found = register;
    }
    return found;
  }

  countFree(file: File): number {
    let count = 0;
    for (const register of this.orders[file]!) if (!this.#held[register]) count++;
    return count;
  }

  snapshot(): Snapshot {
    const holdings: Holding[] = [];
    for (const register of this.#all) if (this.#held[register]) holdings.push(this.#held[register]);
    return holdings;
  }

  restore(snapshot: Snapshot): void {
    for (const register of this.#all) if (this.#held[register]) this.release(this.#held[register].value);
    for (const holding of snapshot) {
      this.#held[holding.register] = holding;
      holding.value.register = holding.register;
    }
  }
}
