/** Roots, logarithms and powers of whole numbers, on their way to a whole use. */
import { f32, i32, input, kernel, output, u32 } from '@lanewise/core';
import { RAGGED, scattered, tabulate, type Case } from '../case.js';
import { formulaCase, rowKernel } from './rows.js';

const AROUND_POWERS = [1, 8, 1000, 2 ** 15, 1e7, 2 ** 24, 1e9, 2 ** 31].flatMap((n) => [n - 1, n, n + 1]);
const filled = (edges: readonly number[], low: number, high: number): number[] =>
  [...edges, ...scattered(RAGGED, low, high)].slice(0, RAGGED);

const logarithms = formulaCase(
  {
    name: 'logarithms',
    overflows: true,
    a: [u32, filled([...AROUND_POWERS, 2 ** 32 - 1], 0, 2 ** 32 - 1)],
    b: [i32, filled([0, -1, 1, 2, 10, 11, -(2 ** 31), 2 ** 31 - 1], -5, 2000)],
  },
  {
    toI32: {
      'the floor of log2 finds the top bit': (a) => Math.floor(Math.log2(a)),
      'the ceiling of log2 finds the next power': (a) => Math.ceil(Math.log2(a)) + 1,
      'the floor of log10 counts digits': (a) => Math.floor(Math.log10(a)) + 1,
      'the ceiling of log10 finds the next power': (a) => Math.ceil(Math.log10(a)),
      'the logarithm of bytes that make a large number is exact': (a) =>
        Math.floor(Math.log2(((a >> 16) & 255) * 65536 + ((a >> 8) & 255) * 256 + (a & 255))),
    },
    toF32: {
      'a rounded logarithm of 0 is -Infinity, and of less is NaN': (_, b) => Math.floor(Math.log2(b)),
      'so is one that is rounded up': (_, b) => Math.ceil(Math.log10(b)),
      'a power of two has any exponent': (_, b) => 2 ** (b % 120),
      'a power of two overflows as a double does': (_, b) => +(2 ** b === Infinity) + 2 * +(2 ** -b === 0),
    },
  },
);

const roots = formulaCase(
  {
    name: 'roots of sums',
    overflows: true,
    a: [i32, filled([5000, 4097, 3, 65535], 0, 65535)],
    b: [i32, filled([100, 0, 4, 362], 0, 400)],
    c: [f32, filled([9999999, 1e7, 5000.5, 999.75], 1, 1e6)],
  },
  {
    toI32: {
      'the root of squares of halfwords is exact': (a, b) =>
        Math.floor(Math.sqrt((a & 65535) * (a & 65535) + (b & 65535) * (b & 65535))),
      'hypot of whole numbers is exact': (a, b) => Math.floor(Math.hypot(a, b + 1)),
      'a triangular root is exact': (a) => Math.floor(Math.sqrt(2 * ((a * (a + 1)) >>> 1) - 2 + 0.25) - 0.5),
      'halves of a large square add up': (a) => (a & 65535) * (a & 65535) * 0.5 + (a & 65535) * 0.5,
      'a byte times a large literal keeps its last digit': (_, b) => Math.floor((b & 255) * 10000.03),
      'the digits of a floored float are counted': (_, __, c) => Math.floor(Math.log10(Math.floor(c))),
      'a power past 2⁵³ can be clamped': (_, b) => Math.min(1000, 10 ** (b % 40)),
      'a power past 2⁵³ can be tested before it is used': (a) => (a ** 7 < 1e15 ? a ** 7 % 1000 : -1),
      'a random word is compared as a fraction': (a, b) =>
        +((Math.imul(a, 65537) >>> 0) / 2 ** 32 < 0.5) + 2 * +(0.25 <= (a * 65536 + b) / 2 ** 32),
    },
  },
);

const samples = rowKernel(
  { name: 'samples', overflows: true, args: { x: input(i32) } },
  {
    toI32: {
      'a root that is whole is an index': ({ x }, i) => x[Math.sqrt(x.length) * (i % 7)]!,
      'so is half of an even length': ({ x }) => x[x.length * 0.5]!,
    },
    toFraction: {
      'a variance does not cancel': ({ x }, i) => {
        let [sum, squares] = [0, 0];
        for (let k = i; k < i + 20; k++) [sum, squares] = [sum + x[k]!, squares + x[k]! * x[k]!];
        return (squares - (sum * sum) / 20) / 20;
      },
    },
  },
)({ x: tabulate(100, (i) => 1000000 + (i % 7)) });

/** Most threads see no element, and so keep the number that they started with. */
const idleExtremes: Case = {
  kernel: kernel(
    { name: 'idle extremes', args: { x: input(u32), signed: output(i32), unsigned: output(u32) } },
    ({ x, signed, unsigned }, { globalId, atomicMin, atomicMax }) => {
      let [least, safeLeast, most, wordMost] = [Infinity, Number.MAX_SAFE_INTEGER, -Infinity, -1];
      for (let k = globalId.x; k < x.length; k += 64) {
        [least, safeLeast] = [Math.min(least, x[k]!), Math.min(safeLeast, x[k]!)];
        [most, wordMost] = [Math.max(most, -x[k]!), Math.max(wordMost, x[k]!)];
      }
      atomicMin(signed, 0, least);
      atomicMin(signed, 1, safeLeast);
      atomicMax(signed, 2, most);
      atomicMax(unsigned, 0, wordMost);
      atomicMax(unsigned, 1, (globalId.x << 26) | 5);
    },
  ),
  args: { x: [5, 3e9, 7], signed: [99, 99, -99], unsigned: [0, 0] },
  size: { threads: [64] },
  overflows: true,
  tests: {
    'the start of a running extreme never wins an atomic': [
      { buffer: 'signed', values: [5, 5, -5] },
      { buffer: 'unsigned', values: [3e9] },
    ],
    'a packed key keeps its bits in an atomicMax': {
      buffer: 'unsigned',
      start: 1,
      values: [63 * 2 ** 26 + 5],
    },
  },
};

export const FUNCTION_CASES: readonly Case[] = [logarithms, roots, samples, idleExtremes];
