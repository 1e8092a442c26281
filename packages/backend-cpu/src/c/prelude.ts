import type { ElementType } from '@lanewise/core/compiler';

/** What a lane of a C vector can be. Narrow floats have become u16 by now. */
export type LaneType = ElementType;

const LANE_TYPES: Partial<Record<LaneType, { c: string; bytes: number }>> = {
  f32: { c: 'float', bytes: 4 },
  f64: { c: 'double', bytes: 8 },
  i32: { c: 'int', bytes: 4 },
  u32: { c: 'unsigned', bytes: 4 },
  i64: { c: 'long long', bytes: 8 },
  u64: { c: 'unsigned long long', bytes: 8 },
  u8: { c: 'unsigned char', bytes: 1 },
  i8: { c: 'signed char', bytes: 1 },
  u16: { c: 'unsigned short', bytes: 2 },
  i16: { c: 'short', bytes: 2 },
};

export function scalarType(lane: LaneType): string {
  return LANE_TYPES[lane]!.c;
}

export function bytesOf(lane: LaneType, count = 1): number {
  return LANE_TYPES[lane]!.bytes * count;
}

/** A body that applies where its preprocessor condition holds. */
export type Variant = readonly [condition: string, body: string];

/** The condition under which x86 has instructions for vectors of this many bytes. */
export function onX86(bytes: number): string {
  return bytes === 64 ? 'defined(__AVX512DQ__)' : 'defined(__AVX2__)';
}

/** The address is summed as an integer, since C allows no pointer outside its array. */
export function prefetchText(
  pointer: string,
  index: string,
  elementBytes: number,
  bytesPast: number,
): string {
  return `__builtin_prefetch((const void *)((u64)${pointer} + (u64)(${index}) * ${elementBytes} + ${bytesPast}));`;
}

const HEADER = `typedef long long i64;
typedef unsigned long long u64;
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#if defined(__clang__)
#define SHUFFLE(indices, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(indices, a, b, ...) __builtin_shuffle(a, b, (indices){__VA_ARGS__})
#endif
#if !defined(__has_builtin)
#define __has_builtin(name) 0
#endif`;

/** The types and functions that a kernel turns out to need. No header is included: parsing one costs a second. */
export class Prelude {
  readonly #definitions = new Map<string, string>();

  /** The C type for `count` lanes. */
  type(lane: LaneType, count: number): string {
    if (count === 1) return scalarType(lane);
    const name = `${lane}x${count}`;
    return this.#once(
      name,
      () => `typedef ${scalarType(lane)} ${name} __attribute__((vector_size(${bytesOf(lane, count)})));`,
    );
  }

  /** The same, at any address. */
  unaligned(lane: LaneType, count: number): string {
    const vector = this.type(lane, count);
    return this.#once(`${vector}u`, () => `typedef ${vector} ${vector}u __attribute__((aligned(1)));`);
  }

  /** The integer vector that a comparison of such vectors gives. */
  bitsType(lane: LaneType, count: number): string {
    return this.type(lane === 'f64' ? 'i64' : 'i32', count);
  }

  /** Defines a function at its first use, and returns its name. The last body is the portable one. */
  define(
    name: string,
    write: () => {
      returns: string;
      params: string;
      body: string;
      variants?: readonly Variant[];
      outOfLine?: boolean;
    },
  ): string {
    return this.#once(name, () => {
      const { returns, params, body, variants = [], outOfLine } = write();
      const head = `${outOfLine ? 'OUT_OF_LINE' : 'INLINE'} ${returns} ${name}(${params}) {`;
      if (variants.length === 0) return `${head} ${body} }`;
      const cases = variants.map(
        ([condition, text], index) => `#${index ? 'elif' : 'if'} ${condition}\n  ${text}`,
      );
      return [head, ...cases, `#else\n  ${body}\n#endif\n}`].join('\n');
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
