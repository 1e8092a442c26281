/**
 * How WebAssembly spells each operation, as instructions for its stack.
 *
 * `a`, `b` and `c` push an operand. Where none is named, all are pushed first. A number pushes an i32, and `<0,2>` shuffles
 * two vectors in lanes of the size that its length implies. `T` is the type of the last operand, and `R` that of the result.
 * `blend` is the host's best choice between lanes.
 */
import type { Form, PackedOp, ScalarOp, VectorOp } from '../../machine/program.js';
import { upTo } from '../../machine/writer.js';

export interface Shape {
  readonly from: Form;
  readonly to: Form;
}

export type Spelling = string | ((shape: Shape) => string);

function byKind(onFloats: string, onIntegers: string): Spelling {
  return ({ from }) => (from === 'f32' || from === 'f64' ? onFloats : onIntegers);
}

const signed = (name: string): Spelling => byKind(`T.${name}`, `T.${name}_s`);

const highProduct = (sign: string): string =>
  `a i64.extend_i32_${sign} b i64.extend_i32_${sign} i64.mul 32 i64.extend_i32_u i64.shr_u i32.wrap_i64`;

const ALIKE = {
  add: 'T.add',
  sub: 'T.sub',
  mul: 'T.mul',
  div: signed('div'),
  shl: 'T.shl',
  shr: 'T.shr_s',
  shrU: 'T.shr_u',
  eq: 'T.eq',
  ne: 'T.ne',
  lt: signed('lt'),
  le: signed('le'),
  ltU: 'T.lt_u',
  leU: 'T.le_u',
  floor: 'T.floor',
  ceil: 'T.ceil',
  trunc: 'T.trunc',
  nearest: 'T.nearest',
  sqrt: 'T.sqrt',
  toFloatU: 'R.convert_T_u',
  toInt: 'R.trunc_sat_T_s',
} satisfies Record<string, Spelling>;

export const SCALAR_OPS: Readonly<Record<ScalarOp, Spelling>> = {
  ...ALIKE,
  divU: 'T.div_u',
  rem: 'T.rem_s',
  remU: 'T.rem_u',
  mulHigh: highProduct('s'),
  mulHighU: highProduct('u'),
  fma: 'a b T.mul c T.add',
  neg: byKind('T.neg', '0 a T.sub'),
  abs: byKind('T.abs', '0 a T.sub a a 0 T.lt_s select'),
  min: 'a b a b T.lt_s select',
  max: 'b a a b T.lt_s select',
  minU: 'a b a b T.lt_u select',
  maxU: 'b a a b T.lt_u select',
  and: 'T.and',
  or: 'T.or',
  xor: 'T.xor',
  not: ({ from }) => (from === 'bool' ? 'T.eqz' : 'a -1 T.xor'),
  inverseSqrt: '1 T.convert_i32_s a T.sqrt T.div',
  clz: 'T.clz',
  ctz: 'T.ctz',
  popcount: 'T.popcnt',
  select: 'b c a select',
  toFloat: ({ from, to }) => (from === 'i32' ? 'R.convert_T_s' : to === 'f32' ? 'R.demote_T' : 'R.promote_T'),
  bitcast: 'R.reinterpret_T',
  extend: 'R.extend_T_s',
  extendU: 'R.extend_T_u',
  wrap: 'R.wrap_T',
};

const highProducts = (sign: string): string =>
  `a b i64x2.extmul_low_T_${sign} a b i64x2.extmul_high_T_${sign} <1,3,5,7>`;

export const VECTOR_OPS: Readonly<Record<Exclude<VectorOp, 'permute'>, Spelling>> = {
  ...ALIKE,
  mulHigh: highProducts('s'),
  mulHighU: highProducts('u'),
  fma: 'T.relaxed_madd',
  fnma: 'T.relaxed_nmadd',
  neg: 'T.neg',
  abs: 'T.abs',
  min: byKind('b a T.pmin', 'T.min_s'),
  max: byKind('b a T.pmax', 'T.max_s'),
  minU: 'T.min_u',
  maxU: 'T.max_u',
  and: 'v128.and',
  unordered: 'a a T.ne b b T.ne v128.or',
  andNot: 'v128.andnot',
  or: 'v128.or',
  xor: 'v128.xor',
  not: 'v128.not',
  select: 'b c a blend',
  toFloat: 'R.convert_T_s',
  bitcast: 'a',
  inverseSqrt: '1 f32.convert_i32_s T.splat a T.sqrt T.div',
  splat: 'R.splat',
  widen: byKind('R.promote_low_T', 'R.convert_low_T_s'),
  narrow: ({ to }) =>
    ['a', 'b'].map((half) => `${half} R.${to === 'f32' ? 'demote_T' : 'trunc_sat_T_s'}_zero `).join('') +
    '<0,2>',
  any: 'a T.bitmask 0 i32.ne',
  all: 'a T.bitmask 15 i32.eq',
  laneBits: 'T.bitmask',
};

const highHalves = (sign: string): string =>
  `a b W.extmul_low_T_${sign} a b W.extmul_high_T_${sign} <1,3,5,7,9,11,13,15>`;

function zip(half: number): (bits: number) => string {
  return (bits) => {
    const lanes = 128 / bits;
    return `<${upTo(lanes)
      .map((lane) => (lane % 2) * lanes + (half * lanes) / 2 + (lane >> 1))
      .join()}>`;
  };
}

/** `T` has the narrow lanes, and `W` those of twice the size. */
export const PACKED_OPS: Readonly<Record<PackedOp, string | ((bits: number) => string)>> = {
  add: 'T.add',
  sub: 'T.sub',
  mul: 'T.mul',
  mulHigh: highHalves('s'),
  mulHighU: highHalves('u'),
  abs: 'T.abs',
  min: 'T.min_s',
  max: 'T.max_s',
  minU: 'T.min_u',
  maxU: 'T.max_u',
  shl: 'T.shl',
  shr: 'T.shr_s',
  shrU: 'T.shr_u',
  eq: 'T.eq',
  lt: 'T.lt_s',
  addSaturated: 'T.add_sat_s',
  addSaturatedU: 'T.add_sat_u',
  subSaturated: 'T.sub_sat_s',
  subSaturatedU: 'T.sub_sat_u',
  averageU: 'T.avgr_u',
  widenLow: 'W.extend_low_T_s',
  widenHigh: 'W.extend_high_T_s',
  widenLowU: 'W.extend_low_T_u',
  widenHighU: 'W.extend_high_T_u',
  pack: 'T.narrow_W_s',
  packU: 'T.narrow_W_u',
  zipLow: zip(0),
  zipHigh: zip(1),
  swizzle: 'T.swizzle',
};
