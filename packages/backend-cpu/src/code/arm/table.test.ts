/** Every row, in every size and with the edges of every field, as LLVM's disassembler reads it. */
import { execFileSync } from 'node:child_process';
import { finish } from '@lanewise/core/stepwise';
import { llvmMc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { expect, test } from 'vitest';
import { Assembler } from '../assembler.js';
import { encode, EXTENSIONS } from './encoding.js';
import { maskField } from './immediates.js';
import { op, ROWS, type Name } from './table.js';

const upTo = (count: number): number[] => [...Array<undefined>(count).keys()];
const lanes = (size: number): number[] => upTo(16 / size);

/** Each rotated run of ones that a logical instruction can hold, and a double too. */
function masks(size: number): number[] {
  const widths = [2, 4, 8, 16, 32, 64].filter((width) => width <= 8 * size);
  const all = widths.flatMap((width) =>
    upTo(width - 1).flatMap((more) =>
      upTo(width).map((turn) => {
        const run = '1'.repeat(more + 1).padEnd(width, '0');
        const bits = (run.slice(turn) + run.slice(0, turn)).repeat((8 * size) / width);
        return BigInt.asIntN(8 * size, BigInt(`0b${bits}`));
      }),
    ),
  );
  return all.filter((mask) => BigInt(Number(mask)) === mask).map(Number);
}

const VALUES: Record<string, (size: number, name: Name) => number[]> = {
  sum: () => [1, 0x555, 0xfff, 0x1000, 0xfff000],
  mask: masks,
  half: (size) => upTo(size / 2).flatMap((place) => [1, 0x8421, 0xfffe].map((half) => (place << 16) | half)),
  shifted: (size) => [0, ...upTo(3).flatMap((kind) => [1, 8 * size - 1].map((count) => (kind << 6) | count))],
  extended: () =>
    [EXTENSIONS.uxtw, EXTENSIONS.sxtw].flatMap((code) => upTo(5).map((count) => (code << 3) | count)),
  left: (size) => upTo(8 * size).slice(1),
  right: (size) => upTo(8 * size).slice(1),
  bitRange: () => [(1 << 6) | 30, (30 << 6) | 1, (5 << 6) | 11],
  wordAt: () => [1, 2, 3],
  condition: () => upTo(14),
  opposite: () => upTo(14),
  scaled: (size) => [0, size, 0x555 * size, 0xfff * size],
  unscaled: () => [-256, -1, 1, 255],
  indexing: (size, name) =>
    (name.endsWith('_indexed') ? [EXTENSIONS.lsl] : [EXTENSIONS.uxtw, EXTENSIONS.sxtw]).flatMap((code) =>
      size > 1 ? [2 * code, 2 * code + 1] : [2 * code],
    ),
  far: () => [-(2 ** 27), -4, 8, 2 ** 27 - 4],
  near: () => [-(2 ** 20), -4, 8, 2 ** 20 - 4],
  close: () => [-(2 ** 15), -4, 8, 2 ** 15 - 4],
  when: () => upTo(14),
  bit: () => [0, 5, 31],
  laneLeft: (size) => upTo(8 * size).slice(1),
  laneRight: (size) => upTo(8 * size).slice(1),
  lane: lanes,
  source: (size) => lanes(size).flatMap((from) => lanes(size).map((to) => (from << 4) | to)),
  factor: lanes,
  cell: lanes,
  start: () => [4, 8, 12],
  byte: (size) => upTo(size).flatMap((place) => [1, 0xa5, 0xff].map((byte) => (place << 8) | byte)),
  bytes: () => upTo(256),
  float: () => upTo(256),
  floats: () => upTo(256),
};

/** Between them, they set and clear each bit of each operand. */
const REGISTERS = [
  [0, 21, 10, 30],
  [30, 1, 21, 9],
  [21, 30, 1, 22],
  [9, 10, 30, 1],
];

function writeCases(out: Assembler, name: Name): void {
  const { row } = op(name);
  const operands = row.fields.filter(({ isOperand }) => isOperand);
  const immediate = row.fields.findLast(({ isOperand }) => !isOperand);
  for (const size of row.sizes) {
    const immediates = immediate ? VALUES[immediate.name]!(size, name) : [0];
    for (const turn of upTo(Math.max(immediates.length, 16))) {
      const pick = (values: number[]): number => values[turn % values.length]!;
      const list = operands.map((field, at) =>
        pick(VALUES[field.name]?.(size, name) ?? REGISTERS.map((some) => some[at]!)),
      );
      encode(out, row, size, list, pick(immediates));
    }
    // Register 31 is zero or the stack pointer, where the rules use it.
    if (/^str[bh]?(_[iuw]|$)|^(add|sub)_immediate/.test(name))
      encode(out, row, size, [31, 31, 3], immediates[0]!);
    if (/^(ldr|str).*(?<!indexed|widened|literal)$/.test(name))
      encode(out, row, size, [3, 31], immediates[0]!);
    if (name === 'orr_immediate') encode(out, row, size, [3, 31], immediates[0]!);
  }
}

describeWith(llvmMc, 'the Arm encoder', (program) => {
  /** Each instruction in LLVM's own spelling. The Cortex-A53 has nothing beyond Armv8.0-A that NEON code could use. */
  function read(input: string, ...options: string[]): string[] {
    const args = ['--triple=aarch64', '--mcpu=cortex-a53', ...options];
    const text = execFileSync(program, args, { input, encoding: 'utf8', maxBuffer: 2 ** 26 });
    return text.match(/^\t\w.*/gm)!.map((line) => line.replace(/\s*\/\/.*/, ''));
  }

  test('writes the instruction that its text names, for every row', () => {
    const out = new Assembler(true);
    for (const name of Object.keys(ROWS)) writeCases(out, name as Name);
    const { bytes, codeBytes } = finish(out.finish());
    const found = read(bytes.subarray(0, codeBytes).join(' '), '--disassemble');
    const meant = read(out.lines!.join('\n').replaceAll(/ \.\+?(?=-?\d)/g, ' #'));
    expect([found.length, meant.length]).toEqual([codeBytes / 4, codeBytes / 4]);
    const wrong = meant.flatMap((line, at) => (line === found[at] ? [] : `${line} is read as ${found[at]}`));
    expect(wrong.slice(0, 20)).toEqual([]);
  });
});

test('a number that is no rotated run of ones has no field for a mask', () => {
  const known = new Set(masks(4));
  const others = upTo(5000).flatMap((value) => [value, ~value, Math.imul(value, 0x10001)]);
  expect(others.filter((value) => known.has(value) !== (maskField(value, 4) !== undefined))).toEqual([]);
});
