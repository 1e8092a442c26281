import { fromHalfBits, toHalfBits } from '../ir/half.js';
import type { AtomicOp, ElementType, TableArray } from '../ir/nodes.js';
import { ELEMENTS } from '../ir/values.js';
import type { Registers } from './registers.js';

type Elements = Int32Array | Uint8Array | Int8Array | Uint16Array | Float64Array;

/** f32 and f16 are held as their bits, and u32 as signed, as in a register. */
const STORAGE: Readonly<
  Record<ElementType, new (buffer: ArrayBuffer, offset: number, length: number) => Elements>
> = {
  f32: Int32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Int32Array,
  u8: Uint8Array,
  i8: Int8Array,
  f16: Uint16Array,
};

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
  readonly #element: ElementType;
  readonly #data: Elements;

  constructor(element: ElementType, bytes: ArrayBufferView) {
    this.length = Math.floor(bytes.byteLength / ELEMENTS[element].bytes);
    this.#element = element;
    this.#data = new STORAGE[element](bytes.buffer as ArrayBuffer, bytes.byteOffset, this.length);
  }

  static zeros(element: ElementType, length: number): Memory {
    return new Memory(element, new Uint8Array(length * ELEMENTS[element].bytes));
  }

  static ofTable({ element, values }: TableArray): Memory {
    if (element === 'f64') return new Memory('f64', Float64Array.from(values));
    if (ELEMENTS[element].loadsAs === 'f32') return new Memory('f32', Float32Array.from(values));
    return new Memory('i32', Int32Array.from(values));
  }

  clear(): void {
    this.#data.fill(0);
  }

  load(index: number, registers: Registers, target: number): void {
    if (this.#element === 'f32') registers.setF32Bits(target, this.#data[index]!);
    else if (this.#element === 'f16') registers.values[target] = fromHalfBits(this.#data[index]!);
    else registers.values[target] = this.#data[index]!;
  }

  /** Returns whether the element changed. */
  store(index: number, registers: Registers, source: number): boolean {
    const data = this.#data;
    const old = data[index]!;
    if (this.#element === 'f32') data[index] = registers.f32Bits(source);
    else if (this.#element === 'f16') data[index] = toHalfBits(registers.values[source]!);
    else data[index] = registers.values[source]!;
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
    if (this.#element === 'f32') {
      const old = this.#data[index]!;
      registers.setF32Bits(target, old);
      values[target] = values[target]! + values[source]!;
      this.store(index, registers, target);
      registers.setF32Bits(target, old);
      return;
    }
    const read = (register: number): number =>
      this.#element === 'u32' ? values[register]! >>> 0 : values[register]! | 0;
    values[target] = this.#data[index]!;
    this.#data[index] = ATOMICS[op](read(target), read(source), read(expected));
  }
}
