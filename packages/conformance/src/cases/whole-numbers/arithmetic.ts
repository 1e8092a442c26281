/** Sums, products and powers of whole numbers are exact up to 2⁵³, and have no width or sign of their own. */
import { i32, u32 } from '@lanewise/core';
import { RAGGED, scattered, tabulate, type Case } from '../case.js';
import { formulaCase, smallThenLarge } from './rows.js';

const [LEAST, MOST] = [-(2 ** 31), 2 ** 31 - 1];

const sums = formulaCase(
  {
    name: 'sums',
    overflows: true,
    a: [i32, smallThenLarge(LEAST, MOST, 1, [MOST, LEAST, MOST, LEAST, LEAST, 2 ** 24])],
    b: [i32, smallThenLarge(LEAST, MOST, 2, [1, -1, MOST, LEAST, MOST, 1])],
  },
  {
    toI32: {
      'a sum compares by its value': (a, b) => +(a + b > a) + 2 * +(a - b < 0) + 4 * +(a + 1 > a),
      'a sum past 2³¹ has a remainder': (a, b) => (a + b) % 1000,
      'a sum can be clamped to 32 bits': (a, b) => Math.max(Math.min(a + b, 2 ** 31 - 1), -(2 ** 31)),
      'the least i32 has a negative and a size': (a) => (-a % 1000) + 1000 * (Math.abs(a) % 1000),
      'a difference has a sign': (a, b) => Math.sign(a - b),
      'a sum of -2³² is true': (a, b) => (a + b ? 1 : 2) + ((a + b || 7) % 10) * 4,
      'a switch sees all of a sum': (a, b) => {
        switch (a + b) {
          case 0:
            return 1;
          case -2:
            return 2;
          case 2 ** 31:
            return 3;
          case -(2 ** 32):
            return 4;
          default:
            return 9;
        }
      },
      'a wide sum passes through arrays and objects': (a, b) => {
        const range = { ends: [a + b, a - b] };
        range.ends[a & 1]! += a;
        return range.ends[b & 1]! % 997;
      },
    },
    toF32: { 'a difference is rounded to f32 once': (a, b) => a - b },
  },
);

const signs = formulaCase(
  {
    name: 'mixed signs',
    overflows: true,
    a: [u32, smallThenLarge(0, 2 ** 32 - 1, 3, [0, 2 ** 32 - 1, 2 ** 31, MOST, 2 ** 32 - 1])],
    b: [u32, smallThenLarge(0, 2 ** 32 - 1, 4, [1, 1, 2 ** 31, 2 ** 31, 2 ** 32 - 1])],
    c: [i32, smallThenLarge(LEAST, MOST, 5, [-1, -1, LEAST, 1, MOST])],
  },
  {
    toI32: {
      'a u32 and a literal have a remainder': (a) => (a + 7) % 100,
      'a difference of u32s can be negative': (a, b) => ((a - b) % 1000) + (a - 1 < 0 ? 5000 : 0),
      'a sum of u32s carries': (a, b) => +(a + b > 0xffffffff) + 2 * +(a + b >= a),
      'a u32 and an i32 add by value': (a, _, c) => Math.floor((a + c) / 8),
      'a u32 and an i32 merge by value': (a, b, c) => {
        let chosen = c;
        if (b & 1) chosen = a;
        return chosen % 1000;
      },
      'min and max of a u32 and an i32 go on by value': (a, _, c) => (Math.max(a, c) - Math.min(a, c)) % 1000,
      'bitwise results add by value': (a, b, c) => ((c >>> 0) + (a | 0) + ~b) % 1000,
    },
    toF32: { 'a u32 has a negative': (a) => -a },
    toFraction: { 'a u32 and a literal scale to the unit interval': (a) => (a + 1) / 4294967297 },
  },
);

/** The largest number whose square is below 2⁵³. */
const ROOT = 94906265;

const products = formulaCase(
  {
    name: 'products',
    overflows: true,
    a: [i32, smallThenLarge(-ROOT, ROOT, 6, [46341, 65536, -65536, 4097, ROOT, -ROOT])],
    b: [i32, smallThenLarge(-ROOT, ROOT, 7, [46341, 65536, 32768, 4097, ROOT, ROOT])],
    c: [i32, smallThenLarge(1, MOST, 8)],
  },
  {
    toI32: {
      'a product has a remainder by a constant': (a, b) => (a * b) % 998244353,
      'a product has a remainder by a load': (a, b, c) => (a * b) % c,
      'a product can be a divisor': (a, b, c) =>
        ((a * a) % (c * 1000 + 1)) + Math.trunc((b * b) / (c * 4099)),
      'a product has a high word': (a, b) => Math.floor((a * b) / 2 ** 32),
      'products compare by value': (a, b) => +(a * a < b * b) + 2 * +(a * b === 0) + 4 * +(a * b > 0),
      'large products cancel exactly': (a, b) => (a * b - (a - Math.sign(a)) * b) % 1000,
      'a product serves a narrow use and a wide one': (a, b) => {
        const product = a * b;
        return (product & 255) + 256 * (product % 1001);
      },
      'literals are exact up to 2⁵³': (_, __, c) => ((Number.MAX_SAFE_INTEGER - c) % 1000) + ((c + 1e12) % 7),
    },
    toF32: { 'a product is rounded to f32 once': (a, b) => a * b },
  },
);

const powers = formulaCase(
  {
    name: 'powers',
    overflows: true,
    a: [i32, smallThenLarge(-200000, 200000, 9, [4097, -46341, 0])],
    b: [i32, tabulate(RAGGED, (i) => i % 54)],
  },
  {
    toI32: {
      'a square is exact': (a) => a ** 2,
      'a cube keeps its sign': (a) => Math.pow(a, 3) % 100003,
      'a power of two makes a mask': (_, b) => 2 ** b - 1,
      'a power of two past 2³² has a remainder': (_, b) => (2 ** b - 1) % 1000003,
      'a power of ten picks a digit': (a, b) => Math.floor((a * a) / 10 ** (b % 12)) % 10,
      'a base and an exponent may both vary': (a, b) => (a % 10) ** (b % 16) % 65521,
    },
    toFraction: { 'a negative exponent gives a fraction': (a, b) => ((a & 3) + 2) ** ((b % 7) - 3) },
  },
);

const words = (seed: number): number[] => scattered(RAGGED, 0, 2 ** 32 - 1, seed);

const lowBits = formulaCase(
  { name: 'low bits', a: [u32, words(10)], b: [i32, words(5e8).map((value) => value | 0)] },
  {
    toI32: {
      'a hash keeps its low bits through a loop': (a, b) => {
        let hash = b;
        for (let shift = 0; shift < 32; shift += 8) hash = (hash * 131 + ((a >>> shift) & 255)) | 0;
        return hash;
      },
      'Math.imul and clz32 take the low bits of sums': (a, b) => Math.imul(a + b, a - b) ^ Math.clz32(a + a),
      'a shift takes the low bits of both sides': (a, b) => ((a * 5) >> (b * 3)) ^ ((a + b) << (a + 1)),
    },
    toU32: { 'a generator steps by a plain product': (a) => (a * 69069 + 1) >>> 0 },
    toU8: { 'a u8 store takes the low bits of a product': (a, b) => a * 1001 - b },
    toI8: { 'an i8 store takes the low bits of a product': (a, b) => b * 1001 + a },
  },
);

export const ARITHMETIC_CASES: readonly Case[] = [sums, signs, products, powers, lowBits];
