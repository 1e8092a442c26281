/** `floor`, `ceil`, `round` and `trunc` of a float are whole numbers, and `Number` tells the kinds apart. */
import { f32, i32 } from '@lanewise/core';
import { RAGGED, scattered, tabulate, type Case } from '../case.js';
import { formulaCase, smallThenLarge } from './rows.js';

const quarters = (seed: number): number[] => scattered(RAGGED, -2400, 2400, seed).map((value) => value / 4);
const cycled = (values: readonly number[]): number[] => tabulate(RAGGED, (i) => values[i % values.length]!);

const cells = formulaCase(
  { name: 'cells', overflows: true, a: [f32, quarters(1)], b: [f32, quarters(2e6)], c: [f32, quarters(3e7)] },
  {
    toI32: {
      'floors hash to a bucket': (a, b, c) =>
        ((Math.floor(a) * 92837111) ^ (Math.floor(b) * 689287499) ^ (Math.floor(c) * 283923481)) & 0xffff,
      'floors make a key past 2²⁴': (a, b, c) =>
        (Math.floor(a) * 1201 + Math.floor(b)) * 1201 + Math.floor(c),
      'ceil, trunc and round are whole too': (a, b, c) =>
        Math.ceil(a) * 1000003 + Math.trunc(b) * 1009 + Math.round(c),
      'a product of floors has an exact remainder': (a, b) =>
        (Math.floor(a) * Math.floor(b) * 1000000007) % 9973,
      'a floor stays whole where it meets an integer': (a, b) => (a < b ? Math.floor(a) : 2 ** 24 + 1) + 2,
    },
    toU32: {
      'rounded channels add up to a colour with full alpha': (a, b) =>
        255 * 2 ** 24 + Math.round(Math.abs(a) / 4) * 256 + Math.round(Math.abs(b) / 4),
    },
    toFraction: { 'a float less its floor is still a fraction': (a) => a - Math.floor(a) },
  },
);

// The lengths have no common factor, so the columns meet in many pairs.
const LARGE = [-0.5, 2.5, -2.5, 8388607.5, 2 ** 24, 2 ** 31, -(2 ** 31), 3e9, 2 ** 32, -7e11, 2 ** 52];
const ODD = [0.25, NaN, -3, Infinity, 2 ** 31, -Infinity, 1e10];
const HUGE = [1e20, -3e38, 2 ** 63, 7.5, -(2 ** 64)];

const largeFloats = formulaCase(
  {
    name: 'large floats',
    overflows: true,
    a: [f32, cycled(LARGE)],
    b: [f32, cycled(ODD)],
    c: [f32, cycled(HUGE)],
  },
  {
    toI32: {
      'the floor of a large float has a successor': (a) => (Math.floor(a) + 1) % 1000,
      'a rounded float wraps in a store': (a) => Math.round(a) - 1,
      'a sum with a rounded NaN or infinity stores 0': (a, b) => Math.ceil(a) + Math.ceil(b) + 1,
      'a rounded NaN is neither less nor more': (a, b) =>
        +(Math.trunc(b) < Math.trunc(a)) + 2 * +(Math.trunc(b) >= Math.trunc(a)),
      'a rounded infinity can be clamped': (_, b) => Math.min(Math.max(Math.floor(b), -9), 9) + 100,
      'a floor past 2⁵³ can be clamped': (_, __, c) => Math.min(Math.max(Math.floor(c), -9), 9),
    },
    toF32: {
      'floors keep NaN and the infinities': (a, b) => Math.floor(b) - Math.floor(a) + 1,
      'a floor past 2⁵³ is the float itself': (_, __, c) => Math.floor(c),
    },
  },
);

const kinds = formulaCase(
  {
    name: 'kinds of number',
    overflows: true,
    a: [f32, cycled([...ODD, ...HUGE, -0])],
    b: [i32, smallThenLarge(-(2 ** 31), 2 ** 31 - 1, 1, [0, 0, 0, 0, 0, 0, 2 ** 31 - 1, 2 ** 30 + 1])],
    c: [i32, cycled([2, 0, -3, 1, 7])],
  },
  {
    toI32: {
      'Number.isNaN, isFinite and isInteger of a float': (a) =>
        +Number.isNaN(a) + 2 * +Number.isFinite(a) + 4 * +Number.isInteger(a),
      'the global isNaN and isFinite': (a, b, c) => +isNaN(a) + 2 * +isFinite(a) + 4 * +isFinite(b / c),
      'Number.isNaN, isFinite and isInteger of a product': (_, b, c) =>
        +Number.isNaN(b * c) + 2 * +Number.isFinite(b * c) + 4 * +Number.isInteger(b * c),
      'Number.isNaN, isFinite and isInteger of a quotient': (_, b, c) =>
        +Number.isNaN(b / c) + 2 * +Number.isFinite(b / c) + 4 * +Number.isInteger(b / c),
      'Number.isNaN of a remainder, and isInteger of a floor': (a, b, c) =>
        +Number.isNaN(b % c) + 2 * +Number.isInteger(Math.floor(a)),
    },
  },
);

export const ROUNDING_CASES: readonly Case[] = [cells, largeFloats, kinds];
