/** Every row, in every size and with the edges of every field, as LLVM's disassembler reads it. */
import { execFileSync } from 'node:child_process';
import { finish } from '@lanewise/core/stepwise';
import { llvmMc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { expect, test } from 'vitest';
import { Assembler, Label } from '../assembler.js';
import { address } from '../instructions.js';
import { encode, RSP } from './encoding.js';
import { ALIGN, setInteger } from './sequences.js';
import { NAMES, op } from './table.js';

const TURNS = 48;
const OFFSETS = [
  0,
  1,
  -1,
  4,
  8,
  16,
  32,
  64,
  127,
  128,
  -128,
  -129,
  508,
  512,
  8128,
  8192,
  -8192,
  -8256,
  2 ** 31 - 1,
  -(2 ** 31),
];
const WORDS = [0, 1, -1, 127, 128, -128, -129, 0x12345678, -(2 ** 31)];

/** The instructions that do not come in every size. */
const SIZES = [
  [/^(vinsertf128|vperm2f128|vpermpd)$/, [32]],
  [/^(vextractf128|vpermps|vshuff32x4)/, [32, 64]],
  [/f32x8$/, [64]],
];
const ONLY_MEMORY =
  /^(lea|prefetch|vmovs[sd]|vmovhps|vmaskmov|vpinsr[bw]|kmovq_store)|_store|_locked|_to$|_masked$|^(xadd|xchg|cmpxchg)$/;

function sizesOf(name) {
  const { kinds, scheme } = op(name).row;
  if (kinds.includes('G')) return [4, 8];
  if (!/[VHQ]/.test(kinds)) return [16];
  const all = SIZES.find(([pattern]) => pattern.test(name))?.[1] ?? [16, 32, 64];
  return all.filter((size) => size < 64 || scheme !== 'vex');
}

function addressFor(turn) {
  const index = (7 * turn + 3) % 16;
  const hasIndex = turn % 3 > 0 && index !== RSP;
  return address(
    turn % 16,
    OFFSETS[turn % OFFSETS.length],
    hasIndex ? index : undefined,
    hasIndex ? 2 ** ((turn >> 1) % 4) : 1,
  );
}

function writeCases(out, name) {
  const { row } = op(name);
  const { fields, kinds, traits, scheme } = row;
  for (const size of sizesOf(name)) {
    for (let turn = 0; turn < 2 * TURNS; turn++) {
      const isInMemory = ONLY_MEMORY.test(name) || (turn >= TURNS && !traits.has('inRegister'));
      const operands = Array.from(fields, (field, at) => {
        if (field === 'm' && isInMemory) return addressFor(turn);
        const number = turn * (2 * at + 1) + 5 * at;
        if (kinds[at] === 'K') return 1 + (number % 7);
        return number % (scheme === 'vex' || 'GBWDL'.includes(kinds[at]) || turn % 3 === 0 ? 16 : 32);
      });
      const small = traits.has('cc')
        ? turn % 16
        : /cmp/.test(name)
          ? [1, 2, 5, 6][turn % 4]
          : 2 + ((turn * 37) % 254);
      const immediate = traits.has('i32') ? WORDS[turn % WORDS.length] : small;
      if (traits.has('ties')) encode(out, row, size, operands, immediate);
      else op(name).write(out, { size, operands, immediate });
    }
  }
}

describeWith(llvmMc, 'the x86 encoder', (program) => {
  function run(input, ...options) {
    const args = ['--triple=x86_64', '--output-asm-variant=1', ...options];
    const text = execFileSync(program, args, { input, encoding: 'utf8', maxBuffer: 2 ** 27 });
    const lines = text
      .replaceAll(/#.*/g, '')
      .replaceAll(/, (\d{10})$/gm, (whole, digits) => (digits < 2 ** 32 ? `, ${digits | 0}` : whole))
      .replaceAll(/lock\s+/g, 'lock ')
      .split('\n');
    return lines.map((line) => line.trim().replaceAll(/\s+/g, ' ')).filter((line) => line && line[0] !== '.');
  }

  function disassemble(out) {
    const { bytes, codeBytes } = finish(out.finish());
    return run(bytes.subarray(0, codeBytes).join(' '), '--disassemble');
  }

  /** LLVM writes our text again in its own way. */
  function expectAgreement(out) {
    const [meant, read] = [run(`.intel_syntax noprefix\n${out.lines.join('\n')}\n`), disassemble(out)];
    const wrong = meant.flatMap((line, at) => (line === read[at] ? [] : `${line} is read as ${read[at]}`));
    expect(wrong.slice(0, 40)).toEqual([]);
    expect([meant.length, read.length]).toEqual([out.lines.length, out.lines.length]);
  }

  test('writes the instruction that its text names, for every row', () => {
    const out = new Assembler(true);
    for (const name of NAMES) writeCases(out, name);
    expectAgreement(out);
  });

  test('sets any register to any whole number', () => {
    const out = new Assembler(true);
    for (let register = 0; register < 16; register++)
      for (const value of [...WORDS, 2 ** 31, 2 ** 32 - 1, 2 ** 32, -(2 ** 31) - 1, 2 ** 53 - 1, 1 - 2 ** 53])
        setInteger(out, register, value);
    expectAgreement(out);
  });

  test('pads a loop to a cache line with instructions that do nothing', () => {
    const out = new Assembler(false);
    const returns = (count) => Array.from({ length: count }, () => encode(out, op('ret').row, 4, []));
    for (let before = 1; before < 64; before++) {
      const end = new Label();
      returns(before);
      ALIGN.write(out, { label: end });
      returns(64);
      out.place(end);
    }
    const read = disassemble(out);
    expect(read.filter((line) => !line.startsWith('nop'))).toEqual(Array(32 * 63 + 64 * 63).fill('ret'));
    expect(read.length).toBeGreaterThan(96 * 63 + 63);
  });
});
