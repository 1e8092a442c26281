/** Whole numbers that a loop hands on. */
import { i32, input, u32, u8 } from '@lanewise/core';
import { RAGGED, scattered, tabulate, type Case } from '../case.js';
import { formulaCase, rowKernel, smallThenLarge } from './rows.js';

const MOST = 2 ** 31 - 1;

// A thread looks at `i % 6` elements, so some see none. An f32 cannot tell the `close` ones apart.
const extremes = rowKernel(
  { name: 'extremes', args: { close: input(i32), words: input(u32) } },
  {
    toI32: {
      'the place of a minimum is found from Infinity': ({ close }, i) => {
        let [least, place] = [Infinity, -1];
        for (let k = i; k < i + (i % 6); k++) {
          if (close[k]! >= least) continue;
          least = close[k]!;
          place = k;
        }
        return place;
      },
      'a minimum from Infinity is exact': ({ close }, i) => {
        let least = Infinity;
        for (let k = 0; k < i % 6; k++) least = Math.min(close[i + k]!, least);
        return least;
      },
      'a minimum of nothing is still Infinity': ({ close }, i) => {
        let least = Number.POSITIVE_INFINITY;
        for (let k = 0; k < i % 6; k++) least = least < close[i + k]! ? least : close[i + k]!;
        return least === Infinity ? -1 : least % 1000;
      },
      'a maximum of u32s from -1 stays negative for nothing': ({ words }, i) => {
        let most = -1;
        for (let k = 0; k < i % 6; k++) if (words[i + k]! > most) most = words[i + k]!;
        return most % 1000;
      },
    },
    toU32: {
      'a maximum of u32s starts from -1': ({ words }, i) => {
        let most = -1;
        for (let k = 0; k <= i % 6; k++) most = Math.max(words[i + k]!, most);
        return most;
      },
    },
    toF32: {
      'a range runs from Infinity and -Infinity': ({ close }, i) => {
        let [least, most] = [Infinity, -Infinity];
        for (let k = 0; k < i % 6; k++) {
          least = Math.min(least, close[i + k]!);
          most = Math.max(most, close[i + k]!);
        }
        return most - least;
      },
    },
  },
)({ close: scattered(RAGGED + 6, 2 ** 30, 2 ** 30 + 50), words: scattered(RAGGED + 6, 0, 2 ** 32 - 1) });

const growth = formulaCase(
  {
    name: 'growth',
    overflows: true,
    a: [i32, smallThenLarge(0, MOST, 1, [MOST, MOST - 2, 1999999999, 2 ** 24 + 1])],
    b: [i32, tabulate(RAGGED, (i) => (i < 16 ? i % 5 : i % 19))],
  },
  {
    toI32: {
      'digits come off by exact division': (a) => {
        let total = 0;
        for (let rest = a; rest !== 0 && total < 999; rest = (rest - (rest % 7)) / 7) total += rest % 7;
        return total;
      },
      'a running product passes 2³²': (_, b) => {
        let product = 1;
        for (let k = 2; k <= b; k++) product *= k;
        return product % 1000003;
      },
      'a modular product is handed on': (a, b) => {
        let state = 1;
        for (let k = 0; k < b; k++) state = (state * 48271 + a) % 2147483647;
        return state;
      },
      'a counter crosses 2³¹': (a, b) => {
        let total = 0;
        for (let k = a; k < a + b; k++) total += k % 10;
        return total;
      },
      'a loop ends when its value has grown': (a) => {
        let [value, steps] = [a + 1, 0];
        while (value < 1e13 && steps < 99) {
          value *= 8;
          steps++;
        }
        return steps;
      },
      'a sum of quotients is rounded at the end': (a, b) => {
        let total = 0;
        for (let k = 0; k < b; k++) total += (a - k) / 32;
        return Math.floor(total);
      },
    },
  },
);

const totals = rowKernel(
  { name: 'totals', overflows: true, args: { readings: input(i32), bytes: input(u8) } },
  {
    toF32: {
      'squares of bytes add up past 2³¹': ({ bytes }, i) => {
        let energy = i;
        for (const byte of bytes) energy += byte * byte;
        return energy;
      },
    },
    toI32: {
      'a total comes back from past 2³¹': ({ readings }, i) => {
        let [balance, peak] = [i, 0];
        for (let k = 0; k < readings.length; k++) {
          balance += 2 * k < readings.length ? readings[k]! : -readings[k]!;
          peak = Math.max(peak, balance);
        }
        return Math.floor(peak / 1000) + Math.sign(balance);
      },
    },
    toFraction: {
      'a mean has a total past 2³¹': ({ readings }, i) => {
        let total = 0;
        for (let k = i; k < readings.length; k++) total += readings[k]!;
        return total / (readings.length - i);
      },
    },
  },
)({ readings: scattered(500, 1e7, 9e7), bytes: scattered(36000, 240, 255) }, { threads: 2 });

// Each pass of a `for` has its own copy of a `let`, and the initializer has one more.
const closures = formulaCase(
  { name: 'closures in a for', a: [i32, scattered(RAGGED, -9, 9)], b: [i32, tabulate(RAGGED, (i) => i % 5)] },
  {
    toI32: {
      "a closure in a for's initializer reads the first value": (a, b) => {
        let total = 0;
        for (let k = a, first = (): number => k; k < a + b; k++) total = total * 10 + k - first();
        return total;
      },
      "a closure in a for's initializer does not move the counter": (a, b) => {
        let total = 0;
        for (let k = 0, skip = (): number => (k += 2); k < b; k++) total += skip() * a + k;
        return total;
      },
      "a closure in a for's body reads that pass's value": (a, b) => {
        let total = 0;
        for (let k = 0; k < b; k++) {
          const scaled = (): number => k * a;
          total += scaled();
        }
        return total;
      },
      'a closure before a for reads the one counter': (a, b) => {
        let [k, total] = [0, 0];
        const current = (): number => k;
        for (k = a; k < a + b; k++) total += current();
        return total;
      },
    },
  },
);

export const LOOP_CASES: readonly Case[] = [extremes, growth, totals, closures];
