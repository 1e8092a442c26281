import { ELEMENTS, type ArrayElement, type Coding, type NumberArray } from '../ir/elements.js';
import type { AtomicOp } from '../ir/nodes.js';
import type { Registers } from './registers.js';

const ATOMICS: Readonly<Record<AtomicOp, (old: number, value: number, expected: number) => number>> = {
  add: (old, value) => old + value,
  sub: (old, value) => old - value,
  min: (old, value) => Math.min(old, value),
  max: (old, value) => Math.max(old, value),
  and: (old, value) => old & value,
  or: (old, value) => old | value,
  xor: (old, value) => old ^ value,
  exchange: (_, value) => value,
  compareExchange: (old, value, expected) => (old === expected ? value : old),
};

/** One array's elements. Callers check the bounds. */
export class Memory {
  readonly length: number;
  readonly #element: ArrayElement;
  readonly #coding: Coding | undefined;
  readonly #data: NumberArray;

  constructor(element: ArrayElement, bytes: ArrayBufferView) {
    const { bytes: size, storage, coding } = ELEMENTS[element];
    this.length = Math.floor(bytes.byteLength / size);
    this.#element = element;
    this.#coding = coding;
    // As in a register, an f32 is held as its bits and a u32 as signed.
    const held = size === 4 ? ELEMENTS.i32.storage : storage;
    this.#data = new held(bytes.buffer, bytes.byteOffset, this.length);
  }

  static zeros(element: ArrayElement, length: number): Memory {
    return new Memory(element, new Uint8Array(length * ELEMENTS[element].bytes));
  }

  clear(): void {
    this.#data.fill(0);
  }

  load(index: number, registers: Registers, target: number): void {
    const held = this.#data[index]!;
    if (this.#element === 'f32') registers.setF32Bits(target, held);
    else registers.values[target] = this.#coding ? this.#coding.fromBits(held) : held;
  }

  /** Returns whether the element changed. */
  store(index: number, registers: Registers, source: number): boolean {
    const [data, value] = [this.#data, registers.values[source]!];
    const old = data[index]!;
    if (this.#element === 'f32') data[index] = registers.f32Bits(source);
    else data[index] = this.#coding ? this.#coding.toBits(value) : value;
    return !Object.is(old, data[index]);
  }

  /** Leaves the old element in `target`. */
  update(
    op: AtomicOp,
    index: number,
    registers: Registers,
    target: number,
    expected: number,
    source: number,
  ): void {
    const { values } = registers;
    const read = (register: number): number =>
      this.#element === 'u32' ? values[register]! >>> 0 : values[register]!;
    const old = this.#data[index]!;
    this.load(index, registers, target);
    values[target] = ATOMICS[op](read(target), read(source), read(expected));
    this.store(index, registers, target);
    if (this.#element === 'f32') registers.setF32Bits(target, old);
    else values[target] = old;
  }
}
