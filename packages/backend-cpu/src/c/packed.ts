/**
 * How C spells the operations on lanes of 8 and 16 bits, in the terms of `operations.ts`. Here `S` and `U` are those lanes
 * with a sign and without, and `T` is the register as it is declared.
 */
import type { NarrowBits } from '../lowering/narrow-ways.js';
import { BLOCK_BYTES, type PackedOp } from '../machine/program.js';
import { assembly } from './operations.js';
import { listLanes, onX86Packed, X86_SUFFIXES, type Bodies, type Prelude } from './prelude.js';

export interface PackedShape {
  readonly prelude: Prelude;
  readonly bits: NarrowBits;
  readonly words: number;
}

type Spelling = string | ((shape: PackedShape) => string | Bodies);
type Sign = 'S' | 'U';

const lanesOf = ({ bits, words }: PackedShape): number => (32 * words) / bits;

/** A vector of `count` lanes that are twice as large. */
function doubled({ prelude, bits }: PackedShape, sign: Sign, count: number): string {
  return prelude.type(`${sign === 'S' ? 'i' : 'u'}${(2 * bits) as 16 | 32}`, count);
}

/** x86 has it as one instruction, whose name ends in a letter for the lane. NEON has it too. */
function binary(x86: string, neon: string | undefined, body: (shape: PackedShape) => string): Spelling {
  return (shape) => {
    const mnemonic = x86 + X86_SUFFIXES[shape.bits];
    const operands = [0, 1, 2].map((at) => `%${at}.${shape.bits === 8 ? '16b' : '8h'}`).join(', ');
    const onArm = `R r; __asm__("${neon} ${operands}" : "=w"(r) : "w"(a), "w"(b)); return r;`;
    return {
      variants: [
        [onX86Packed(shape.words), `${assembly(`${mnemonic} %2, %1, %0`, shape, 'a', 'b')} return r;`],
        ...(neon && shape.words === 4 ? [['defined(__aarch64__)', onArm] as const] : []),
      ],
      body: body(shape),
    };
  };
}

const blend = (mask: string, x: string, y: string): string =>
  `((T)(${mask}) & (T)(${x})) | (~(T)(${mask}) & (T)(${y}))`;

function extreme(name: 'min' | 'max', sign: Sign): Spelling {
  const letter = sign.toLowerCase();
  const mask = `(${sign})a ${name === 'min' ? '<' : '>'} (${sign})b`;
  return binary(`vp${name}${letter}`, letter + name, () => `return ${blend(mask, 'a', 'b')};`);
}

/** `overflows` has its top bit set where the result `r` has wrapped. */
function saturated(name: 'add' | 'sub', overflows: string): Spelling {
  return binary(`vp${name}s`, `sq${name}`, ({ bits }) => {
    const limit = `((S)a >> ${bits - 1}) ^ ${2 ** (bits - 1) - 1}`;
    return `T r = (T)((U)a ${name === 'add' ? '+' : '-'} (U)b); return ${blend(`(S)(${overflows}) < 0`, limit, 'r')};`;
  });
}

function highProduct(sign: Sign): Spelling {
  return binary(sign === 'S' ? 'vpmulh' : 'vpmulhu', undefined, (shape) => {
    const widened = (name: string): string =>
      `__builtin_convertvector((${sign})${name}, ${doubled(shape, sign, lanesOf(shape))})`;
    return `return (T)__builtin_convertvector(${widened('a')} * ${widened('b')} >> 16, ${sign});`;
  });
}

function widen(sign: Sign, half: 0 | 1): Spelling {
  return (shape) => {
    const { prelude, bits, words } = shape;
    const count = lanesOf(shape) / 2;
    const some = prelude.type('i32', Math.max(4, words / 2));
    const moved = half ? `SHUFFLE(T, a, a, ${listLanes(words, (word) => word | (words / 2))})` : 'a';
    const mnemonic = `vpmov${sign === 'S' ? 's' : 'z'}x${X86_SUFFIXES[bits]}${X86_SUFFIXES[2 * bits]}`;
    const x86 = `T h = ${moved}; ${assembly(`${mnemonic} %1, %0`, shape, `*(${some} *)&h`)} return r;`;
    const narrow = prelude.type(`${sign === 'S' ? 'i' : 'u'}${bits}`, count);
    return {
      variants: [[onX86Packed(words), x86]],
      body: `return (T)__builtin_convertvector(((${narrow} *)&a)[${half}], ${doubled(shape, sign, count)});`,
    };
  };
}

function pack(sign: Sign): Spelling {
  return (shape) => {
    const { prelude, bits, words } = shape;
    const [wide, pairs] = [doubled(shape, 'S', lanesOf(shape) / 2), prelude.type('i64', words / 2)];
    const mnemonic = `vpack${sign === 'S' ? 'ss' : 'us'}${bits === 8 ? 'wb' : 'dw'}`;
    // x86 packs each block apart.
    const order = listLanes(words / 2, (pair) => ((2 * pair) % (words / 2)) + Math.floor((4 * pair) / words));
    const x86 = `${assembly(`${mnemonic} %2, %1, %0`, shape, 'a', 'b')} return (T)SHUFFLE(${pairs}, (${pairs})r, (${pairs})r, ${order});`;
    const [from, to] = bits === 8 ? ['8h', ['8b', '16b']] : ['4s', ['4h', '8h']];
    const name = sign === 'S' ? 'sqxtn' : 'sqxtun';
    const onArm = `R r; __asm__("${name} %0.${to[0]}, %1.${from}\\n${name}2 %0.${to[1]}, %2.${from}" : "=&w"(r) : "w"(a), "w"(b)); return r;`;
    const low = sign === 'S' ? -(2 ** (bits - 1)) : 0;
    const clamp = (x: string): string =>
      [`< ${low}`, `> ${low + 2 ** bits - 1}`]
        .map((test) => `${x} = ${blend(`(${wide})${x} ${test}`, `(${wide}){0} + ${test.slice(2)}`, x)};`)
        .join(' ');
    const lowHalves = listLanes(lanesOf(shape), (lane) => 2 * lane);
    return {
      variants: [
        [onX86Packed(words), x86],
        ...(words === 4 ? [['defined(__aarch64__)', onArm] as const] : []),
      ],
      body: `${clamp('a')} ${clamp('b')} return (T)SHUFFLE(U, (U)a, (U)b, ${lowHalves});`,
    };
  };
}

function zip(half: 0 | 1): Spelling {
  return (shape) => {
    const [lanes, perBlock] = [lanesOf(shape), (8 * BLOCK_BYTES) / shape.bits];
    const source = (lane: number): number =>
      (lane % 2) * lanes + lane - (lane % perBlock) + (half * perBlock) / 2 + ((lane % perBlock) >> 1);
    return { body: `return (T)SHUFFLE(U, (U)a, (U)b, ${listLanes(lanes, source)});` };
  };
}

export const PACKED_OPS: Readonly<Record<PackedOp, Spelling>> = {
  // Written in C, GCC puts off a long sum until all its terms are in registers, and turns a product into many shifts.
  add: binary('vpadd', undefined, () => 'return (T)((U)a + (U)b);'),
  sub: binary('vpsub', undefined, () => 'return (T)((U)a - (U)b);'),
  mul: binary('vpmull', undefined, () => 'return (T)((U)a * (U)b);'),
  mulHigh: highProduct('S'),
  mulHighU: highProduct('U'),
  abs: (shape) => ({
    variants: [
      [
        onX86Packed(shape.words),
        `${assembly(`vpabs${X86_SUFFIXES[shape.bits]} %1, %0`, shape, 'a')} return r;`,
      ],
    ],
    body: 'U m = (U)((S)a < 0); return (T)(((U)a ^ m) - m);',
  }),
  min: extreme('min', 'S'),
  max: extreme('max', 'S'),
  minU: extreme('min', 'U'),
  maxU: extreme('max', 'U'),
  shl: '(T)((U)a << (unsigned short)b)',
  shr: '(T)((S)a >> (short)b)',
  shrU: '(T)((U)a >> (unsigned short)b)',
  eq: '(T)((S)a == (S)b)',
  lt: '(T)((S)a < (S)b)',
  addSaturated: saturated('add', '(a ^ r) & (b ^ r)'),
  subSaturated: saturated('sub', '(a ^ r) & (a ^ b)'),
  addSaturatedU: binary('vpaddus', 'uqadd', () => 'U r = (U)a + (U)b; return (T)r | (T)(r < (U)a);'),
  subSaturatedU: binary('vpsubus', 'uqsub', () => 'return (T)((U)a - (U)b) & (T)((U)b < (U)a);'),
  averageU: binary('vpavg', 'urhadd', () => 'return (T)((U)(a | b) - ((U)(a ^ b) >> 1));'),
  widenLow: widen('S', 0),
  widenHigh: widen('S', 1),
  widenLowU: widen('U', 0),
  widenHighU: widen('U', 1),
  pack: pack('S'),
  packU: pack('U'),
  zipLow: zip(0),
  zipHigh: zip(1),
  swizzle: (shape) => {
    const byLane = `U r; for (int l = 0; l < ${lanesOf(shape)}; l++) r[l] = ((S)b)[l] < 0 ? 0 : ((U)a)[(l & ~15) + ((U)b)[l]]; return (T)r;`;
    const onSsse3 =
      'typedef char C __attribute__((vector_size(16))); return (T)__builtin_ia32_pshufb128((C)a, (C)b);';
    const onArm = 'R r; __asm__("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(r) : "w"(a), "w"(b)); return r;';
    return {
      variants: [
        [onX86Packed(shape.words), `${assembly('vpshufb %2, %1, %0', shape, 'a', 'b')} return r;`],
        ...(shape.words === 4
          ? ([
              ['defined(__SSSE3__)', onSsse3],
              ['defined(__aarch64__)', onArm],
            ] as const)
          : []),
      ],
      body: byLane,
    };
  },
};
