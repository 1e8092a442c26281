/** A load out of bounds is `undefined` to a test for that, and such a load is no mistake. */
import { f32, i32, input, kernel, output, u32, u8 } from '@lanewise/core';
import { RAGGED, scattered, tabulate, zeros, type Case } from '../case.js';
import { rowKernel } from './rows.js';

/** Shorter than the grid. Its zeros must not be taken for `undefined`. */
const x = scattered(60, -3, 3);
const at = tabulate(RAGGED, (i) => [i, -1, i % 7, x.length, 2 ** 31 - 1, -(2 ** 31), x.length - 1][i % 7]!);

const fromBuffers = rowKernel(
  {
    name: 'undefined from buffers',
    args: { x: input(i32), at: input(i32), none: input(u32), bytes: input(u8), floats: input(f32) },
  },
  {
    toI32: {
      '?? replaces a load before the start or past the end': ({ x }, i) =>
        (x[i - 2] ?? 50) + (x[i + 1] ?? 700),
      '?? falls back on another load': ({ x, at }, i) => x[at[i]!] ?? x[i - 20] ?? x[0]!,
      '?? replaces a load that all threads share': ({ x, none }) => (x[x.length] ?? 20) + (none[0] ?? 300),
      '?? replaces a load of a byte': ({ bytes }, i) => bytes[i] ?? -1,
      '?? runs its right side only for undefined': ({ x }, i) => {
        let misses = 0;
        const value = x[i] ?? ++misses;
        return value + 100 * misses;
      },
      'a load compares with undefined and null': ({ x, at }, i) =>
        // oxlint-disable-next-line eqeqeq
        +(x[at[i]!] === undefined) + 2 * +(x[i] !== undefined) + 4 * +(x[i] == null) + 8 * +(x[i] === null),
      'typeof sees a load out of bounds': ({ x, at }, i) =>
        +(typeof x[i] === 'undefined') + 2 * +(typeof x[at[i]!] === 'number'),
      'defaults replace a load out of bounds': ({ x }, i) => {
        const scaled = (value = 9): number => value * 100;
        const [first = 7] = [x[i - 5]];
        const { last = 8 } = { last: x[i + 5] };
        return scaled(x[i]) + first * 10 + last;
      },
    },
    toF32: { '?? keeps a NaN and a zero': ({ floats }, i) => floats[i % 5] ?? 0.5 },
  },
)({ x, at, none: [], bytes: scattered(61, 0, 2), floats: [NaN, 0, 2.25] });

const handedOn = rowKernel(
  { name: 'undefined handed on', args: { x: input(i32), links: input(i32) } },
  {
    toI32: {
      'undefined stays in a variable': ({ x }, i) => {
        let value = x[i];
        const wasMissing = value === undefined;
        value ??= 40;
        return wasMissing ? -value : value;
      },
      'undefined comes back from a helper': ({ x }, i, context) => {
        const beside = (step: number): number | undefined => x[context.globalId.x + step];
        const orElse = (value: number | undefined, other: number): number => value ?? other;
        return orElse(beside(-3), i) + (beside(3) ?? 900);
      },
      'undefined passes a merge': ({ x }, i) => {
        let value = i % 2 ? x[i - 9] : x[i + 9];
        if (i % 3 === 0) value = 6;
        else if (i % 5 === 0) value = undefined;
        return value ?? 70;
      },
      'undefined comes from either of two arrays': ({ x, links }, i) => (i % 2 ? x : links)[i] ?? 70,
      'a test for undefined guards a use': ({ x }, i) => {
        const value = x[2 * i];
        if (value === undefined) return 99;
        return value * 3;
      },
      'a loop runs until undefined': ({ x }, i) => {
        let end = i;
        while (end < 500 && x[end] !== undefined) end++;
        return end;
      },
      'undefined is handed to the next pass': ({ x }, i) => {
        let [previous, total] = [x[i - 2], 0];
        for (let k = i - 1; k < i + 3; k++) {
          total = total * 10 + (previous ?? 5);
          previous = x[k];
        }
        return total;
      },
      'a chain of links ends at undefined': ({ links }, i) => {
        let hops = 0;
        for (let next = links[i]; next !== undefined && hops < 99; next = links[next]) hops++;
        return hops;
      },
    },
  },
)({ x, links: tabulate(40, (i) => (i % 9 === 8 ? -1 : i + 1 + (i % 4))) });

const fromOtherArrays = rowKernel(
  {
    name: 'undefined from other arrays',
    args: { at: input(i32) },
    uses: { PLAIN: [4, 0, -6], TYPED: Uint32Array.of(0, 4e9, 17, 1), ROWS: [[1, 2, 3], [0]] },
  },
  {
    toI32: {
      'a local array gives undefined': ({ at }, i, { local, i32 }) => {
        const mine = local(i32, 4);
        mine[i % 4] = i;
        return (mine[at[i]!] ?? -1) + (mine[4] ?? 1000);
      },
      'a plain table gives undefined': ({ at }, i, { PLAIN }) => (PLAIN[at[i]!] ?? 30) + (PLAIN[3] ?? 200),
      'a typed table gives undefined': ({ at }, i, { TYPED }) => (TYPED[at[i]!] ?? -1) % 1001,
      'a short row of a table gives undefined': ({ at }, i, { ROWS }) => ROWS[i % 2]![at[i]!] ?? 9,
      'an array literal gives undefined': ({ at }, i) => {
        const choices = [i, 0, -i];
        return (choices[at[i]!] ?? 500) + +(choices[at[i]! + 1] === undefined) * 1000;
      },
    },
  },
)({ at: scattered(RAGGED, -2, 5) });

const GROUP = 20;
const cells = scattered(3 * GROUP, -3, 3);

const fromShared: Case = {
  kernel: kernel(
    { name: 'undefined from shared', args: { cells: input(i32), out: output(i32) }, workgroup: [GROUP] },
    ({ cells, out }, { globalId, localId, groupSize, shared, barrier, i32 }) => {
      const tile = shared(i32, groupSize.x);
      tile[localId.x] = cells[globalId.x]!;
      barrier();
      out[globalId.x] = (tile[localId.x - 1] ?? 50) + (tile[localId.x + 2] === undefined ? 700 : 0);
    },
  ),
  args: { cells, out: zeros(cells.length) },
  size: { groups: [3] },
  tests: {
    'a shared array gives undefined': {
      buffer: 'out',
      values: cells.map(
        (_, i) => (i % GROUP === 0 ? 50 : cells[i - 1]!) + (i % GROUP >= GROUP - 2 ? 700 : 0),
      ),
    },
  },
};

export const UNDEFINED_LOAD_CASES: readonly Case[] = [fromBuffers, handedOn, fromOtherArrays, fromShared];
