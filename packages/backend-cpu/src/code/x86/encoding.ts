/** Writes one x86-64 instruction from its row of `table.ts`: its bytes, and its text in Intel's syntax. */
import type { Assembler, Gap } from '../assembler.js';
import type { Address } from '../instructions.js';

export type Operand = number | Address<number>;

export interface Row {
  readonly name: string;
  /** `any` is VEX where that reaches, and otherwise EVEX. */
  readonly scheme: 'legacy' | 'vex' | 'evex' | 'any';
  /** As VEX numbers them: none, 66, F3 and F2; and none, 0F, 0F38 and 0F3A. */
  readonly prefix: number;
  readonly map: number;
  readonly code: number;
  /** What the `reg` field holds, if not a register. */
  readonly digit: number;
  /** One letter for each operand, as `table.ts` explains. */
  readonly fields: string;
  readonly kinds: string;
  readonly traits: ReadonlySet<string>;
  readonly evexName: string | undefined;
}

export const [RAX, RCX, RDX, RSP, R11] = [0, 1, 2, 4, 11];

/** In the order of their codes, so that each stands beside its opposite. */
export const CONDITIONS = [
  'o',
  'no',
  'b',
  'ae',
  'e',
  'ne',
  'be',
  'a',
  's',
  'ns',
  'p',
  'np',
  'l',
  'ge',
  'le',
  'g',
] as const;

const LEGACY_PREFIXES = [0, 0x66, 0xf3, 0xf2];
const KIND_BYTES: Readonly<Record<string, number>> = {
  X: 16,
  B: 1,
  W: 2,
  D: 4,
  L: 8,
  K: 8,
  A: 8,
  1: 1,
  2: 2,
  4: 4,
  8: 8,
};

/** How many bytes an operand of that kind has in memory. */
export function bytesOf(kind: string, size: number): number {
  return KIND_BYTES[kind] ?? (kind === 'H' ? size / 2 : kind === 'Q' ? size / 4 : size);
}

export function fitsByte(value: number): boolean {
  return value >= -128 && value < 128;
}

/** The last thing in an instruction but `after` bytes of immediate. */
export function displacement(offset: number, after: number): Gap {
  return { sizeFor: () => 4, write: (out, distance) => out.word(distance + offset - 4 - after) };
}

export function encode(
  out: Assembler,
  row: Row,
  size: number,
  operands: readonly Operand[],
  immediate = 0,
): void {
  const { scheme, prefix, map, fields, kinds, traits } = row;
  let [reg, second, mask, fourth, rmKind] = [row.digit, 0, 0, -1, ''];
  let rm: Operand | undefined;
  let needsRex = false;
  for (let at = 0; at < fields.length; at++) {
    const [field, operand] = [fields[at], operands[at]!];
    if (field === 'm') [rm, rmKind] = [operand, kinds[at]!];
    else if (field === 'r') reg = operand as number;
    else if (field === 'v') second = operand as number;
    else if (field === 'k') mask = operand as number;
    else fourth = operand as number;
    // Without one, these numbers mean the second bytes of the first four registers.
    needsRex ||= kinds[at] === 'B' && typeof operand === 'number' && operand >= 4;
  }
  const isMemory = typeof rm === 'object';
  const base = typeof rm !== 'object' ? (rm ?? 0) : typeof rm.base === 'number' ? rm.base : 0;
  const index = typeof rm === 'object' ? (rm.index ?? 0) : 0;
  const isEvex = scheme === 'evex' || (scheme === 'any' && (size === 64 || (reg | second | base) >= 16));
  const w = Number(
    traits.has('w1') || (isEvex && traits.has('evexW1')) || (size === 8 && kinds.includes('G')),
  );
  const [r, x, b] = [(reg >> 3) & 1, isMemory ? index >> 3 : base >> 4, (base >> 3) & 1];
  const length = traits.has('l1') ? 1 : size >> 5;

  if (scheme === 'legacy') {
    if (traits.has('lock')) out.byte(0xf0);
    if (prefix) out.byte(LEGACY_PREFIXES[prefix]!);
    if (w | r | x | b || needsRex) out.byte(0x40 | (w << 3) | (r << 2) | (x << 1) | b);
    if (map) out.byte(0x0f);
  } else if (isEvex) {
    out.byte(0x62);
    out.byte((((r << 7) | (x << 6) | (b << 5) | (reg & 16)) ^ 0xf0) | map);
    out.byte((w << 7) | ((~second & 15) << 3) | 4 | prefix);
    out.byte((traits.has('zeroes') ? 0x80 : 0) | (length << 5) | ((~second & 16) >> 1) | mask);
  } else {
    const last = ((~second & 15) << 3) | (length << 2) | prefix;
    const isShort = map === 1 && !(w | x | b);
    out.byte(isShort ? 0xc5 : 0xc4);
    if (!isShort) out.byte((((r << 7) | (x << 6) | (b << 5)) ^ 0xe0) | map);
    out.byte(((isShort ? r ^ 1 : w) << 7) | last);
  }

  const isShortened = traits.has('shortens') && fitsByte(immediate);
  const immediateBytes = traits.has('i8') || isShortened || fourth >= 0 ? 1 : traits.has('i32') ? 4 : 0;
  out.byte(row.code + (traits.has('cc') ? immediate : isShortened ? 2 : 0));
  if (typeof rm === 'number') out.byte(0xc0 | ((reg & 7) << 3) | (rm & 7));
  else if (rm) {
    const unit = !isEvex ? 1 : traits.has('longOffset') ? Infinity : bytesOf(rmKind, size);
    writeAddress(out, (reg & 7) << 3, rm, unit, immediateBytes);
  }
  if (immediateBytes === 4) out.word(immediate);
  else if (immediateBytes === 1) out.byte(fourth >= 0 ? fourth << 4 : immediate);
  out.lines?.push(textOf(out, row, isEvex, size, operands, immediate));
}

function offsetOf(out: Assembler, { base, offset }: Address<number>): number {
  return typeof base !== 'number' && base.kind === 'slot' ? base.offset + out.frameDistance + offset : offset;
}

/** EVEX counts a short displacement in `unit`s. */
function writeAddress(
  out: Assembler,
  reg: number,
  place: Address<number>,
  unit: number,
  after: number,
): void {
  const { base, index, scale } = place;
  const offset = offsetOf(out, place);
  if (typeof base !== 'number' && base.kind === 'label') {
    out.byte(reg | 5);
    return out.leave(displacement(offset, after), base);
  }
  const low = typeof base === 'number' ? base & 7 : RSP;
  const mode = offset === 0 && low !== 5 ? 0 : offset % unit === 0 && fitsByte(offset / unit) ? 1 : 2;
  const hasSecondByte = index !== undefined || low === RSP;
  out.byte((mode << 6) | reg | (hasSecondByte ? 4 : low));
  if (hasSecondByte) out.byte(((31 - Math.clz32(scale)) << 6) | (((index ?? RSP) & 7) << 3) | low);
  if (mode === 1) out.byte(offset / unit);
  else if (mode === 2) out.word(offset);
}

const NAMES = ['ax', 'cx', 'dx', 'bx', 'sp', 'bp', 'si', 'di'];
const POINTEES: Readonly<Record<number, string>> = {
  1: 'byte',
  2: 'word',
  4: 'dword',
  8: 'qword',
  16: 'xmmword',
  32: 'ymmword',
  64: 'zmmword',
};

export function generalName(number: number, bytes: number): string {
  if (number >= 8) return `r${number}${{ 1: 'b', 2: 'w', 4: 'd' }[bytes] ?? ''}`;
  const name = NAMES[number]!;
  return bytes === 1 ? `${name.replace('x', '')}l` : `${{ 4: 'e', 8: 'r' }[bytes] ?? ''}${name}`;
}

function operandText(out: Assembler, operand: Operand, kind: string, size: number): string {
  const bytes = bytesOf(kind, size);
  if (typeof operand === 'number') {
    if (kind === 'K') return `k${operand}`;
    if ('BWDLG'.includes(kind)) return generalName(operand, bytes);
    return `${bytes === 64 ? 'z' : bytes === 32 ? 'y' : 'x'}mm${operand}`;
  }
  const { base, index, scale } = operand;
  const offset = offsetOf(out, operand);
  const start =
    typeof base === 'number'
      ? generalName(base, 8)
      : base.kind === 'slot'
        ? 'rsp'
        : `rip + ${out.nameOf(base)}`;
  const scaled = index === undefined ? '' : ` + ${scale === 1 ? '' : `${scale}*`}${generalName(index, 8)}`;
  const sum = `[${start}${scaled}${offset === 0 ? '' : ` ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}`}]`;
  return kind === 'A' ? sum : `${POINTEES[bytes]} ptr ${sum}`;
}

function textOf(
  out: Assembler,
  row: Row,
  isEvex: boolean,
  size: number,
  operands: readonly Operand[],
  immediate: number,
): string {
  const { fields, kinds, traits } = row;
  const list = operands.flatMap((operand, at) =>
    fields[at] === 'k' ? [] : operandText(out, operand, kinds[at]!, size),
  );
  if (fields.includes('k'))
    list[0] += ` {k${operands[fields.indexOf('k')] as number}}${traits.has('zeroes') ? ' {z}' : ''}`;
  if (traits.has('i8') || traits.has('i32')) list.push(String(immediate));
  const name = (isEvex && row.evexName) || row.name + (traits.has('cc') ? CONDITIONS[immediate] : '');
  return `  ${traits.has('lock') ? 'lock ' : ''}${name} ${list.join(', ')}`.trimEnd();
}
