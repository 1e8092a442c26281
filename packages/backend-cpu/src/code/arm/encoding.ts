/** Turns a row of `table.ts` and its operands into one word, and into text. */
import type { Assembler } from '../assembler.js';
import { floatOf, maskField, sumField } from './immediates.js';

/** No value is ever given these two, so a sequence may use them as it likes. */
export const [SPARE, SECOND_SPARE] = [16, 17];
export const FRAME_POINTER = 29;
/** An instruction's field decides which of the two this number means. */
export const [SP, ZERO] = [31, 31];

/** Each is the opposite of its neighbour in the pair. */
export const CONDITIONS = [
  'eq',
  'ne',
  'hs',
  'lo',
  'mi',
  'pl',
  'vs',
  'vc',
  'hi',
  'ls',
  'ge',
  'lt',
  'gt',
  'le',
] as const;
export const SHIFTS = ['lsl', 'lsr', 'asr'] as const;
/** How an address widens its index, by the number in the instruction. */
export const EXTENSIONS = { uxtw: 2, lsl: 3, sxtw: 6 } as const;

/** One `<hole>` in a row's text. */
export interface Field {
  readonly name: string;
  /** Whether its value is the next operand. Otherwise it is the immediate. */
  readonly isOperand?: true;
  readonly bits: (value: number, size: number) => number;
  readonly text: (value: number, size: number) => string;
}

export interface Row {
  readonly word: number;
  readonly sizes: readonly number[];
  readonly sizeBits: (size: number) => number;
  /** One more than there are fields. */
  readonly texts: readonly string[];
  readonly fields: readonly Field[];
}

const log2 = (size: number): number => 31 - Math.clz32(size);
const letterOf = (size: number): string => 'bhsdq'[log2(size)]!;

/** Where a row says its size. */
const SIZINGS: Readonly<Record<string, Row['sizeBits']>> = {
  fixed: () => 0,
  general: (size) => Number(size === 8) << 31,
  bitfield: (size) => (size === 8 ? 0x80400000 : 0),
  float: (size) => Number(size === 8) << 22,
  lanes: (size) => log2(size) << 22,
  shift: (size) => size << 19,
  element: (size) => size << 16,
  access: (size) => (size === 16 ? 1 << 23 : log2(size) << 30),
  repeated: (size) => log2(size) << 10,
  single: (size) => [0, 0x4000, 0x8000, 0x8400][log2(size)]!,
};

const general = (number: number, size: number, last = 'zr'): string =>
  `${size === 8 ? 'x' : 'w'}${number === ZERO ? last : number}`;
const vector = (number: number, size: number, bytes = 16): string =>
  `v${number}.${bytes / size}${letterOf(size)}`;

/** How a register is written, by the capital that starts its hole. */
const KINDS: Readonly<Record<string, Field['text']>> = {
  R: (number, size) => general(number, size),
  W: (number) => general(number, 4),
  X: (number) => general(number, 8),
  /** `R` and `X`, where the last register is the stack pointer. */
  A: (number, size) => (number === SP && size === 8 ? 'sp' : general(number, size, 'sp')),
  P: (number) => (number === SP ? 'sp' : `x${number}`),
  /** One lane's worth of a vector register. */
  F: (number, size) => `${letterOf(size)}${number}`,
  S: (number) => `s${number}`,
  D: (number) => `d${number}`,
  /** A whole vector, its low half, a vector of lanes twice as long, and one whose lane follows. */
  V: (number, size) => vector(number, size),
  H: (number, size) => vector(number, size, 8),
  L: (number, size) => vector(number, 2 * size),
  E: (number, size) => `v${number}.${letterOf(size)}`,
  B: (number) => vector(number, 1),
};

/** Where a register's number goes, by the small letters that follow. */
const PLACES: Readonly<Record<string, number>> = { d: 0, n: 5, a: 10, m: 16 };

const number = (value: number): string => `#${value}`;
const hex = (value: number, size: number): string =>
  `#0x${BigInt.asUintN(8 * size, BigInt(value)).toString(16)}`;
const lsl = (count: number): string => (count > 0 ? `, lsl #${count}` : '');
const plus = (offset: number): string => (offset === 0 ? '' : `, #${offset}`);
const relative = (distance: number): string => `.${distance < 0 ? '' : '+'}${distance}`;
const extensionOf = (code: number): string => Object.entries(EXTENSIONS).find(([, one]) => one === code)![0];
const laneText = (lane: number): string => `[${lane & 15}]`;
/** The two parts of the byte of `movi`. */
const scattered = (byte: number): number => ((byte & 0xe0) << 11) | ((byte & 31) << 5);

const FIELDS: Readonly<Record<string, Omit<Field, 'name'>>> = {
  sum: {
    bits: (value) => sumField(value)! << 10,
    text: (value) => (value < 2 ** 12 ? number(value) : number(value >> 12) + lsl(12)),
  },
  mask: { bits: (value, size) => maskField(value, size)! << 10, text: hex },
  /** 16 bits, and above them their place. */
  half: { bits: (value) => value << 5, text: (value) => number(value & 0xffff) + lsl(16 * (value >> 16)) },
  /** A count, and from bit 6 its place in `SHIFTS`. */
  shifted: {
    bits: (value) => ((value >> 6) << 22) | ((value & 63) << 10),
    text: (value) => (value === 0 ? '' : `, ${SHIFTS[value >> 6]} #${value & 63}`),
  },
  /** A count, and from bit 3 one of `EXTENSIONS`. */
  extended: {
    bits: (value) => value << 10,
    text: (value) => `, ${extensionOf(value >> 3)}${value & 7 ? ` #${value & 7}` : ''}`,
  },
  left: {
    bits: (count, size) => ((-count & (8 * size - 1)) << 16) | ((8 * size - 1 - count) << 10),
    text: number,
  },
  right: { bits: (count, size) => (count << 16) | ((8 * size - 1) << 10), text: number },
  /** The lowest bit, and from bit 6 how many. */
  bitRange: {
    bits: (value) => ((value & 63) << 16) | (((value & 63) + (value >> 6) - 1) << 10),
    text: (value) => `#${value & 63}, #${value >> 6}`,
  },
  /** Where a word goes in a longer register. */
  wordAt: { bits: (count) => ((-count & 63) << 16) | (31 << 10), text: (count) => `#${count}, #32` },
  condition: { bits: (code) => code << 12, text: (code) => CONDITIONS[code]! },
  opposite: { bits: (code) => (code ^ 1) << 12, text: (code) => CONDITIONS[code]! },

  scaled: { bits: (offset, size) => (offset / size) << 10, text: plus },
  unscaled: { bits: (offset) => (offset & 0x1ff) << 12, text: plus },
  /** Whether the index counts cells, and from bit 1 one of `EXTENSIONS`. */
  indexing: {
    bits: (value) => value << 12,
    text: (value, size) =>
      value === 2 * EXTENSIONS.lsl ? '' : `, ${extensionOf(value >> 1)}${value & 1 ? ` #${log2(size)}` : ''}`,
  },

  /** Distances, in bytes. */
  far: { bits: (distance) => (distance >> 2) & 0x3ffffff, text: relative },
  near: { bits: (distance) => ((distance >> 2) & 0x7ffff) << 5, text: relative },
  close: { bits: (distance) => ((distance >> 2) & 0x3fff) << 5, text: relative },
  when: { isOperand: true, bits: (code) => code, text: (code) => CONDITIONS[code]! },
  bit: { isOperand: true, bits: (bit) => bit << 19, text: number },

  laneLeft: { bits: (count) => count << 16, text: number },
  laneRight: { bits: (count, size) => (8 * size - count) << 16, text: number },
  /** A lane, and from bit 4 the lane of the `source`. */
  lane: { bits: (value, size) => ((value & 15) * size) << 17, text: laneText },
  source: { bits: (value, size) => ((value >> 4) * size) << 11, text: (value) => laneText(value >> 4) },
  factor: {
    bits: (lane, size) => (((lane * size) >> 3) << 11) | (((lane * size) & 4) << 19),
    text: laneText,
  },
  cell: { bits: (lane, size) => (((lane * size) >> 3) << 30) | (((lane * size) & 7) << 10), text: laneText },
  start: { bits: (byte) => byte << 11, text: number },

  /** As `byteField` gives it. */
  byte: {
    bits: (value) => scattered(value) | ((value >> 8) << 13),
    text: (value) => number(value & 0xff) + lsl(8 * (value >> 8)),
  },
  /** A bit for each of eight bytes, which are all ones or all zeros. */
  bytes: {
    bits: scattered,
    text: (value) => `#0x${value.toString(2).replaceAll('0', '00').replaceAll('1', 'ff')}`,
  },
  float: { bits: (byte) => byte << 13, text: (byte) => `#${floatOf(byte).toFixed(8)}` },
  floats: { bits: scattered, text: (byte) => `#${floatOf(byte).toFixed(8)}` },
};

function fieldFor(name: string): Field {
  if (FIELDS[name]) return { name, ...FIELDS[name] };
  const [kind, ...places] = name.split('');
  const factor = places.reduce((sum, place) => sum + 2 ** PLACES[place]!, 0);
  return { name, isOperand: true, bits: (register) => register * factor, text: KINDS[kind!]! };
}

export function parseRow(text: string): Row {
  const [, word, sizing, sizes, assembly] = /^(\w+) (\w+) ([\d,]+) (.*)$/.exec(text)!;
  const parts = assembly!.split(/<(\w+)>/);
  return {
    word: Number.parseInt(word!, 16),
    sizes: sizes!.split(',').map(Number),
    sizeBits: SIZINGS[sizing!]!,
    texts: parts.filter((_, at) => at % 2 === 0),
    fields: parts.filter((_, at) => at % 2 === 1).map(fieldFor),
  };
}

/** `target` is the name for the text, where the immediate is a distance to a label. */
export function encode(
  out: Assembler,
  { word, sizeBits, texts, fields }: Row,
  size: number,
  operands: readonly number[],
  immediate: number,
  target?: string,
): void {
  let [bits, text, next] = [word | sizeBits(size), texts[0]!, 0];
  for (const [at, field] of fields.entries()) {
    const value = field.isOperand ? operands[next++]! : immediate;
    bits |= field.bits(value, size);
    if (out.lines) text += ((field.text === relative && target) || field.text(value, size)) + texts[at + 1]!;
  }
  out.word(bits);
  out.lines?.push(`  ${text}`);
}
