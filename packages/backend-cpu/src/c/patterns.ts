/** Gathers and scatters of 32-bit elements whose indices are likely to follow a pattern, by masked vector moves. */
import type { IndexPattern } from '../lowering/program.js';
import { listLanes, onX86, prefetchText, type Prelude } from './prelude.js';
import { VectorFunctions } from './vector-functions.js';

/** Runs are mostly the rows of a tile, which are too many for the processor's own prefetcher. */
const BYTES_AHEAD = 192;

/** The C of one array's accesses. */
export interface PatternTypes {
  readonly stored: string;
  readonly values: string;
  readonly count: number;
}

/** Each function has the parameters of `byLane`, and calls it when the indices turn out otherwise. */
export class Patterns {
  readonly #prelude: Prelude;
  readonly #types: PatternTypes;
  readonly #ints: VectorFunctions;
  readonly #ramp: string;

  constructor(prelude: Prelude, types: PatternTypes) {
    this.#prelude = prelude;
    this.#types = types;
    this.#ints = new VectorFunctions(prelude, 'i32', types.count);
    this.#ramp = `(${this.#ints.type}){${listLanes(types.count, (lane) => lane)}}`;
  }

  gather(pattern: IndexPattern, byLane: string): string {
    const { stored, values, count } = this.#types;
    const { type: ints } = this.#ints;
    return this.#prelude.define(`${pattern}_${byLane}`, () => {
      const [load, fallback] = [this.#maskedLoad(), `return ${byLane}(p, i, m);`];
      const bodies: Record<IndexPattern, () => string> = {
        consecutive: () => `return (${values})${load}(p + i[0], m);`,
        runs: () =>
          `${ints} d = i - ${this.#ramp}, head = m & (d == d[0]), tail = m & (d == d[${count - 1}]); ` +
          `${prefetchText('p', `d[${count - 1}]`, 4, BYTES_AHEAD)} ` +
          `if (__builtin_expect(${this.#ints.any()}(m & ~(head | tail)), 0)) ${fallback} ` +
          `return (${values})(${load}(p + d[0], head) | ${load}(p + d[${count - 1}], tail));`,
        flipped: () =>
          `${this.#unlessFlipped()} ${fallback} ` +
          `return (${values})${this.#permute()}(${load}(p + (i[0] & -${count}), ${this.#permute()}(m, i)), i);`,
      };
      return {
        returns: values,
        params: `const ${stored} *p, ${ints} i, ${ints} m`,
        variants: [[onX86(count * 4), bodies[pattern]()]],
        body: fallback,
      };
    });
  }

  flippedScatter(byLane: string, maskedStore: string): string {
    const { stored, values, count } = this.#types;
    const { type: ints } = this.#ints;
    return this.#prelude.define(`flipped_${byLane}`, () => {
      const [permute, fallback] = [this.#permute(), `${byLane}(p, i, m, a);`];
      const whole = `${maskedStore}(p + (i[0] & -${count}), (${values})${permute}((${ints})a, i), ${permute}(m, i));`;
      return {
        returns: 'void',
        params: `${stored} *p, ${ints} i, ${ints} m, ${values} a`,
        variants: [[onX86(count * 4), `${this.#unlessFlipped()} ${fallback} else ${whole}`]],
        body: fallback,
      };
    });
  }

  /** Flipped indices fill one aligned block, in an order that is its own inverse. */
  #unlessFlipped(): string {
    return `if (__builtin_expect(${this.#ints.any()}(i != (${this.#ramp} ^ i[0])), 0))`;
  }

  /** Lanes outside the mask touch no memory, and give 0. */
  #maskedLoad(): string {
    const { count } = this.#types;
    const { type: ints } = this.#ints;
    return this.#prelude.define(`loadSome_${ints}`, () => {
      const floats = this.#prelude.type('f32', count);
      const load =
        count === 16
          ? `loadups512_mask((const float *)p, (${floats}){0}, ${this.#ints.laneBits()}(m))`
          : `maskloadps${count === 8 ? '256' : ''}((const ${floats} *)p, m)`;
      return this.#onlyOnX86(`const void *p, ${ints} m`, `return (${ints})__builtin_ia32_${load};`);
    });
  }

  /** Lane `n` is the lane of `a` that the low bits of `i[n]` name. */
  #permute(): string {
    const { count } = this.#types;
    const { type: ints } = this.#ints;
    const c = count === 16 ? 'v' : 'x';
    const instruction = count === 4 ? 'vpermilps %2, %1, %0' : 'vpermd %1, %2, %0';
    return this.#prelude.define(`permute_${ints}`, () =>
      this.#onlyOnX86(
        `${ints} a, ${ints} i`,
        `${ints} r; __asm__("${instruction}" : "=${c}"(r) : "${c}"(a), "${c}"(i)); return r;`,
      ),
    );
  }

  #onlyOnX86(params: string, body: string): ReturnType<Parameters<Prelude['define']>[1]> {
    const variants = [[onX86(this.#types.count * 4), body] as const];
    return { returns: this.#ints.type, params, variants, body: '__builtin_trap();' };
  }
}
