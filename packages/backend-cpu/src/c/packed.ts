/**
 * How C spells the operations on lanes of 8 and 16 bits, in the terms of `operations.ts`. Here `S` and `U` are those lanes
 * with a sign and without, and `T` is the register as it is declared.
 */
import type { NarrowBits } from '../lowering/narrow-ways.js';
import { BLOCK_BYTES, type PackedOp } from '../machine/program.js';
import { listLanes, type Body, type Prelude } from './prelude.js';

export interface PackedShape {
  readonly prelude: Prelude;
  readonly bits: NarrowBits;
  readonly words: number;
}

type Spelling = string | Body | ((shape: PackedShape) => Body);
type Sign = 'S' | 'U';

const lanesOf = ({ bits, words }: PackedShape): number => (32 * words) / bits;

/** A vector of `count` lanes that are twice as large. */
function doubled({ prelude, bits }: PackedShape, sign: Sign, count: number): string {
  return prelude.type(`${sign === 'S' ? 'i' : 'u'}${(2 * bits) as 16 | 32}`, count);
}

const blend = (mask: string, x: string, y: string): string =>
  `((T)(${mask}) & (T)(${x})) | (~(T)(${mask}) & (T)(${y}))`;

function extreme(name: 'min' | 'max', sign: Sign): Body {
  return { body: `return ${blend(`(${sign})a ${name === 'min' ? '<' : '>'} (${sign})b`, 'a', 'b')};` };
}

/** `overflows` has its top bit set where the result `r` has wrapped. */
function saturated(sign: '+' | '-', overflows: string): Spelling {
  return ({ bits }) => {
    const limit = `((S)a >> ${bits - 1}) ^ ${2 ** (bits - 1) - 1}`;
    return { body: `T r = (T)((U)a ${sign} (U)b); return ${blend(`(S)(${overflows}) < 0`, limit, 'r')};` };
  };
}

function highProduct(sign: Sign): Spelling {
  return (shape) => {
    const widened = (name: string): string =>
      `__builtin_convertvector((${sign})${name}, ${doubled(shape, sign, lanesOf(shape))})`;
    return { body: `return (T)__builtin_convertvector(${widened('a')} * ${widened('b')} >> 16, ${sign});` };
  };
}

function widen(sign: Sign, half: 0 | 1): Spelling {
  return (shape) => {
    const count = lanesOf(shape) / 2;
    const narrow = shape.prelude.type(`${sign === 'S' ? 'i' : 'u'}${shape.bits}`, count);
    return {
      body: `return (T)__builtin_convertvector(((${narrow} *)&a)[${half}], ${doubled(shape, sign, count)});`,
    };
  };
}

function pack(sign: Sign): Spelling {
  return (shape) => {
    const wide = doubled(shape, 'S', lanesOf(shape) / 2);
    const low = sign === 'S' ? -(2 ** (shape.bits - 1)) : 0;
    const clamp = (x: string): string =>
      [`< ${low}`, `> ${low + 2 ** shape.bits - 1}`]
        .map((test) => `${x} = ${blend(`(${wide})${x} ${test}`, `(${wide}){0} + ${test.slice(2)}`, x)};`)
        .join(' ');
    const lowHalves = listLanes(lanesOf(shape), (lane) => 2 * lane);
    return { body: `${clamp('a')} ${clamp('b')} return (T)SHUFFLE(U, (U)a, (U)b, ${lowHalves});` };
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
  add: '(T)((U)a + (U)b)',
  sub: '(T)((U)a - (U)b)',
  mul: '(T)((U)a * (U)b)',
  mulHigh: highProduct('S'),
  mulHighU: highProduct('U'),
  abs: { body: 'U m = (U)((S)a < 0); return (T)(((U)a ^ m) - m);' },
  min: extreme('min', 'S'),
  max: extreme('max', 'S'),
  minU: extreme('min', 'U'),
  maxU: extreme('max', 'U'),
  shl: '(T)((U)a << (unsigned short)b)',
  shr: '(T)((S)a >> (short)b)',
  shrU: '(T)((U)a >> (unsigned short)b)',
  eq: '(T)((S)a == (S)b)',
  lt: '(T)((S)a < (S)b)',
  addSaturated: saturated('+', '(a ^ r) & (b ^ r)'),
  subSaturated: saturated('-', '(a ^ r) & (a ^ b)'),
  addSaturatedU: { body: 'U r = (U)a + (U)b; return (T)r | (T)(r < (U)a);' },
  subSaturatedU: '(T)((U)a - (U)b) & (T)((U)b < (U)a)',
  averageU: '(T)((U)(a | b) - ((U)(a ^ b) >> 1))',
  widenLow: widen('S', 0),
  widenHigh: widen('S', 1),
  widenLowU: widen('U', 0),
  widenHighU: widen('U', 1),
  pack: pack('S'),
  packU: pack('U'),
  zipLow: zip(0),
  zipHigh: zip(1),
  swizzle: (shape) => {
    const starts = listLanes(lanesOf(shape), (lane) => lane - (lane % BLOCK_BYTES));
    return { body: `U at = ((U)b & 15) + (U){${starts}}; return (T)PERMUTE(U, (U)a, at) & ~(T)((S)b < 0);` };
  },
};
