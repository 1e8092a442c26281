/**
 * Every Arm instruction that is emitted, all of Armv8.0-A. A row reads
 *
 *     word sizing sizes text
 *
 * - The word has zeros for the size and for each `<hole>` in the text. `encoding.ts` says how those are filled.
 * - A size is that of a general register, a float or a memory access, or of one lane of a vector.
 * - The operands come in the order of their holes, so a result comes first.
 */
import type { Opcode } from '../instructions.js';
import { encode, parseRow, type Row } from './encoding.js';

/** Rows that differ only in their mnemonic and word. Each key is the mnemonic with `suffix`. */
function family<Mnemonic extends string, Suffix extends string>(
  suffix: Suffix,
  form: string,
  words: Readonly<Record<Mnemonic, string>>,
): Record<`${Mnemonic}${Suffix}`, string> {
  const [sizing, sizes, ...operands] = form.split(' ');
  return Object.fromEntries(
    Object.entries<string>(words).map(([mnemonic, word]) => [
      mnemonic + suffix,
      `${word} ${sizing} ${sizes} ${mnemonic} ${operands.join(' ')}`,
    ]),
  ) as Record<`${Mnemonic}${Suffix}`, string>;
}

export type Access = `${'ldr' | 'str'}${'' | 'b' | 'h' | '_float'}` | 'ldrsb' | 'ldrsh' | 'prfm';

/** A load or a store, with each way to give its address. */
function access<Key extends Access>(
  key: Key,
  word: number,
  sizes: string,
  first: string,
): Record<`${Key}${'' | '_unscaled' | '_indexed' | '_widened'}`, string> {
  const mnemonic = key.split('_')[0]!;
  const row = (bits: number, rest: string, name = mnemonic): string =>
    `${(word + bits).toString(16)} access ${sizes} ${name} ${first}, [<Pn>${rest}]`;
  return {
    [key]: row(0x1000000, '<scaled>'),
    [`${key}_unscaled`]: row(0, '<unscaled>', mnemonic.replace(/^(ld|st|prf)/, '$1u')),
    [`${key}_indexed`]: row(0x200800, ', <Xm><indexing>'),
    [`${key}_widened`]: row(0x200800, ', <Wm><indexing>'),
  } as ReturnType<typeof access<Key>>;
}

const INTEGERS = {
  ...family('', 'general 4,8 <Rd>, <Rn>, <Rm><shifted>', {
    add: '0b000000',
    sub: '4b000000',
    and: '0a000000',
    bic: '0a200000',
    orr: '2a000000',
    eor: '4a000000',
  }),
  ...family('', 'general 4,8 <Rn>, <Rm>', { cmp: '6b00001f', tst: '6a00001f' }),
  ...family('', 'general 4,8 <Rd>, <Rm>', { mov: '2a0003e0', mvn: '2a2003e0', neg: '4b0003e0' }),
  add_extended: '8b200000 fixed 8 add <Pd>, <Pn>, <Wm><extended>',
  ...family('_immediate', 'general 4,8 <Ad>, <An>, <sum>', { add: '11000000', sub: '51000000' }),
  ...family('_immediate', 'general 4,8 <An>, <sum>', { cmp: '7100001f', cmn: '3100001f' }),
  ...family('_immediate', 'general 4,8 <Ad>, <Rn>, <mask>', {
    and: '12000000',
    orr: '32000000',
    eor: '52000000',
  }),
  tst_immediate: '7200001f general 4,8 tst <Rn>, <mask>',
  ...family('', 'general 4,8 <Rd>, <half>', { movz: '52800000', movn: '12800000', movk: '72800000' }),
  lsl_immediate: '53000000 bitfield 4,8 lsl <Rd>, <Rn>, <left>',
  ...family('_immediate', 'bitfield 4,8 <Rd>, <Rn>, <right>', { lsr: '53000000', asr: '13000000' }),
  ubfx: '53000000 fixed 4 ubfx <Rd>, <Rn>, <bitRange>',
  ...family('', 'fixed 8 <Rd>, <Rn>, <wordAt>', { sbfiz: '93400000', ubfiz: 'd3400000' }),
  sxtw: '93407c00 fixed 8 sxtw <Xd>, <Wn>',
  ...family('', 'general 4,8 <Rd>, <Rn>, <Rm>', {
    lsl: '1ac02000',
    lsr: '1ac02400',
    asr: '1ac02800',
    udiv: '1ac00800',
    sdiv: '1ac00c00',
    mul: '1b007c00',
  }),
  ...family('', 'general 4,8 <Rd>, <Rn>, <Rm>, <Ra>', { madd: '1b000000', msub: '1b008000' }),
  ...family('', 'fixed 8 <Xd>, <Wn>, <Wm>', { smull: '9b207c00', umull: '9ba07c00' }),
  ...family('', 'fixed 4 <Rd>, <Rn>', { clz: '5ac01000', rbit: '5ac00000' }),
  csel: '1a800000 general 4,8 csel <Rd>, <Rn>, <Rm>, <condition>',
  csel_zero: '1a9f0000 fixed 4 csel <Rd>, <Rn>, wzr, <condition>',
  cset: '1a9f07e0 fixed 4 cset <Rd>, <opposite>',
  cneg: '5a800400 fixed 4 cneg <Rd>, <Rnm>, <opposite>',
};

const FLOATS = {
  ...family('', 'float 4,8 <Fd>, <Fn>, <Fm>', {
    fadd: '1e202800',
    fsub: '1e203800',
    fmul: '1e200800',
    fdiv: '1e201800',
    fmax: '1e204800',
    fmin: '1e205800',
  }),
  ...family('', 'float 4,8 <Fd>, <Fn>', {
    fabs: '1e20c000',
    fneg: '1e214000',
    fsqrt: '1e21c000',
    frintn: '1e244000',
    frintp: '1e24c000',
    frintm: '1e254000',
    frintz: '1e25c000',
  }),
  ...family('', 'float 4,8 <Fd>, <Fn>, <Fm>, <Fa>', {
    fmadd: '1f000000',
    fmsub: '1f008000',
    fnmadd: '1f200000',
    fnmsub: '1f208000',
  }),
  fcmp: '1e202000 float 4,8 fcmp <Fn>, <Fm>',
  fcmp_zero: '1e202008 float 4,8 fcmp <Fn>, #0.0',
  fcsel: '1e200c00 float 4,8 fcsel <Fd>, <Fn>, <Fm>, <condition>',
  fcvt_up: '1e22c000 fixed 8 fcvt <Dd>, <Sn>',
  fcvt_down: '1e624000 fixed 4 fcvt <Sd>, <Dn>',
  ...family('', 'float 4,8 <Fd>, <Wn>', { scvtf: '1e220000', ucvtf: '1e230000' }),
  fcvtzs: '1e380000 float 4,8 fcvtzs <Wd>, <Fn>',
  fmov_in: '1e270000 bitfield 4,8 fmov <Fd>, <Rn>',
  fmov_out: '1e260000 bitfield 4,8 fmov <Rd>, <Fn>',
  fmov_immediate: '1e201000 float 4,8 fmov <Fd>, <float>',
};

const FLOAT_VECTORS = {
  ...family('_vector', 'float 4,8 <Vd>, <Vn>, <Vm>', {
    fadd: '4e20d400',
    fsub: '4ea0d400',
    fmul: '6e20dc00',
    fdiv: '6e20fc00',
    fmax: '4e20f400',
    fmin: '4ea0f400',
    fmla: '4e20cc00',
    fmls: '4ea0cc00',
    fcmeq: '4e20e400',
    fcmge: '6e20e400',
    fcmgt: '6ea0e400',
  }),
  ...family('_lane', 'float 4,8 <Vd>, <Vn>, <Em><factor>', {
    fmla: '4f801000',
    fmls: '4f805000',
    fmul: '4f809000',
  }),
  ...family('_zero', 'float 4,8 <Vd>, <Vn>, #0.0', {
    fcmgt: '4ea0c800',
    fcmeq: '4ea0d800',
    fcmlt: '4ea0e800',
    fcmge: '6ea0c800',
    fcmle: '6ea0d800',
  }),
  ...family('_vector', 'float 4,8 <Vd>, <Vn>', {
    fabs: '4ea0f800',
    fneg: '6ea0f800',
    fsqrt: '6ea1f800',
    frintn: '4e218800',
    frintm: '4e219800',
    frintp: '4ea18800',
    frintz: '4ea19800',
    scvtf: '4e21d800',
    ucvtf: '6e21d800',
    fcvtzs: '4ea1b800',
  }),
  fcvtl: '0e617800 fixed 4 fcvtl <Ld>, <Hn>',
  fcvtl2: '4e617800 fixed 4 fcvtl2 <Ld>, <Vn>',
  fcvtn: '0e616800 fixed 4 fcvtn <Hd>, <Ln>',
  fcvtn2: '4e616800 fixed 4 fcvtn2 <Vd>, <Ln>',
};

const INTEGER_VECTORS = {
  ...family('_vector', 'lanes 1,2,4 <Vd>, <Vn>, <Vm>', {
    add: '4e208400',
    sub: '6e208400',
    mul: '4e209c00',
    mla: '4e209400',
    mls: '6e209400',
    smax: '4e206400',
    smin: '4e206c00',
    umax: '6e206400',
    umin: '6e206c00',
    umaxp: '6e20a400',
    uminp: '6e20ac00',
    sqadd: '4e200c00',
    uqadd: '6e200c00',
    sqsub: '4e202c00',
    uqsub: '6e202c00',
    urhadd: '6e201400',
    cmeq: '6e208c00',
    cmtst: '4e208c00',
    cmgt: '4e203400',
    cmge: '4e203c00',
    cmhi: '6e203400',
    cmhs: '6e203c00',
    sshl: '4e204400',
    ushl: '6e204400',
  }),
  ...family('_zero', 'lanes 1,2,4 <Vd>, <Vn>, #0', {
    cmgt: '4e208800',
    cmeq: '4e209800',
    cmlt: '4e20a800',
    cmge: '6e208800',
    cmle: '6e209800',
  }),
  ...family('_vector', 'lanes 1,2,4 <Vd>, <Vn>', { abs: '4e20b800', neg: '6e20b800' }),
  shl_vector: '4f005400 shift 2,4 shl <Vd>, <Vn>, <laneLeft>',
  ...family('_vector', 'shift 2,4 <Vd>, <Vn>, <laneRight>', {
    sshr: '4f000400',
    ushr: '6f000400',
    ssra: '4f001400',
    usra: '6f001400',
  }),
  ...family('_vector', 'fixed 1 <Bd>, <Bn>, <Bm>', {
    and: '4e201c00',
    bic: '4e601c00',
    orr: '4ea01c00',
    orn: '4ee01c00',
    eor: '6e201c00',
    bsl: '6e601c00',
    bit: '6ea01c00',
    bif: '6ee01c00',
  }),
  mvn_vector: '6e205800 fixed 1 mvn <Bd>, <Bn>',
  mov_vector: '4ea01c00 fixed 1 mov <Bd>, <Bnm>',
  cnt: '0e205800 fixed 1 cnt <Hd>, <Hn>',
  addv_half: '0e31b800 fixed 1 addv <Fd>, <Hn>',
  addv: '4eb1b800 fixed 4 addv <Fd>, <Vn>',
  ...family('_vector', 'lanes 2,4 <Ld>, <Hn>, <Hm>', { smull: '0e20c000', umull: '2e20c000' }),
  ...family('_vector', 'lanes 2,4 <Ld>, <Vn>, <Vm>', { smull2: '4e20c000', umull2: '6e20c000' }),
  ...family('', 'shift 1,2,4 <Ld>, <Hn>', { sxtl: '0f00a400', uxtl: '2f00a400' }),
  ...family('', 'shift 1,2,4 <Ld>, <Vn>', { sxtl2: '4f00a400', uxtl2: '6f00a400' }),
  ...family('', 'lanes 1,2,4 <Hd>, <Ln>', { xtn: '0e212800', sqxtn: '0e214800', sqxtun: '2e212800' }),
  ...family('', 'lanes 1,2,4 <Vd>, <Ln>', { sqxtn2: '4e214800', sqxtun2: '6e212800' }),
};

const LANES = {
  ...family('', 'lanes 1,2,4,8 <Vd>, <Vn>, <Vm>', {
    uzp1: '4e001800',
    trn1: '4e002800',
    zip1: '4e003800',
    uzp2: '4e005800',
    trn2: '4e006800',
    zip2: '4e007800',
  }),
  rev64: '4ea00800 fixed 4 rev64 <Vd>, <Vn>',
  ext: '6e000000 fixed 1 ext <Bd>, <Bn>, <Bm>, <start>',
  tbl: '4e000000 fixed 1 tbl <Bd>, { <Bn> }, <Bm>',
  dup: '4e000c00 element 2,4 dup <Vd>, <Wn>',
  dup_lane: '4e000400 element 4,8 dup <Vd>, <En><lane>',
  mov_lane: '5e000400 element 4,8 mov <Fd>, <En><lane>',
  mov_in: '4e001c00 element 4 mov <Ed><lane>, <Wn>',
  mov_across: '6e000400 element 4,8 mov <Ed><lane>, <En><source>',
  mov_word: '0e003c00 element 4 mov <Wd>, <En><lane>',
  mov_long: '4e003c00 element 8 mov <Xd>, <En><lane>',
  movi_bytes: '4f00e400 fixed 1 movi <Vd>, <byte>',
  movi_halves: '4f008400 fixed 2 movi <Vd>, <byte>',
  ...family('_words', 'fixed 4 <Vd>, <byte>', { movi: '4f000400', mvni: '6f000400' }),
  movi_longs: '6f00e400 fixed 8 movi <Vd>, <bytes>',
  fmov_words: '4f00f400 fixed 4 fmov <Vd>, <floats>',
  fmov_longs: '6f00f400 fixed 8 fmov <Vd>, <floats>',
};

const MEMORY = {
  ...access('ldr', 0x38400000, '4,8', '<Rd>'),
  ...access('ldrb', 0x38400000, '1', '<Wd>'),
  ...access('ldrh', 0x38400000, '2', '<Wd>'),
  ...access('ldrsb', 0x38c00000, '1', '<Wd>'),
  ...access('ldrsh', 0x38c00000, '2', '<Wd>'),
  ...access('ldr_float', 0x3c400000, '4,8,16', '<Fd>'),
  ...access('str', 0x38000000, '4,8', '<Rd>'),
  ...access('strb', 0x38000000, '1', '<Wd>'),
  ...access('strh', 0x38000000, '2', '<Wd>'),
  ...access('str_float', 0x3c000000, '1,2,4,8,16', '<Fd>'),
  ...access('prfm', 0x38800000, '8', 'pldl1keep'),
  ldr_literal: '9c000000 fixed 16 ldr <Fd>, <near>',
  ld1r: '4d40c000 repeated 4,8 ld1r { <Vd> }, [<Pn>]',
  ...family('', 'single 1,2,4,8 { <Ed> }<cell>, [<Pn>]', { ld1: '0d400000', st1: '0d000000' }),
  ...family('', 'access 4,8 <Rd>, [<Pn>]', { ldar: '08dffc00', ldaxr: '085ffc00' }),
  stlxr: '0800fc00 access 4,8 stlxr <Wm>, <Rd>, [<Pn>]',
  stp_record: 'a9bf7bfd fixed 8 stp x29, x30, [sp, #-16]!',
  ldp_record: 'a8c17bfd fixed 8 ldp x29, x30, [sp], #16',
};

const JUMPS = {
  ...family('', 'fixed 4 <far>', { b: '14000000', bl: '94000000' }),
  b_if: '54000000 fixed 4 b.<when> <near>',
  ...family('', 'general 4,8 <Rd>, <near>', { cbz: '34000000', cbnz: '35000000' }),
  ...family('', 'fixed 4 <Rd>, <bit>, <close>', { tbz: '36000000', tbnz: '37000000' }),
  adr: '10000000 fixed 8 adr <Rd>, <near>',
  ret: 'd65f03c0 fixed 4 ret',
  nop: 'd503201f fixed 4 nop',
};

export const ROWS = {
  ...INTEGERS,
  ...FLOATS,
  ...FLOAT_VECTORS,
  ...INTEGER_VECTORS,
  ...LANES,
  ...MEMORY,
  ...JUMPS,
};

export type Name = keyof typeof ROWS;

/** These change only a part of their result's register, or add to it. The first operand is what it held. */
const TIED = /^(fml[as]|ml[as]|[su]sra)_|^(fcvtn|sqxtu?n)2$|^mov_(in|across)$/;
const ROLES = { setsFlags: /^(f?cmp|cmn|tst)(_|$)/, readsFlags: /^(f?csel|cset|cneg)/ };

interface TableOpcode extends Opcode {
  readonly row: Row;
}

function opcodeFor(name: Name): TableOpcode {
  const [row, isTied] = [parseRow(ROWS[name]), TIED.test(name)];
  return {
    row,
    ties: Number(isTied),
    role: Object.entries(ROLES).find(([, names]) => names.test(name))?.[0] as Opcode['role'],
    write: (out, { size, operands, immediate }) =>
      encode(out, row, size, (isTied ? operands.slice(1) : operands) as number[], immediate),
  };
}

const OPCODES: Partial<Record<Name, TableOpcode>> = {};

/** A row is read when it is first wanted. */
export function op(name: Name): TableOpcode {
  return (OPCODES[name] ??= opcodeFor(name));
}
