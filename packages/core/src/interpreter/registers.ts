const F32_INFINITY = 0x7f800000;
const F32_NAN = 0x7fc00000;
const F64_NAN_HIGH_WORD = 0x7ff80000;

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** One thread's values, each in a double. An f32 NaN keeps its own bits in the low word, as widening would change them. */
export class Registers {
  readonly values: Float64Array;
  readonly #words: Int32Array;

  constructor(initial: readonly number[]) {
    this.values = Float64Array.from(initial);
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
