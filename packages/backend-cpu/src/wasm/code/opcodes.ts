/** The instructions of WebAssembly that kernels need, by the names of its text format. */
export type WasmType = 'i32' | 'i64' | 'f32' | 'f64' | 'v128';

export const TYPE_CODES: Readonly<Record<WasmType, number>> = {
  i32: 0x7f,
  i64: 0x7e,
  f32: 0x7d,
  f64: 0x7c,
  v128: 0x7b,
};

export const CONTROL = {
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  end: 0x0b,
  br: 0x0c,
  br_if: 0x0d,
  'local.get': 0x20,
  'local.set': 0x21,
  'local.tee': 0x22,
  noResult: 0x40,
} as const;

/** Each string lists names for consecutive opcodes, from its key on. A dash stands for one that is not used. */
type Runs = Readonly<Record<number, string>>;

const PLAIN: Runs = {
  0x0f: 'return',
  0x1a: 'drop select',
  0x28: 'i32.load i64.load f32.load f64.load i32.load8_s i32.load8_u i32.load16_s i32.load16_u',
  0x36: 'i32.store i64.store f32.store f64.store i32.store8 i32.store16',
  0x41: 'i32.const i64.const f32.const f64.const i32.eqz i32.eq i32.ne i32.lt_s i32.lt_u i32.gt_s - i32.le_s i32.le_u',
  0x51: 'i64.eq i64.ne i64.lt_s i64.lt_u - - i64.le_s - - - f32.eq f32.ne f32.lt - f32.le - f64.eq f64.ne f64.lt - f64.le',
  0x67: 'i32.clz i32.ctz i32.popcnt i32.add i32.sub i32.mul i32.div_s i32.div_u i32.rem_s i32.rem_u',
  0x71: 'i32.and i32.or i32.xor i32.shl i32.shr_s i32.shr_u',
  0x7c: 'i64.add i64.sub i64.mul - - - - - i64.or - i64.shl - i64.shr_u',
  0x8b: 'f32.abs f32.neg f32.ceil f32.floor f32.trunc f32.nearest f32.sqrt f32.add f32.sub f32.mul f32.div',
  0x99: 'f64.abs f64.neg f64.ceil f64.floor f64.trunc f64.nearest f64.sqrt',
  0xa0: 'f64.add f64.sub f64.mul f64.div - - - i32.wrap_i64',
  0xac: 'i64.extend_i32_s i64.extend_i32_u - - - - f32.convert_i32_s f32.convert_i32_u - - f32.demote_f64',
  0xb7: 'f64.convert_i32_s f64.convert_i32_u - - f64.promote_f32',
  0xbc: 'i32.reinterpret_f32 i64.reinterpret_f64 f32.reinterpret_i32 f64.reinterpret_i64',
};

const SATURATING: Runs = { 0x00: 'i32.trunc_sat_f32_s - i32.trunc_sat_f64_s' };

const VECTOR: Runs = {
  0x00: 'v128.load v128.load8x8_s v128.load8x8_u v128.load16x4_s v128.load16x4_u',
  0x09: 'v128.load32_splat v128.load64_splat v128.store v128.const i8x16.shuffle i8x16.swizzle',
  0x11: 'i32x4.splat i64x2.splat f32x4.splat f64x2.splat',
  0x1b: 'i32x4.extract_lane i32x4.replace_lane i64x2.extract_lane - f32x4.extract_lane f32x4.replace_lane',
  0x21: 'f64x2.extract_lane f64x2.replace_lane',
  0x23: 'i8x16.eq - i8x16.lt_s - - - - - - - i16x8.eq - i16x8.lt_s',
  0x37: 'i32x4.eq i32x4.ne i32x4.lt_s i32x4.lt_u - - i32x4.le_s i32x4.le_u',
  0x41: 'f32x4.eq f32x4.ne f32x4.lt - f32x4.le - f64x2.eq f64x2.ne f64x2.lt - f64x2.le',
  0x4d: 'v128.not v128.and v128.andnot v128.or v128.xor v128.bitselect',
  0x54: 'v128.load8_lane v128.load16_lane v128.load32_lane v128.load64_lane',
  0x58: 'v128.store8_lane v128.store16_lane v128.store32_lane v128.store64_lane',
  0x5c: 'v128.load32_zero v128.load64_zero f32x4.demote_f64x2_zero f64x2.promote_low_f32x4',
  0x60: 'i8x16.abs - - - - i8x16.narrow_i16x8_s i8x16.narrow_i16x8_u',
  0x67: 'f32x4.ceil f32x4.floor f32x4.trunc f32x4.nearest',
  0x6e: 'i8x16.add i8x16.add_sat_s i8x16.add_sat_u i8x16.sub i8x16.sub_sat_s i8x16.sub_sat_u',
  0x74: 'f64x2.ceil f64x2.floor i8x16.min_s i8x16.min_u i8x16.max_s i8x16.max_u f64x2.trunc i8x16.avgr_u',
  0x80: 'i16x8.abs - - - - i16x8.narrow_i32x4_s i16x8.narrow_i32x4_u',
  0x87: 'i16x8.extend_low_i8x16_s i16x8.extend_high_i8x16_s i16x8.extend_low_i8x16_u i16x8.extend_high_i8x16_u',
  0x8b: 'i16x8.shl i16x8.shr_s i16x8.shr_u i16x8.add i16x8.add_sat_s i16x8.add_sat_u',
  0x91: 'i16x8.sub i16x8.sub_sat_s i16x8.sub_sat_u f64x2.nearest i16x8.mul',
  0x96: 'i16x8.min_s i16x8.min_u i16x8.max_s i16x8.max_u - i16x8.avgr_u',
  0xa0: 'i32x4.abs i32x4.neg - - i32x4.bitmask',
  0xa7: 'i32x4.extend_low_i16x8_s i32x4.extend_high_i16x8_s i32x4.extend_low_i16x8_u i32x4.extend_high_i16x8_u',
  0xab: 'i32x4.shl i32x4.shr_s i32x4.shr_u i32x4.add - - i32x4.sub',
  0xb5: 'i32x4.mul i32x4.min_s i32x4.min_u i32x4.max_s i32x4.max_u',
  0xbc: 'i32x4.extmul_low_i16x8_s i32x4.extmul_high_i16x8_s i32x4.extmul_low_i16x8_u i32x4.extmul_high_i16x8_u',
  0xdc: 'i64x2.extmul_low_i32x4_s i64x2.extmul_high_i32x4_s i64x2.extmul_low_i32x4_u i64x2.extmul_high_i32x4_u f32x4.abs f32x4.neg - f32x4.sqrt',
  0xe4: 'f32x4.add f32x4.sub f32x4.mul f32x4.div f32x4.min f32x4.max f32x4.pmin f32x4.pmax',
  0xec: 'f64x2.abs f64x2.neg - f64x2.sqrt',
  0xf0: 'f64x2.add f64x2.sub f64x2.mul f64x2.div f64x2.min f64x2.max f64x2.pmin f64x2.pmax',
  0xf8: 'i32x4.trunc_sat_f32x4_s - f32x4.convert_i32x4_s f32x4.convert_i32x4_u',
  0xfc: 'i32x4.trunc_sat_f64x2_s_zero - f64x2.convert_low_i32x4_s',
  0x105: 'f32x4.relaxed_madd f32x4.relaxed_nmadd f64x2.relaxed_madd f64x2.relaxed_nmadd',
  0x10b: 'i32x4.relaxed_laneselect',
};

const ATOMIC: Runs = {
  0x10: 'i32.atomic.load i64.atomic.load',
  0x1e: 'i32.atomic.rmw.add',
  0x25: 'i32.atomic.rmw.sub',
  0x2c: 'i32.atomic.rmw.and',
  0x33: 'i32.atomic.rmw.or',
  0x3a: 'i32.atomic.rmw.xor',
  0x41: 'i32.atomic.rmw.xchg',
  0x48: 'i32.atomic.rmw.cmpxchg i64.atomic.rmw.cmpxchg',
};

/** LEB128. */
export function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(Math.floor(value / 0x80))];
}

export function signed(value: number): number[] {
  const rest = Math.floor(value / 0x80);
  const low = value - rest * 0x80;
  return rest === (low & 0x40 ? -1 : 0) ? [low] : [low | 0x80, ...signed(rest)];
}

function listed(prefix: readonly number[], runs: Runs): [string, number[]][] {
  return Object.entries(runs).flatMap(([first, names]) =>
    names.split(' ').map((name, index): [string, number[]] => {
      const code = Number(first) + index;
      return [name, prefix.length > 0 ? [...prefix, ...unsigned(code)] : [code]];
    }),
  );
}

const OPCODES: ReadonlyMap<string, readonly number[]> = new Map([
  ...listed([], PLAIN),
  ...listed([0xfc], SATURATING),
  ...listed([0xfd], VECTOR),
  ...listed([0xfe], ATOMIC),
]);

export function opcodeOf(name: string): readonly number[] {
  const opcode = OPCODES.get(name);
  if (!opcode) throw new TypeError(`WebAssembly has no instruction ${name}.`);
  return opcode;
}
