/**
 * Functions on one machine vector, for what C's vector operators cannot say. Each has a portable body. x86
 * variants are assembly where GCC and Clang name the built-in differently.
 */
import { bytesOf, listLanes, onX86, type Prelude, type Variant } from './prelude.js';
import type { ValueLane } from './registers.js';
import { builtin, HAS_FMA } from './scalar-ops.js';

const ROUNDING_MODES: Readonly<Record<string, number>> = { rint: 8, floor: 9, ceil: 10, trunc: 11 };

/** The functions for vectors of `count` lanes of one type. Each method defines one and gives its name. */
export class VectorFunctions {
  readonly type: string;
  /** What a comparison gives. */
  readonly bits: string;
  readonly #prelude: Prelude;
  readonly #lane: ValueLane;
  readonly #count: number;
  readonly #bytes: number;

  constructor(prelude: Prelude, lane: ValueLane, count: number) {
    this.type = prelude.type(lane, count);
    this.bits = prelude.bitsType(lane, count);
    this.#prelude = prelude;
    this.#lane = lane;
    this.#count = count;
    this.#bytes = bytesOf(lane, count);
  }

  select(): string {
    const { type, bits } = this;
    const floats = this.#prelude.type('f32', this.#bytes / 4);
    const blend = `return (${type})__builtin_ia32_blendvps${this.#suffix}((${floats})b, (${floats})a, (${floats})m);`;
    return this.#prelude.define(`select_${type}`, () => ({
      returns: type,
      params: `${bits} m, ${type} a, ${type} b`,
      variants: this.#bytes < 64 ? [[onX86(this.#bytes), blend]] : [],
      body: `return (${type})(((${bits})a & m) | ((${bits})b & ~m));`,
    }));
  }

  /** `a < b ? a : b`, or the same with `>`. */
  pick(op: 'min' | 'max', unsigned = false): string {
    const mnemonic = this.#lane === 'i32' ? `vp${op}${unsigned ? 'u' : 's'}d` : `v${op}${this.#precision}`;
    return this.#define(`pick_${op}${unsigned ? 'U' : ''}`, 2, () => {
      const cast = unsigned ? `(${this.#prelude.type('u32', this.#count)})` : '';
      const body = `return ${this.select()}(${cast}a ${op === 'min' ? '<' : '>'} ${cast}b, a, b);`;
      return { variants: [this.#assembly(mnemonic, 2)], body };
    });
  }

  /** As JavaScript's. The two orders of `pick` differ only for NaN and for zeros of unlike sign. */
  floatExtreme(op: 'min' | 'max'): string {
    const { type, bits } = this;
    return this.#define(op, 2, () => {
      const both = `${bits} x = (${bits})${this.pick(op)}(a, b), y = (${bits})${this.pick(op)}(b, a);`;
      return { body: `${both} return (${type})(x | y)${op === 'max' ? ` - (${type})(x ^ y)` : ''};` };
    });
  }

  abs(): string {
    const { type, bits } = this;
    const magnitude = this.#lane === 'f64' ? '0x7fffffffffffffffLL' : '0x7fffffff';
    return this.#define('abs', 1, () =>
      this.#lane === 'i32'
        ? { variants: [this.#assembly('vpabsd', 1)], body: 'return (a ^ (a >> 31)) - (a >> 31);' }
        : { body: `return (${type})((${bits})a & ${magnitude});` },
    );
  }

  /** `name` is libm's. */
  rounding(name: string): string {
    const round = `${this.#bytes === 64 ? 'vrndscale' : 'vround'}${this.#precision} $${ROUNDING_MODES[name]},`;
    const onSse4 = [
      'defined(__SSE4_1__)',
      `return __builtin_ia32_round${this.#precision}(a, ${ROUNDING_MODES[name]});`,
    ] as const;
    return this.#define(name, 1, () => ({
      variants: [
        this.#assembly(name === 'sqrt' ? `vsqrt${this.#precision}` : round, 1),
        [`__has_builtin(__builtin_elementwise_${name})`, `return __builtin_elementwise_${name}(a);`],
        ...(name !== 'sqrt' && this.#bytes === 16 ? [onSse4] : []),
      ],
      body: this.#byLane(`${builtin(name, this.#lane)}(a[l])`),
    }));
  }

  fma(): string {
    const x86 = `__builtin_ia32_vfmadd${this.#precision}${this.#suffix}`;
    return this.#define('fma', 3, () => ({
      variants: [
        [
          `(${HAS_FMA}) && __has_builtin(__builtin_elementwise_fma)`,
          'return __builtin_elementwise_fma(a, b, c);',
        ],
        [
          `defined(__FMA__) && ${onX86(this.#bytes)}`,
          this.#bytes === 64 ? `return ${x86}_mask(a, b, c, -1, 4);` : `return ${x86}(a, b, c);`,
        ],
        [HAS_FMA, this.#byLane(`${builtin('fma', this.#lane)}(a[l], b[l], c[l])`)],
      ],
      body: 'return a * b + c;',
    }));
  }

  /** Truncates floats and saturates, with NaN as 0. C leaves a conversion out of range undefined. */
  toInt(): string {
    const { type, bits } = this;
    const constraint = this.#constraint;
    return this.#prelude.define(`toInt_${type}`, () => ({
      returns: bits,
      params: `${type} a`,
      variants: [
        [
          onX86(this.#bytes),
          `${bits} r; __asm__("vcvttps2dq %1, %0" : "=${constraint}"(r) : "${constraint}"(a)); return (r ^ (a >= 2147483648.0f)) & (a == a);`,
        ],
      ],
      body:
        `${bits} r = __builtin_convertvector((${type})((${bits})a & (${this.abs()}(a) < 2147483648.0f)), ${bits}); ` +
        'return r | ((a >= 2147483648.0f) & 0x7fffffff) | ((a <= -2147483648.0f) & ~0x7fffffff);',
    }));
  }

  /** Of a mask: bit `n` is lane `n`. */
  laneBits(): string {
    const floats = this.#prelude.type('f32', this.#count);
    const x86 = this.#bytes === 64 ? 'cvtd2mask512(a)' : `movmskps${this.#suffix}((${floats})a)`;
    return this.#prelude.define(`bits_${this.type}`, () => ({
      returns: 'unsigned',
      params: `${this.type} a`,
      variants: [[onX86(this.#bytes), `return __builtin_ia32_${x86};`]],
      body: `a &= (${this.type}){${listLanes(this.#count, (lane) => 2 ** lane)}}; return ${this.sum()}(a);`,
    }));
  }

  any(): string {
    const pairs = this.#prelude.type('u64', this.#count / 2);
    return this.#prelude.define(`any_${this.type}`, () => ({
      returns: 'int',
      params: `${this.type} a`,
      variants: [[onX86(this.#bytes), `return ${this.laneBits()}(a) != 0;`]],
      body: `${pairs} p = (${pairs})a; return (${listLanes(this.#count / 2, (lane) => `p[${lane}]`).replaceAll(',', ' |')}) != 0;`,
    }));
  }

  sum(): string {
    const steps: string[] = [];
    for (let distance = this.#count / 2; distance >= 1; distance /= 2) {
      steps.push(`a += SHUFFLE(${this.bits}, a, a, ${listLanes(this.#count, (lane) => lane ^ distance)});`);
    }
    return this.#prelude.define(`sum_${this.type}`, () => ({
      returns: this.#prelude.type(this.#lane, 1),
      params: `${this.type} a`,
      body: `${steps.join(' ')} return a[0];`,
    }));
  }

  /** Gives each lane the sum of those before it. */
  prefix(): string {
    const count = this.#count;
    const steps: string[] = [];
    for (let distance = 1; distance < count; distance *= 2) {
      const sources = listLanes(count, (lane) => (lane < distance ? count : lane - distance));
      steps.push(`r += SHUFFLE(${this.bits}, r, zero, ${sources});`);
    }
    return this.#define('prefix', 1, () => ({
      body: `${this.type} r = a, zero = {0}; ${steps.join(' ')} return r - a;`,
    }));
  }

  get #suffix(): string {
    return this.#bytes === 16 ? '' : `${this.#bytes * 8}`;
  }

  get #precision(): string {
    return this.#lane === 'f64' ? 'pd' : 'ps';
  }

  /** Some instructions for shorter vectors cannot name AVX-512's upper sixteen registers. */
  get #constraint(): string {
    return this.#bytes === 64 ? 'v' : 'x';
  }

  #assembly(mnemonic: string, arity: 1 | 2): Variant {
    const c = this.#constraint;
    const [operands, inputs] = arity === 1 ? ['%1, %0', `"${c}"(a)`] : ['%2, %1, %0', `"${c}"(a), "${c}"(b)`];
    return [
      onX86(this.#bytes),
      `${this.type} r; __asm__("${mnemonic} ${operands}" : "=${c}"(r) : ${inputs}); return r;`,
    ];
  }

  #byLane(expression: string): string {
    return `${this.type} r; for (int l = 0; l < ${this.#count}; l++) r[l] = ${expression}; return r;`;
  }

  #define(name: string, arity: number, write: () => { body: string; variants?: readonly Variant[] }): string {
    const params = ['a', 'b', 'c'].slice(0, arity).map((param) => `${this.type} ${param}`);
    return this.#prelude.define(`${name}_${this.type}`, () => ({
      returns: this.type,
      params: params.join(', '),
      ...write(),
    }));
  }
}
