/** Every operation on narrow lanes, against its definition on plain numbers. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { int } from '@lanewise/core/compiler';
import { afterAll, describe, expect, test } from 'vitest';
import { COMPILER_FLAGS } from '../c/kernel-abi.js';
import { PACKED_OPS } from '../c/packed.js';
import { Speller } from '../c/spelling.js';

const folder = mkdtempSync(join(tmpdir(), 'lanewise-packed-'));
afterAll(() => rmSync(folder, { recursive: true }));

const BYTES = 512;
const COUNT = 3;
const EDGES = [0, 1, 2, 0x7e, 0x7f, 0x80, 0x81, 0xfe, 0xff];
const FIRST = Uint8Array.from({ length: BYTES }, (_, i) => (i % 5 ? EDGES[(i * i + (i >> 3)) % 9] : i * 37));
const SECOND = Uint8Array.from({ length: BYTES }, (_, i) => (i % 7 ? EDGES[(i + (i >> 4)) % 9] : i * 91));
const INDICES = SECOND.map((byte, i) => (i % 3 ? (byte + i) & 15 : 0x80));
const ARRAYS = { 8: [Uint8Array, Int8Array], 16: [Uint16Array, Int16Array], 32: [Uint32Array, Int32Array] };

const clamp = (value, bits, isSigned) => {
  const low = isSigned ? -(2 ** (bits - 1)) : 0;
  return Math.min(Math.max(value, low), low + 2 ** bits - 1);
};
const each = (meaning) => (a, b, bits, isSigned) => a.map((x, lane) => meaning(x, b[lane], bits, isSigned));
const zip = (half) => (a, b, bits) => {
  const perBlock = 128 / bits;
  return a.map(
    (_, lane) => [a, b][lane % 2][lane - (lane % perBlock) + ((half * perBlock + (lane % perBlock)) >> 1)],
  );
};

/** By the name without its `U`. */
const MEANINGS = {
  add: each((a, b) => a + b),
  sub: each((a, b) => a - b),
  mul: each((a, b) => a * b),
  mulHigh: each((a, b) => Math.floor((a * b) / 65536)),
  abs: each((a) => Math.abs(a)),
  eq: each((a, b) => (a === b ? -1 : 0)),
  lt: each((a, b) => (a < b ? -1 : 0)),
  min: each((a, b) => Math.min(a, b)),
  max: each((a, b) => Math.max(a, b)),
  addSaturated: each((a, b, bits, isSigned) => clamp(a + b, bits, isSigned)),
  subSaturated: each((a, b, bits, isSigned) => clamp(a - b, bits, isSigned)),
  average: each((a, b) => (a + b + 1) >> 1),
  shl: each((a) => a << COUNT),
  shr: each((a) => a >> COUNT),
  widenLow: (a) => a.slice(0, a.length / 2),
  widenHigh: (a) => a.slice(a.length / 2),
  pack: (a, b, bits, isSigned) => [...a, ...b].map((value) => clamp(value, bits, isSigned)),
  zipLow: zip(0),
  zipHigh: zip(1),
  swizzle: (a, b) => b.map((index, lane) => (index < 0 ? 0 : a[(lane & ~15) + index])),
};

const CASES = Object.keys(PACKED_OPS).flatMap((op) =>
  (/^(mul|sh)/.test(op) ? [16] : op === 'swizzle' ? [8] : [8, 16]).map((bits) => ({ op, bits })),
);

function expected({ op, bits }, words) {
  const [isSigned, isPack] = [!op.endsWith('U'), op.startsWith('pack')];
  const From = isPack ? ARRAYS[2 * bits][1] : ARRAYS[bits][Number(isSigned)];
  const lanes = [];
  for (let start = 0; start < BYTES; start += 4 * words) {
    const [a, b] = [FIRST, op === 'swizzle' ? INDICES : SECOND].map((bytes) => [
      ...new From(bytes.slice(start, start + 4 * words).buffer),
    ]);
    lanes.push(...MEANINGS[op.replace(/U$/, '')](a, b, bits, isSigned));
  }
  return Buffer.from(ARRAYS[op.startsWith('widen') ? 2 * bits : bits][0].from(lanes).buffer).toString('hex');
}

/** Prints a line for each case. */
function programFor(words) {
  const c = new Speller();
  const [a, b, result] = [0, 1, 2].map((id) => ({ kind: 'variable', id, type: 'i32', lanes: words }));
  const type = c.typeOf(result);
  const cases = CASES.map(({ op, bits }) => {
    const args = /^(abs|widen)/.test(op) ? [a] : [a, op.startsWith('sh') ? int(COUNT) : b];
    return `for (int i = 0; i < ${BYTES / 4 / words}; i++) {
      ${type} v0 = ((${type} *)first)[i], v1 = ((${type} *)${op === 'swizzle' ? 'indices' : 'second'})[i];
      ((${type} *)out)[i] = ${c.packed({ kind: 'packed', op, bits, args, result })};
    } print();`;
  });
  const arrays = Object.entries({ first: FIRST, second: SECOND, indices: INDICES, out: [0] }).map(
    ([name, bytes]) => `unsigned char ${name}[${BYTES}] __attribute__((aligned(64))) = {${bytes.join()}};`,
  );
  return `${c.toString()}\n${arrays.join('\n')}
    int printf(const char *, ...);
    OUT_OF_LINE void print(void) { for (int i = 0; i < ${BYTES}; i++) printf("%02x", out[i]); printf("\\n"); }
    int main(void) { ${cases.join('\n')} }`;
}

const hasClang = !spawnSync('clang-19', ['--version']).error;
const isX86 = process.arch === 'x64';

function build(compiler, words, flags) {
  const path = join(folder, 'program');
  execFileSync(compiler, [...COMPILER_FLAGS, '-Wno-psabi', ...flags, '-x', 'c', '-', '-o', path], {
    input: programFor(words),
  });
  return path;
}

describe.for(['cc', 'clang-19'])('built by %s', (compiler) => {
  test.for([[4, []], ...[4, 8, 16].map((words) => [words, [isX86 ? '-march=native' : '-mcpu=native']])])(
    'they are right in %i words with the flags %j',
    ([words, flags], { skip }) => {
      skip(compiler !== 'cc' && !hasClang, 'clang-19 is not installed');
      const lines = execFileSync(build(compiler, words, flags), { encoding: 'utf8' }).split('\n');
      expect(CASES.filter((one, at) => lines[at] !== expected(one, words))).toEqual([]);
    },
  );
});

test.for([
  ['clang-19', 16, '--target=x86_64-linux-gnu', '-march=skylake-avx512'],
  ['clang-19', 4, '--target=aarch64-linux-gnu', '-march=armv8-a'],
  ...(isX86 ? [['cc', 16, '-march=skylake-avx512']] : []),
])('%s assembles them in %i words with %s', ([compiler, words, ...flags], { skip }) => {
  skip(compiler !== 'cc' && !hasClang, 'clang-19 is not installed');
  expect(() => build(compiler, words, [...flags, '-c'])).not.toThrow();
});
