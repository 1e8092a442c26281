/** A quotient of whole numbers is not rounded to f32 on its way to a whole use, and a divisor may be zero. */
import { i32 } from '@lanewise/core';
import { RAGGED, scattered, tabulate, type Case } from '../case.js';
import { formulaCase, smallThenLarge } from './rows.js';

const MOST = 2 ** 31 - 1;

const halves = formulaCase(
  {
    name: 'halves',
    overflows: true,
    a: [i32, smallThenLarge(-MOST, MOST, 1, [2 ** 24 + 1, -(2 ** 25) - 1, MOST, -MOST])],
    b: [i32, smallThenLarge(-MOST, MOST, 2, [2 ** 24 + 4, 2 ** 25, MOST, MOST])],
    c: [i32, smallThenLarge(0, 90000, 3, [5793, 46341, 65536])],
  },
  {
    toI32: {
      'half of a product is exact in a sum': (a, _, c) => (c * (c - 1)) / 2 + (a & 15),
      'a midpoint truncates after its sum': (a, b) => (b - (b - a) / 2) | 0,
      'a mean of two rounds down': (a, b) => Math.floor((a + b) / 2),
      'Math.round takes a half up': (a) => Math.round(a / 2),
      'a half added to a quotient rounds it': (a) => Math.floor(a / 6 + 0.5),
      'two halves make a whole': (a, b) => Math.ceil(a / 2 + b / 2),
      'an exact quotient has a remainder': (a) => ((a - (a % 3)) / 3) % 1000,
      'a half is unequal to its floor': (a) => +(a / 2 === Math.floor(a / 2)),
    },
  },
);

const ratios = formulaCase(
  {
    name: 'ratios',
    overflows: true,
    a: [i32, smallThenLarge(-MOST, MOST, 4, [2 ** 30 + 1, 1, 29, 57, -MOST - 1])],
    b: [i32, smallThenLarge(1, 2 ** 20, 5, [3, 49, 100, 100, 1])],
    c: [i32, smallThenLarge(-1000, 1000, 6, [3, 49, 100, 100, -1])],
  },
  {
    toI32: {
      'a product scales before its division': (a, b, c) => Math.round((a * c) / b),
      // 1 / 49 * 49 and 29 / 100 * 100 fall just short of a whole number.
      'a quotient scales as a double does': (a, b, c) => Math.floor((a / b) * c),
      'a quotient divides again': (a, b) => Math.trunc(a / 7 / b),
      'a quotient passes through a call and a merge': (a, b, c) => {
        const share = (total: number): number => total / b;
        let part = a;
        if (c > 0) part = -share(a) + c;
        return Math.ceil(part);
      },
      'a quotient is clamped before its store': (a) => Math.min(a / 3, 500000001),
      'close quotients compare in order': (a, b) => +(a / b < (a + 1) / b) + 2 * +(a / 3 > Math.floor(a / 3)),
      'the least i32 over -1 is positive': (a, _, c) => Math.floor(a / (c | 1)) % 1000,
    },
    toFraction: { 'a quotient of wide numbers is a fraction': (a, b) => (a * 1000) / (b * b) },
  },
);

const DIVIDENDS = [0, 7, -7, 1, MOST, -MOST - 1, 6];
const DIVISORS = [0, 3, -2, 0, 1];

const a = tabulate(RAGGED, (i) => DIVIDENDS[i % DIVIDENDS.length]!);
const b = tabulate(RAGGED, (i) => DIVISORS[i % DIVISORS.length]!);

const zeroDivisors = formulaCase(
  { name: 'zero divisors', overflows: true, a: [i32, a], b: [i32, b] },
  {
    toI32: {
      'a quotient by zero swallows a sum': (a, b) => Math.floor(a / b) + 1,
      'a remainder by zero swallows a sum': (a, b) => (a % b) + 1,
      'a remainder by zero is not zero': (a, b) => +(a % b === 0) + 2 * +(a % b < 5) + 4 * +!(a % b),
      'a quotient by zero compares as an infinity': (a, b) =>
        +(Math.floor(a / b) > 2 ** 40) + 2 * +(Math.ceil(a / b) < 0) + 4 * +(a / b >= 0),
      'a quotient by zero can be clamped': (a, b) => Math.max(Math.min(Math.trunc(a / b), 50), -50) + 100,
      'zero over zero is false': (a, b) => Math.round(a / b) || 9,
      'an infinite divisor leaves nothing, or all': (a, b) =>
        Math.floor(5 / Math.floor(a / b)) + (5 % Math.floor(a / b)),
    },
    toF32: {
      'the floor of a quotient by zero is not finite': (a, b) => Math.floor(a / b),
      'a remainder by zero is NaN': (a, b) => a % b,
    },
  },
);

const negativeZeros = formulaCase(
  { name: 'negative zeros', a: [i32, scattered(RAGGED, -4, 4)], b: [i32, b] },
  {
    toI32: {
      'a negated zero divides as -0': (_, b) => +(1 / -b < 0),
      'zero times a negative divides as -0': (a, b) => +(1 / (a * b) < 0),
      'no remainder of a negative divides as -0': (a) => +(1 / (a % 2) < 0),
      'a quotient that rounds up to zero divides as -0': (a) =>
        +(1 / Math.ceil(a / 8) < 0) + 2 * +(1 / Math.round(a / 8) < 0) + 4 * +(1 / Math.trunc(a / 8) < 0),
      'min, max and sign keep a -0': (_, b) =>
        +(1 / Math.min(b, -b) < 0) + 2 * +(1 / Math.max(b, -b) < 0) + 4 * +(1 / Math.sign(-b) < 0),
      'a sum, abs and a bitwise operator lose a -0': (a, b) =>
        +(1 / (a * b + 0) < 0) + 2 * +(1 / Math.abs(a * b) < 0) + 4 * +(1 / ((a * b) | 0) < 0),
    },
    toF32: { 'a floor of a quotient by -0 is -Infinity': (a, b) => Math.floor(12 / (a * b)) },
  },
);

export const QUOTIENT_CASES: readonly Case[] = [halves, ratios, zeroDivisors, negativeZeros];
