/**
 * Every x86 instruction that is emitted, but for jumps, padding and constants in `sequences.ts`. A row reads
 *
 *     scheme prefix.map.opcode[/digit] | operands | traits
 *
 * and its key is the mnemonic, up to any `_`. The operands are in Intel's order, so the result comes first.
 *
 * - An operand's first letter is its field: `r` reg, `m` r/m, `v` vvvv, `k` the write mask, `s` the top of the immediate.
 * - Its second is its kind. `V`, `H` and `Q` are a vector of the instruction's size, of half and of a quarter. `X` is 16
 *   bytes, and a digit is so many in memory or else a vector register. `G` is a general register of the instruction's
 *   size, and `B`, `W`, `D` and `L` are of 1, 2, 4 and 8 bytes. `K` is a mask, and `A` an address that is not read.
 * - `ties` means that the first operand is read as well, and `commutes` that the last two may swap. With `tests`, or
 *   `stores`, there is no result. `inRegister` forbids memory. `shortens` has a form for a small immediate, and `cc`
 *   adds a condition to the opcode. `=name` is the mnemonic under EVEX. `longOffset` avoids EVEX's short offset,
 *   which Bochs 2.7 scales wrongly for that instruction, so that the code which is tested there is the code that ships.
 */
import type { Opcode } from '../instructions.js';
import { bytesOf, encode, type Operand, type Row } from './encoding.js';

type Rows<Name extends string> = Record<Name, string>;

function family<Key extends string, Name extends string>(
  codes: Readonly<Record<Key, string>>,
  row: (key: Key, code: string) => Partial<Rows<Name>>,
): Rows<Name> {
  return Object.assign(
    {},
    ...Object.entries<string>(codes).map(([key, code]) => row(key as Key, code)),
  ) as Rows<Name>;
}

export type Precision = 'ps' | 'pd' | 'ss' | 'sd';
const PRECISIONS = { ps: ',V,V,', pd: '66,V,V,evexW1', ss: 'F3,X,4,', sd: 'F2,X,8,evexW1' };

/** One instruction in each of the four precisions. `r` and `m` are the kinds of a register and of r/m. */
function floats<Key extends string>(
  key: Key,
  row: (prefix: string, r: string, m: string, wide: string) => string,
): Rows<`v${Key}${Precision}`> {
  return family(PRECISIONS, (precision, parts) => ({
    [`v${key}${precision}`]: row(...(parts.split(',') as Parameters<typeof row>)),
  })) as Rows<`v${Key}${Precision}`>;
}

function floatPair<Key extends string>(key: Key, code: string, traits = ''): Rows<`v${Key}${Precision}`> {
  return floats(
    key,
    (prefix, r, m, wide) => `any ${prefix}.0F.${code} | r${r} v${r} m${m} | ${wide} ${traits}`,
  );
}

function fused<Key extends string>(key: Key, code: number): Rows<`v${Key}${Precision}`> {
  return floats(
    key,
    (_, r, m, wide) =>
      `any 66.0F38.${(code + Number(r === 'X')).toString(16)} | r${r} v${r} m${m} | ${wide && 'w1'}`,
  );
}

/** Of two whole vectors. A code that ends in `*` commutes. */
function pairs<Key extends string>(
  scheme: string,
  codes: Readonly<Record<Key, string>>,
  traits = '',
): Rows<Key> {
  return family(codes, (key, code) => ({
    [key]: `${scheme} ${code.replace('*', '')} | rV vV mV | ${traits} ${code.endsWith('*') ? 'commutes' : ''}`,
  })) as Rows<Key>;
}

export type Arithmetic = 'add' | 'or' | 'and' | 'sub' | 'xor';
const ARITHMETIC: Readonly<Record<Arithmetic, string>> = { add: '0', or: '1', and: '4', sub: '5', xor: '6' };
type Shift = `vp${'sll' | 'srl' | 'sra'}`;

const GENERAL = {
  ...family<Arithmetic, `${Arithmetic}${'' | '_immediate' | '_locked' | '_to' | '_immediate_to'}`>(
    ARITHMETIC,
    (key, digit) => ({
      [key]: `legacy ..${(8 * Number(digit) + 3).toString(16)} | rG mG | ties ${key === 'sub' ? '' : 'commutes'}`,
      [`${key}_immediate`]: `legacy ..81/${digit} | mG | ties i32 shortens`,
      [`${key}_immediate_to`]: `legacy ..81/${digit} | mG | stores i32 shortens`,
      [`${key}_to`]: `legacy ..${(8 * Number(digit) + 1).toString(16)} | mG rG | stores`,
      [`${key}_locked`]: `legacy ..${(8 * Number(digit) + 1).toString(16)} | mG rG | stores lock`,
    }),
  ),
  cmp: 'legacy ..3B | rG mG | tests',
  cmp_reversed: 'legacy ..39 | mG rG | tests',
  cmp_immediate: 'legacy ..81/7 | mG | tests i32 shortens',
  test: 'legacy ..85 | mG rG | tests commutes',
  test_immediate: 'legacy ..F7/0 | mG | tests i32',
  imul: 'legacy .0F.AF | rG mG | ties commutes',
  imul_immediate: 'legacy ..69 | rG mG | i32 shortens',
  neg: 'legacy ..F7/3 | mG | ties',
  not: 'legacy ..F7/2 | mG | ties',
  div: 'legacy ..F7/6 | mG | tests',
  idiv: 'legacy ..F7/7 | mG | tests',
  cdq: 'legacy ..99 | |',
  shl: 'legacy ..C1/4 | mG | ties i8',
  shr: 'legacy ..C1/5 | mG | ties i8',
  sar: 'legacy ..C1/7 | mG | ties i8',
  shlx: 'vex 66.0F38.F7 | rG mG vG |',
  shrx: 'vex F2.0F38.F7 | rG mG vG |',
  sarx: 'vex F3.0F38.F7 | rG mG vG |',
  rorx: 'vex F2.0F3A.F0 | rG mG | i8',
  blsr: 'vex .0F38.F3/1 | vG mG |',
  lzcnt: 'legacy F3.0F.BD | rG mG |',
  tzcnt: 'legacy F3.0F.BC | rG mG |',
  popcnt: 'legacy F3.0F.B8 | rG mG |',
  lea: 'legacy ..8D | rG mA |',
  cmov: 'legacy .0F.40 | rG mG | ties cc',
  set: 'legacy .0F.90 | mB | cc',
  mov: 'legacy ..8B | rG mG |',
  mov_load: 'legacy ..8B | rG mG | loads',
  mov_store: 'legacy ..89 | mG rG | stores',
  mov_store8: 'legacy ..88 | mB rB | stores',
  mov_store16: 'legacy 66..89 | mW rW | stores',
  mov_immediate: 'legacy ..C7/0 | mG | stores i32',
  movzx_8: 'legacy .0F.B6 | rD mB |',
  movzx_16: 'legacy .0F.B7 | rD mW |',
  movsx_8: 'legacy .0F.BE | rD mB |',
  movsx_16: 'legacy .0F.BF | rD mW |',
  movsxd: 'legacy ..63 | rL mD | w1',
  xadd: 'legacy .0F.C1 | mG rG | stores lock',
  xchg: 'legacy ..87 | mG rG | stores',
  cmpxchg: 'legacy .0F.B1 | mG rG | stores lock',
  prefetcht0: 'legacy .0F.18/1 | mB | hints',
  ret: 'legacy ..C3 | |',
  vzeroupper: 'vex .0F.77 | |',
};

const FLOATS = {
  ...floatPair('add', '58', 'commutes'),
  ...floatPair('mul', '59', 'commutes'),
  ...floatPair('sub', '5C'),
  ...floatPair('min', '5D'),
  ...floatPair('div', '5E'),
  ...floatPair('max', '5F'),
  ...floats(
    'sqrt',
    (prefix, r, m, wide) => `any ${prefix}.0F.51 | ${r === 'V' ? 'rV' : 'rX vX'} m${m} | ${wide}`,
  ),
  ...floats('cmp', (prefix, r, m) => `vex ${prefix}.0F.C2 | r${r} v${r} m${m} | i8`),
  ...fused('fmadd132', 0x98),
  ...fused('fmadd213', 0xa8),
  ...fused('fmadd231', 0xb8),
  ...fused('fmsub132', 0x9a),
  ...fused('fmsub213', 0xaa),
  ...fused('fmsub231', 0xba),
  ...fused('fnmsub132', 0x9e),
  ...fused('fnmsub213', 0xae),
  ...fused('fnmsub231', 0xbe),
  ...fused('fnmadd132', 0x9c),
  ...fused('fnmadd213', 0xac),
  ...fused('fnmadd231', 0xbc),
  ...pairs('any', { vandps: '.0F.54*', vandnps: '.0F.55', vorps: '.0F.56*', vxorps: '.0F.57*' }),
  vroundps: 'any 66.0F3A.08 | rV mV | i8 =vrndscaleps',
  vroundpd: 'any 66.0F3A.09 | rV mV | i8 evexW1 =vrndscalepd',
  vroundss: 'any 66.0F3A.0A | rX vX m4 | i8 =vrndscaless',
  vroundsd: 'any 66.0F3A.0B | rX vX m8 | i8 evexW1 =vrndscalesd',
  vrsqrtps: 'vex .0F.52 | rV mV |',
  vucomiss: 'any .0F.2E | rX m4 | tests',
  vucomisd: 'any 66.0F.2E | rX m8 | tests evexW1',
  vcvtdq2ps: 'any .0F.5B | rV mV |',
  vcvttps2dq: 'any F3.0F.5B | rV mV |',
  vcvtdq2pd: 'any F3.0F.E6 | rV mH |',
  vcvtps2pd: 'any .0F.5A | rV mH |',
  vcvtpd2ps: 'any 66.0F.5A | rH mV | evexW1',
  vcvttpd2dq: 'any 66.0F.E6 | rH mV | evexW1',
  vcvtss2sd: 'any F3.0F.5A | rX vX m4 |',
  vcvtsd2ss: 'any F2.0F.5A | rX vX m8 | evexW1',
  vcvtsi2ss: 'any F3.0F.2A | rX vX mG |',
  vcvtsi2sd: 'any F2.0F.2A | rX vX mG |',
  vcvttss2si: 'any F3.0F.2C | rG m4 |',
  vcvttsd2si: 'any F2.0F.2C | rG m8 |',
};

const INTEGERS = {
  ...pairs('any', {
    vpaddb: '66.0F.FC*',
    vpaddw: '66.0F.FD*',
    vpaddd: '66.0F.FE*',
    vpsubb: '66.0F.F8',
    vpsubw: '66.0F.F9',
    vpsubd: '66.0F.FA',
    vpaddsb: '66.0F.EC*',
    vpaddsw: '66.0F.ED*',
    vpaddusb: '66.0F.DC*',
    vpaddusw: '66.0F.DD*',
    vpsubsb: '66.0F.E8',
    vpsubsw: '66.0F.E9',
    vpsubusb: '66.0F.D8',
    vpsubusw: '66.0F.D9',
    vpminsb: '66.0F38.38*',
    vpminsw: '66.0F.EA*',
    vpminsd: '66.0F38.39*',
    vpminub: '66.0F.DA*',
    vpminuw: '66.0F38.3A*',
    vpminud: '66.0F38.3B*',
    vpmaxsb: '66.0F38.3C*',
    vpmaxsw: '66.0F.EE*',
    vpmaxsd: '66.0F38.3D*',
    vpmaxub: '66.0F.DE*',
    vpmaxuw: '66.0F38.3E*',
    vpmaxud: '66.0F38.3F*',
    vpavgb: '66.0F.E0*',
    vpavgw: '66.0F.E3*',
    vpmullw: '66.0F.D5*',
    vpmulld: '66.0F38.40*',
    vpmulhw: '66.0F.E5*',
    vpmulhuw: '66.0F.E4*',
    vpsllvd: '66.0F38.47',
    vpsrlvd: '66.0F38.45',
    vpsravd: '66.0F38.46',
    vpacksswb: '66.0F.63',
    vpackssdw: '66.0F.6B',
    vpackuswb: '66.0F.67',
    vpackusdw: '66.0F38.2B',
  }),
  ...pairs('any', { vpmuldq: '66.0F38.28*', vpmuludq: '66.0F.F4*' }, 'evexW1'),
  ...pairs('vex', {
    vpcmpeqb: '66.0F.74*',
    vpcmpeqw: '66.0F.75*',
    vpcmpeqd: '66.0F.76*',
    vpcmpgtb: '66.0F.64',
    vpcmpgtw: '66.0F.65',
    vpcmpgtd: '66.0F.66',
  }),
  vpand: 'any 66.0F.DB | rV vV mV | commutes =vpandd',
  vpandn: 'any 66.0F.DF | rV vV mV | =vpandnd',
  vpor: 'any 66.0F.EB | rV vV mV | commutes =vpord',
  vpxor: 'any 66.0F.EF | rV vV mV | commutes =vpxord',
  vpabsb: 'any 66.0F38.1C | rV mV |',
  vpabsw: 'any 66.0F38.1D | rV mV |',
  vpabsd: 'any 66.0F38.1E | rV mV |',
  ...family<Shift, `${Shift}${'w' | 'd' | 'w_by'}`>(
    { vpsll: '6 F1', vpsrl: '2 D1', vpsra: '4 E1' },
    (key, codes) => ({
      [`${key}w`]: `any 66.0F.71/${codes.split(' ')[0]} | vV mV | i8 inRegister`,
      [`${key}d`]: `any 66.0F.72/${codes.split(' ')[0]} | vV mV | i8 inRegister`,
      [`${key}w_by`]: `any 66.0F.${codes.split(' ')[1]} | rV vV mX |`,
    }),
  ),
  vpmovsxbw: 'any 66.0F38.20 | rV mH |',
  vpmovsxbd: 'any 66.0F38.21 | rV mQ |',
  vpmovsxwd: 'any 66.0F38.23 | rV mH |',
  vpmovzxbw: 'any 66.0F38.30 | rV mH |',
  vpmovzxbd: 'any 66.0F38.31 | rV mQ |',
  vpmovzxwd: 'any 66.0F38.33 | rV mH |',
};

const MOVES = {
  vmovaps: 'any .0F.28 | rV mV | inRegister',
  vmovups: 'any .0F.10 | rV mV | loads',
  vmovss: 'any F3.0F.10 | rX m4 | loads',
  vmovsd: 'any F2.0F.10 | rX m8 | loads evexW1',
  vmovups_store: 'any .0F.11 | mV rV | stores',
  vmovss_store: 'any F3.0F.11 | m4 rX | stores',
  vmovsd_store: 'any F2.0F.11 | m8 rX | stores evexW1',
  vmovd: 'any 66.0F.6E | rX mD |',
  vmovq: 'any 66.0F.6E | rX mL | w1',
  vmovd_out: 'any 66.0F.7E | mD rX |',
  vmovq_out: 'any 66.0F.7E | mL rX | w1',
  vpextrd: 'any 66.0F3A.16 | mD rX | i8',
  vpextrq: 'any 66.0F3A.16 | mL rX | i8 w1',
  vpextrb_store: 'any 66.0F3A.14 | m1 rX | i8 stores',
  vpextrw_store: 'any 66.0F3A.15 | m2 rX | i8 stores longOffset',
  vextractps_store: 'any 66.0F3A.17 | m4 rX | i8 stores',
  vmovhps_store: 'any .0F.17 | m8 rX | stores',
  vpinsrb: 'any 66.0F3A.20 | rX vX m1 | i8 longOffset',
  vpinsrw: 'any 66.0F.C4 | rX vX m2 | i8',
  vpinsrd: 'any 66.0F3A.22 | rX vX mD | i8',
  vinsertps: 'any 66.0F3A.21 | rX vX m4 | i8',
  vinsertf128: 'any 66.0F3A.18 | rV vV mX | i8 =vinsertf32x4',
  vextractf128: 'any 66.0F3A.19 | mX rV | i8 =vextractf32x4',
  vextractf128_store: 'any 66.0F3A.19 | mX rV | i8 stores =vextractf32x4',
  vbroadcastss: 'any 66.0F38.18 | rV m4 |',
  vpbroadcastq: 'any 66.0F38.59 | rV m8 | evexW1',
  vmaskmovps: 'vex 66.0F38.2C | rV vV mV |',
  vmaskmovps_store: 'vex 66.0F38.2E | mV vV rV | stores',
  vmovmskps: 'vex .0F.50 | rD mV | inRegister',
  vblendps: 'vex 66.0F3A.0C | rV vV mV | i8',
  vblendvps: 'vex 66.0F3A.4A | rV vV mV sV |',
  vshufps: 'any .0F.C6 | rV vV mV | i8',
  vpshufd: 'any 66.0F.70 | rV mV | i8',
  vpalignr: 'any 66.0F3A.0F | rV vV mV | i8',
  vpermpd: 'any 66.0F3A.01 | rV mV | i8 w1',
  vperm2f128: 'vex 66.0F3A.06 | rV vV mV | i8',
  ...pairs('any', {
    vunpcklps: '.0F.14',
    vunpckhps: '.0F.15',
    vpunpcklbw: '66.0F.60',
    vpunpcklwd: '66.0F.61',
    vpunpckhbw: '66.0F.68',
    vpunpckhwd: '66.0F.69',
    vpshufb: '66.0F38.00',
    vpermilps: '66.0F38.0C',
    vpermps: '66.0F38.16',
  }),
};

const AVX512 = {
  vcmpps_mask: 'evex .0F.C2 | rK vV mV | i8',
  vcmppd_mask: 'evex 66.0F.C2 | rK vV mV | i8 w1',
  vcmpss_mask: 'evex F3.0F.C2 | rK vX m4 | i8',
  vcmpsd_mask: 'evex F2.0F.C2 | rK vX m8 | i8 w1',
  vpcmpb: 'evex 66.0F3A.3F | rK vV mV | i8',
  vpcmpw: 'evex 66.0F3A.3F | rK vV mV | i8 w1',
  vpcmpd: 'evex 66.0F3A.1F | rK vV mV | i8',
  vpcmpud: 'evex 66.0F3A.1E | rK vV mV | i8',
  vpmovm2b: 'evex F3.0F38.28 | rV mK | inRegister',
  vpmovm2w: 'evex F3.0F38.28 | rV mK | inRegister w1',
  vpmovm2d: 'evex F3.0F38.38 | rV mK | inRegister',
  vpmovm2q: 'evex F3.0F38.38 | rV mK | inRegister w1',
  vpmovd2m: 'evex F3.0F38.39 | rK mV | inRegister',
  vblendmps: 'evex 66.0F38.65 | rV vV mV kK |',
  vblendmpd: 'evex 66.0F38.65 | rV vV mV kK | w1',
  vmovups_zeroing: 'evex .0F.10 | rV mV kK | zeroes',
  vmovups_masked: 'evex .0F.11 | mV rV kK | stores',
  vpternlogd: 'evex 66.0F3A.25 | rV vV mV | i8 ties',
  vpbroadcastd: 'evex 66.0F38.7C | rV mD | inRegister',
  vinsertf32x8: 'evex 66.0F3A.1A | rV vV mH | i8',
  vextractf32x8: 'evex 66.0F3A.1B | mH rV | i8',
  vshuff32x4: 'evex 66.0F3A.23 | rV vV mV | i8',
  valignd: 'evex 66.0F3A.03 | rV vV mV | i8',
  vpermt2ps: 'evex 66.0F38.7F | rV vV mV | ties',
  vrsqrt14ps: 'evex 66.0F38.4E | rV mV |',
  vcvtudq2ps: 'evex F2.0F.7A | rV mV |',
  vpmovwb: 'evex F3.0F38.30 | mH rV | stores',
  vpmovdb: 'evex F3.0F38.31 | mQ rV | stores',
  vpmovdw: 'evex F3.0F38.33 | mH rV | stores',
  kmovq: 'vex .0F.90 | rK mK | w1',
  kmovq_store: 'vex .0F.91 | mK rK | w1 stores',
  kmovw: 'vex .0F.92 | rK mD | inRegister',
  kmovw_out: 'vex .0F.93 | rD mK | inRegister',
  kandw: 'vex .0F.41 | rK vK mK | l1 inRegister',
  kandnw: 'vex .0F.42 | rK vK mK | l1 inRegister',
  korw: 'vex .0F.45 | rK vK mK | l1 inRegister',
  kxorw: 'vex .0F.47 | rK vK mK | l1 inRegister',
  knotw: 'vex .0F.44 | rK mK | inRegister',
  kortestw: 'vex .0F.98 | rK mK | tests inRegister',
};

const ROWS = { ...GENERAL, ...FLOATS, ...INTEGERS, ...MOVES, ...AVX512 };
export type Name = keyof typeof ROWS;
export const NAMES = Object.keys(ROWS) as readonly Name[];

export interface TableOpcode extends Opcode {
  readonly row: Row;
}

function parse(key: Name): Row {
  const [[scheme, spec], operands, traits] = ROWS[key]
    .split('|')
    .map((part) => part.split(' ').filter(Boolean)) as [[string, string], string[], string[]];
  const [prefix, map, code, digit = '0'] = spec.split(/[./]/) as [string, string, string, string?];
  return {
    name: key.split('_')[0]!,
    scheme: scheme as Row['scheme'],
    prefix: ['', '66', 'F3', 'F2'].indexOf(prefix),
    map: ['', '0F', '0F38', '0F3A'].indexOf(map),
    code: Number.parseInt(code, 16),
    digit: Number(digit),
    fields: operands.map(([field]) => field).join(''),
    kinds: operands.map(([, kind]) => kind).join(''),
    traits: new Set(traits),
    evexName: traits.find((trait) => trait.startsWith('='))?.slice(1),
  };
}

/** Only r/m can be an address, and VEX is a byte shorter if it is one of the first eight registers. */
function isBetterTurned(rm: Operand, other: Operand): boolean {
  return typeof other !== 'number' || (typeof rm === 'number' && rm >= 8 && other < 8);
}

function opcodeFor(row: Row): TableOpcode {
  const { fields, kinds, traits } = row;
  const [isTied, commutes, hasResult] = [
    traits.has('ties'),
    traits.has('commutes'),
    !['tests', 'stores', 'hints'].some((trait) => traits.has(trait)),
  ];
  // Among the operands that are read. A tied one is the first of those.
  const rm = fields.indexOf('m') - Number(hasResult && !isTied);
  const isFoldable = rm >= Number(isTied) && !traits.has('inRegister') && !traits.has('stores');
  const roles = { load: 'loads', effect: 'stores', setsFlags: 'tests', readsFlags: 'cc' } as const;
  return {
    row,
    memory: !isFoldable ? 0 : commutes ? 0b11 : 1 << rm,
    ties: !isTied ? 0 : commutes ? 0b11 : 1,
    role: Object.entries(roles).find(([, trait]) => traits.has(trait))?.[0] as Opcode['role'],
    readBytes: (size) => bytesOf(kinds[fields.indexOf('m')]!, size),
    write(out, { size, operands, immediate }) {
      let list = operands;
      if (isTied) list = list.toSpliced(list[1] === list[0] ? 1 : 2, 1);
      else if (commutes && isBetterTurned(list[list.length - 2 + rm]!, list[list.length - 1 - rm]!))
        list = [...list.slice(0, -2), list.at(-1)!, list.at(-2)!];
      encode(out, row, size, list, immediate);
    },
  };
}

const OPCODES: Partial<Record<Name, TableOpcode>> = {};

/** A row is read when it is first wanted. */
export function op(name: Name): TableOpcode {
  return (OPCODES[name] ??= opcodeFor(parse(name)));
}
