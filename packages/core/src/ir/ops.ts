import { fmaF32, fmaF64 } from './fma.js';
import { fromHalfBits, toHalfBits } from './half.js';
import type { ScalarType, Value } from './nodes.js';

/** Operand types, then the result's type. */
export type Signature = readonly [args: readonly ScalarType[], result: ScalarType];

type Comparison = 'eq' | 'ne' | 'lt' | 'le' | 'ltU' | 'leU';

export interface OpDefinition {
  readonly signatures: readonly Signature[];
  /**
   * What the operation means. Operands are as a `Constant` holds them, `type` is the first operand's, and the
   * answer is then wrapped or rounded to the result's type.
   */
  readonly evaluate: (type: ScalarType, a: number, b: number, c: number) => number;
  /** The maths library implements it, so a backend need not. */
  readonly library?: true;
  /** It serves the passes in `numbers/`, and is gone before a backend sees the IR. */
  readonly early?: true;
  /** In its first two operands. */
  readonly commutes?: true;
  /** `not op(a, b)` is `opposite(b, a)`. With NaN about, that holds only for `eq` and `ne`. */
  readonly opposite?: Comparison;
}

const INT: readonly ScalarType[] = ['i32'];
const FLOATS: readonly ScalarType[] = ['f32', 'f64'];
const NUMBERS: readonly ScalarType[] = ['i32', ...FLOATS];
const BITS: readonly ScalarType[] = ['bool', 'i32'];
const ALL: readonly ScalarType[] = ['bool', ...NUMBERS];

type Evaluate = OpDefinition['evaluate'];

/** Operands and result all have one of `types`. */
function closed(arity: number, types: readonly ScalarType[], evaluate: Evaluate): OpDefinition {
  return { signatures: types.map((type) => [Array<ScalarType>(arity).fill(type), type]), evaluate };
}

function commuting(definition: OpDefinition): OpDefinition {
  return { ...definition, commutes: true };
}

function comparison(
  types: readonly ScalarType[],
  opposite: Comparison,
  test: (a: number, b: number) => boolean,
): OpDefinition {
  const signatures = types.map((type): Signature => [[type, type], 'bool']);
  return { signatures, opposite, evaluate: (_, a, b) => Number(test(a, b)) };
}

function conversion(
  from: readonly ScalarType[],
  to: readonly ScalarType[],
  evaluate: Evaluate,
): OpDefinition {
  return { signatures: from.flatMap((arg) => to.map((result): Signature => [[arg], result])), evaluate };
}

function library(meaning: (a: number, b: number) => number): OpDefinition {
  return { ...closed(meaning.length, FLOATS, (_, a, b) => meaning(a, b)), library: true };
}

function early(args: readonly ScalarType[], result: ScalarType, evaluate: Evaluate): OpDefinition {
  return { signatures: [[args, result]], evaluate, early: true };
}

function saturate(value: number, low: number, high: number): number {
  return Math.min(Math.max(Math.trunc(value), low), high);
}

function roundHalfToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

const bits = new DataView(new ArrayBuffer(8));

function reinterpret(type: ScalarType, value: number): number {
  if (type === 'f32') {
    bits.setFloat32(0, value);
    return bits.getInt32(0);
  }
  bits.setInt32(0, value);
  return bits.getFloat32(0);
}

function wordOf(value: number, byteOffset: number): number {
  bits.setFloat64(0, value);
  return bits.getInt32(byteOffset);
}

function fromWords(high: number, low: number): number {
  bits.setInt32(0, high);
  bits.setInt32(4, low);
  return bits.getFloat64(0);
}

function countOnes(word: number): number {
  let count = 0;
  for (let rest = word; rest !== 0; rest &= rest - 1) count++;
  return count;
}

function highProduct(a: number, b: number): number {
  // Each product with 16 bits of `b` is exact in a double.
  const low = b & 0xffff;
  return Math.floor((a * ((b - low) / 2 ** 16) + Math.floor((a * low) / 2 ** 16)) / 2 ** 16);
}

type Table = Record<string, OpDefinition>;

/** Every target has these. A name that ends in `U` reads its integers as unsigned, and the others as signed. */
const BASIC = {
  add: commuting(closed(2, NUMBERS, (_, a, b) => a + b)),
  sub: closed(2, NUMBERS, (_, a, b) => a - b),
  mul: commuting(closed(2, NUMBERS, (type, a, b) => (type === 'i32' ? Math.imul(a, b) : a * b))),
  /** Integer division truncates, and a zero divisor gives 0. So it does for `rem`. */
  div: closed(2, NUMBERS, (_, a, b) => a / b),
  divU: closed(2, INT, (_, a, b) => (a >>> 0) / (b >>> 0)),
  rem: closed(2, INT, (_, a, b) => a % b),
  remU: closed(2, INT, (_, a, b) => (a >>> 0) % (b >>> 0)),
  /** `a * b + c`, rounded once. A target without such an instruction may round twice. */
  fma: commuting(closed(3, FLOATS, (type, a, b, c) => (type === 'f32' ? fmaF32 : fmaF64)(a, b, c))),
  neg: closed(1, NUMBERS, (_, a) => -a),
  abs: closed(1, NUMBERS, (_, a) => Math.abs(a)),
  /** As `Math.min`: NaN wins, and -0 is below 0. */
  min: commuting(closed(2, NUMBERS, (_, a, b) => Math.min(a, b))),
  max: commuting(closed(2, NUMBERS, (_, a, b) => Math.max(a, b))),
  minU: commuting(closed(2, INT, (_, a, b) => Math.min(a >>> 0, b >>> 0))),
  maxU: commuting(closed(2, INT, (_, a, b) => Math.max(a >>> 0, b >>> 0))),

  and: commuting(closed(2, BITS, (_, a, b) => a & b)),
  or: commuting(closed(2, BITS, (_, a, b) => a | b)),
  xor: commuting(closed(2, BITS, (_, a, b) => a ^ b)),
  not: closed(1, BITS, (type, a) => (type === 'bool' ? a ^ 1 : ~a)),
  /** Shifts use the low five bits of their count. */
  shl: closed(2, INT, (_, a, b) => a << b),
  shr: closed(2, INT, (_, a, b) => a >> b),
  shrU: closed(2, INT, (_, a, b) => a >>> b),
  clz: closed(1, INT, (_, a) => Math.clz32(a)),

  eq: commuting(comparison(NUMBERS, 'ne', (a, b) => a === b)),
  ne: commuting(comparison(NUMBERS, 'eq', (a, b) => a !== b)),
  lt: comparison(NUMBERS, 'le', (a, b) => a < b),
  le: comparison(NUMBERS, 'lt', (a, b) => a <= b),
  ltU: comparison(INT, 'leU', (a, b) => a >>> 0 < b >>> 0),
  leU: comparison(INT, 'ltU', (a, b) => a >>> 0 <= b >>> 0),
  select: {
    signatures: ALL.map((type): Signature => [['bool', type, type], type]),
    evaluate: (_, condition, a, b) => (condition ? a : b),
  },

  floor: closed(1, FLOATS, (_, a) => Math.floor(a)),
  ceil: closed(1, FLOATS, (_, a) => Math.ceil(a)),
  trunc: closed(1, FLOATS, (_, a) => Math.trunc(a)),
  nearest: closed(1, FLOATS, (_, a) => roundHalfToEven(a)),
  sqrt: closed(1, FLOATS, (_, a) => Math.sqrt(a)),

  toFloat: conversion(NUMBERS, FLOATS, (_, a) => a),
  toFloatU: conversion(INT, FLOATS, (_, a) => a >>> 0),
  /** These two truncate and saturate, with NaN as 0. */
  toInt: conversion(FLOATS, INT, (_, a) => saturate(a, -(2 ** 31), 2 ** 31 - 1)),
  toIntU: conversion(FLOATS, INT, (_, a) => saturate(a, 0, 2 ** 32 - 1)),
  /** JavaScript's `a | 0`. */
  wrapToInt: conversion(FLOATS, INT, (_, a) => a),
  bitcast: {
    signatures: [
      [['i32'], 'f32'],
      [['f32'], 'i32'],
    ],
    evaluate: reinterpret,
  },
  highWord: conversion(['f64'], INT, (_, a) => wordOf(a, 0)),
  lowWord: conversion(['f64'], INT, (_, a) => wordOf(a, 4)),
  fromWords: { signatures: [[['i32', 'i32'], 'f64']], evaluate: (_, high, low) => fromWords(high, low) },

  /** Keeps the value, and stops a product from being fused into a sum. */
  rounded: closed(1, FLOATS, (_, a) => a),
} satisfies Table;

/** A target keeps those that it has instructions for. `passes/expansions.ts` writes out the others. */
const OPTIONAL = {
  popcount: closed(1, INT, (_, a) => countOnes(a)),
  /** The zeros below the lowest one, or 32. */
  ctz: closed(1, INT, (_, a) => countOnes(~a & (a - 1))),
  /** The upper 32 bits of the 64-bit product. */
  mulHigh: closed(2, INT, (_, a, b) => highProduct(a, b)),
  mulHighU: closed(2, INT, (_, a, b) => highProduct(a >>> 0, b >>> 0)),
  /** To the 16 bits of the nearest f16, with ties to even, and from them. */
  toHalf: conversion(['f32'], INT, (_, a) => toHalfBits(a)),
  fromHalf: conversion(INT, ['f32'], (_, a) => fromHalfBits(a)),
  /** For `fastMath`. A target that keeps it may be off by two units in the last place, and needs a normal operand. */
  inverseSqrt: closed(1, ['f32'], (_, a) => 1 / Math.fround(Math.sqrt(a))),
} satisfies Table;

const HINTS = {
  /**
   * Gives its operand, or false. It guards the quicker of two ways to one result, so a target that keeps it may give
   * false in all the lanes of a vector when the operand is false in one. All that read it must see the same answer:
   * the second arm of one `if` may only give up, and leave the work to a later one.
   */
  usually: { ...closed(1, ['bool'], (_, a) => a), library: true },
} satisfies Table;

const EARLY = {
  /** A product that is never fused, and whose low 32 bits are exact whatever its size. */
  product: early(['f64', 'f64'], 'f64', (_, a, b) => a * b),
  /** Of whole numbers. It is exact where a double can be. */
  power: early(['f64', 'f64'], 'f64', (_, a, b) => a ** b),
  /** Keeps a constant, and says that it is a quotient of whole numbers. */
  quotient: early(['f64'], 'f64', (_, a) => a),
  /** `[number, length]`. Gives the number if it is an index below the length, and otherwise any that is not. */
  toIndex: early(['f64', 'i32'], 'i32', (_, a, length) =>
    Number.isInteger(a) && a >= 0 && a < length ? a : -1,
  ),
  /** `[index, length]`. Unlike a comparison it is never turned round, so a load can tell that it is tested. */
  isOutside: early(['i32', 'i32'], 'bool', (_, index, length) => Number(index >>> 0 >= length)),
  isTruthy: early(['f64'], 'bool', (_, a) => (a ? 1 : 0)),
  /** `[number, bound]`. The bound is positive, and a fraction is not small. */
  isSmall: early(['f64', 'i32'], 'bool', (_, a, bound) => Number(a % 1 === 0 && a >= -bound && a < bound)),
} satisfies Table;

/** Each means what the function of `Math` with its name does. */
export const MATH_OPS = [
  'round',
  'sign',
  'pow',
  'hypot',
  'cbrt',
  'exp',
  'expm1',
  'log',
  'log2',
  'log10',
  'log1p',
  'sin',
  'cos',
  'tan',
  'asin',
  'acos',
  'atan',
  'atan2',
  'sinh',
  'cosh',
  'tanh',
  'asinh',
  'acosh',
  'atanh',
] as const;

const LIBRARY = {
  /** JavaScript's `%`. */
  mod: library((a, b) => a % b),
  ...(Object.fromEntries(MATH_OPS.map((name) => [name, library(Math[name])])) as Record<
    (typeof MATH_OPS)[number],
    OpDefinition
  >),
} satisfies Table;

const TABLE = { ...BASIC, ...OPTIONAL, ...HINTS, ...EARLY, ...LIBRARY };

export type OpName = keyof typeof TABLE;
export type OptionalOp = keyof typeof OPTIONAL;
export type LibraryOp = keyof typeof LIBRARY;
/** What a target may ask `optimize` to leave to it. */
export type KeptOp = OptionalOp | LibraryOp | keyof typeof HINTS;
/** All that `optimize` leaves. A target's table is a `Record` of these, so that it cannot lack one. */
export type TargetOp<Kept extends KeptOp = never> = keyof typeof BASIC | Kept;

export const OPS: Readonly<Record<OpName, OpDefinition>> = TABLE;

/** Writes one operation, for code that serves any builder. A conversion to a float gives f32. */
export type Emit = (op: OpName, ...args: Value[]) => Value;
