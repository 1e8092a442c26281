/** Loops whose numbers are small in some threads, and in others grow large at the start, on the way or in the last pass. */
import { i32, input } from '@lanewise/core';
import { RAGGED, scattered, tabulate, type Case } from '../case.js';
import { formulaCase, rowKernel, smallThenLarge } from './rows.js';

const MOST = 2 ** 31 - 1;
const EDGES = [40000, 3, -5, 2 ** 30, 2 ** 30, 7, -MOST, 1, 2, 8191, -8192, 16384, MOST];
/** A thread reads the eight from its id on, so the first widest vector meets none that is large. */
const LATE = [...scattered(24, -99, 99), ...EDGES, ...scattered(RAGGED, -(2 ** 25), 2 ** 25)];

const windows = rowKernel(
  { name: 'growing windows', overflows: true, args: { x: input(i32), reach: i32 } },
  {
    toI32: {
      'the least sum of two is found': ({ x, reach }, i) => {
        let least = 1e9;
        for (let k = 0; k < reach; k++) least = Math.min(least, x[i + k]! + x[i + k + 1]!);
        return least % 1000003;
      },
      'the best run is found': ({ x, reach }, i) => {
        let [best, run] = [0, 0];
        for (let k = 0; k < reach; k++) {
          run = Math.max(0, run + x[i + k]! - 20);
          best = Math.max(best, run);
        }
        return best % 1000003;
      },
      'the nearest point is found': ({ x, reach }, i) => {
        let [least, place] = [2147483647, -1];
        for (let k = 1; k < reach; k++) {
          const [across, down] = [(x[i + k]! >> 6) - x[0]!, (x[i + k + 1]! >> 6) - x[1]!];
          const distance = across * across + down * down;
          if (distance < least) [least, place] = [distance, k];
        }
        return place;
      },
      'a filter follows loads that only some passes make': ({ x, reach }, i) => {
        let level = 0;
        for (let k = 0; k < reach; k++) if ((i + k) % 3 > 0) level += Math.trunc((x[i + k]! * 3 - level) / 5);
        return level % 1000003;
      },
      'an inner loop hands its large number to the outer one': ({ x, reach }, i) => {
        let total = 0;
        for (let row = 0; row < 2; row++)
          for (let k = row; k < reach; k += 2) total = Math.floor((total * 5) / 3) + x[i + k]!;
        return total % 1000003;
      },
    },
  },
)({ x: LATE, reach: 8 });

const orbits = formulaCase(
  {
    name: 'growing orbits',
    overflows: true,
    a: [i32, smallThenLarge(1, MOST, 3, [27, 113383, 159487, 2 ** 29, 46341, 65536])],
    b: [i32, tabulate(RAGGED, (i) => (i < 16 ? i : 4 * i))],
  },
  {
    toI32: {
      'a hailstone may rise past 2³¹': (a, b) => {
        let value = a;
        for (let k = 0; k < b && value > 1; k++)
          value = value % 2 === 1 ? 3 * value + 1 : Math.floor(value / 2);
        return value % 1000003;
      },
      'a modular power may start from a large base': (a, b) => {
        let [base, power] = [a >> 5, 1];
        for (let rest = b; rest > 0; rest >>= 1) {
          if (rest & 1) power = (power * base) % 40009;
          base = (base * base) % 40009;
        }
        return power;
      },
      'a path down a heap may pass 2³¹': (a, b) => {
        let node = 0;
        for (let depth = 0; 3 * depth < b; depth++) node = 2 * node + ((a >> depth) & 1 ? 1 : 2);
        return node % 1000003;
      },
    },
  },
);

export const GROWING_LOOP_CASES: readonly Case[] = [windows, orbits];
