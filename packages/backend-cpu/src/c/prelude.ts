import { ELEMENTS, type ElementType } from '@lanewise/core/compiler';
import type { Form } from '../machine/program.js';

/** What a C scalar, or a lane of a C vector, can be. */
export type Lane = ElementType | Form;

const INTEGERS: Readonly<Record<number, string>> = { 1: 'char', 2: 'short', 4: 'int', 8: 'long long' };

function elementOf(lane: Lane): ElementType {
  return lane === 'bool' ? 'i32' : lane === 'pointer' ? 'u64' : lane;
}

export function scalarType(lane: Lane): string {
  if (lane === 'pointer') return 'void *';
  const { bytes, integer } = ELEMENTS[elementOf(lane)];
  if (!integer) return bytes === 4 ? 'float' : 'double';
  return `${integer.isSigned ? (bytes === 1 ? 'signed ' : '') : 'unsigned '}${INTEGERS[bytes]}`;
}

/** The statements of a function, for what one expression cannot say. */
export interface Body {
  readonly body: string;
}

const HEADER = `typedef unsigned long long u64;
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#if defined(__clang__)
#define SHUFFLE(indices, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#define PERMUTE(type, a, b) ({ type x = a, y = b, r; for (int l = 0; l < sizeof r; l++) r[l] = x[y[l]]; r; })
#else
#define PERMUTE(type, a, b) __builtin_shuffle(a, b)
#define SHUFFLE(indices, a, b, ...) __builtin_shuffle(a, b, (indices){__VA_ARGS__})
#endif
#if defined(__FP_FAST_FMAF) || defined(__FMA__) || defined(__ARM_FEATURE_FMA)
#define FUSED(builtin, a, b, c) builtin(a, b, c)
#else
#define FUSED(builtin, a, b, c) ((a) * (b) + (c))
#endif`;

/** The types and functions that a kernel turns out to need. No header is included: parsing one costs a second. */
export class Prelude {
  readonly #definitions = new Map<string, string>();

  /** The C type for `count` lanes. */
  type(lane: Lane, count: number): string {
    if (count === 1) return scalarType(lane);
    const name = `${elementOf(lane)}x${count}`;
    return this.#once(
      name,
      () =>
        `typedef ${scalarType(lane)} ${name} __attribute__((vector_size(${ELEMENTS[elementOf(lane)].bytes * count})));`,
    );
  }

  /** The type of a register of this size, which for a scalar is 0. */
  register(lane: Lane, words: number): string {
    return this.type(lane, words === 0 ? 1 : (4 * words) / ELEMENTS[elementOf(lane)].bytes);
  }

  /** A vector at any address. */
  unaligned(lane: Lane, count: number): string {
    const vector = this.type(lane, count);
    const name = `${elementOf(lane)}x${count}u`;
    return this.#once(name, () => `typedef ${vector} ${name} __attribute__((aligned(1)));`);
  }

  /** Defines a function at its first use, and returns its name. */
  define(name: string, write: () => Body & { returns: string; params: string }): string {
    return this.#once(name, () => {
      const { returns, params, body } = write();
      return `INLINE ${returns} ${name}(${params}) { ${body} }`;
    });
  }

  toString(): string {
    return [HEADER, ...this.#definitions.values()].join('\n');
  }

  /** What `write` itself needs is defined first. */
  #once(name: string, write: () => string): string {
    if (!this.#definitions.has(name)) this.#definitions.set(name, write());
    return name;
  }
}

export function listLanes(count: number, lane: (index: number) => string | number): string {
  return Array.from({ length: count }, (_, index) => lane(index)).join(', ');
}
