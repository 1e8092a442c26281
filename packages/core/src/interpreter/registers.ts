const F32_INFINITY = 0x7f800000;
const F32_NAN = 0x7fc00000;
const F64_NAN_HIGH_WORD = 0x7ff80000;

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/**
 * One thread's values, each in a double.
 *
 * An integer holds the value that JavaScript would have, which may be past 32 bits: its low 32 bits are the
 * IR's value. An f32 NaN keeps its own bits in the low word, as widening it would change some of them.
 */
export class Registers {
  readonly values: Float64Array;
  /** For an integer outside i32: the number of the instruction that overflowed plus one, or 0 for a u32. */
  readonly overflows: Int32Array;
  readonly #words: Int32Array;

  constructor(initial: readonly number[]) {
    this.values = Float64Array.from(initial);
    this.overflows = new Int32Array(initial.length);
    this.#words = new Int32Array(this.values.buffer);
  }

  f32Bits(register: number): number {
    const value = this.values[register]!;
    if (Number.isNaN(value)) {
      const kept = this.#words[2 * register]!;
      return isNaNBits(kept) ? kept : F32_NAN;
    }
    float[0] = value;
    return floatBits[0]!;
  }

  setF32Bits(register: number, bits: number): void {
    if (isNaNBits(bits)) {
      this.#words[2 * register] = bits;
      this.#words[2 * register + 1] = F64_NAN_HIGH_WORD;
    } else {
      floatBits[0] = bits;
      this.values[register] = float[0]!;
    }
  }
}

function isNaNBits(bits: number): boolean {
  return (bits & 0x7fffffff) > F32_INFINITY;
}
