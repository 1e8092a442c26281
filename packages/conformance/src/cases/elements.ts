/** Narrow elements against JavaScript's typed arrays, and the operations on bits against its `bigint`. */
import {
  bf16,
  f16,
  f32,
  f64,
  i16,
  i32,
  i8,
  input,
  kernel,
  output,
  u16,
  u32,
  u8,
  type NumberType,
} from '@lanewise/core';
import { rowTests, scattered, tabulate, zeros, type Case } from './case.js';

const EDGES = [
  0,
  1,
  127,
  128,
  255,
  256,
  32767,
  32768,
  65535,
  65536,
  2 ** 24 + 2 ** 16 + 1,
  2 ** 31 - 1,
].flatMap((edge) => [edge, ~edge]);
const WORDS = [...EDGES, ...scattered(107, -(2 ** 31), 2 ** 31 - 1)];

/** Ties and their neighbours for both narrow floats, at each end of their ranges. */
const FLOATS = [
  NaN,
  ...[0, Infinity, 65504, 65520, 2 ** -24, 2 ** -25, 3 * 2 ** -25, 2 ** -14, 1e-40, 3.39e38, 3.4e38].flatMap(
    (size) => [size, -size],
  ),
  ...[2 ** -8, 3 * 2 ** -8, 2 ** -11, 3 * 2 ** -11].flatMap((tie) =>
    [-1, 0, 1].map((ulps) => 1 + tie + ulps * 2 ** -23),
  ),
  ...scattered(96, -(2 ** 23), 2 ** 23).map((digits, i) => digits * 2 ** ((i % 48) - 50)),
].map(Math.fround);

function roundingTo(digits: number, maxExponent: number): (value: number) => number {
  return (value) => {
    let exponent = 1 - maxExponent;
    while (2 ** (exponent + 1) <= Math.abs(value) && exponent < maxExponent) exponent++;
    const step = 2 ** (exponent + 1 - digits);
    const steps = Math.abs(value) / step;
    const nearest = steps % 2 === 0.5 ? steps - 0.5 : Math.round(steps);
    return Math.sign(value) * (nearest >= 2 ** (digits + maxExponent - exponent) ? Infinity : nearest * step);
  };
}

function through(Elements: { of(value: number): ArrayLike<number> }): (value: number) => number {
  return (value) => Elements.of(value)[0]!;
}

/** Each type, with what a load gives back of a number that was stored. */
const NARROW: readonly (readonly [NumberType, (value: number) => number])[] = [
  [u8, through(Uint8Array)],
  [i8, through(Int8Array)],
  [u16, through(Uint16Array)],
  [i16, through(Int16Array)],
  [f16, roundingTo(11, 15)],
  [bf16, roundingTo(8, 127)],
];

function narrowCase(type: NumberType, held: (value: number) => number): Case {
  const count = WORDS.length;
  const TABLE = Int16Array.from(WORDS);
  const given = FLOATS.map((value, i) => held(i % 2 === 0 ? value : WORDS[i]!));
  const mirrored = (i: number): number => i + 63 - 2 * (i % 64);
  const stores = {
    [`${type.name} stores floats`]: (i: number) => FLOATS[i]!,
    [`${type.name} stores integers`]: (i: number) => WORDS[i]!,
    [`${type.name} is gathered and scattered`]: (i: number) => given[i]!,
    [`${type.name} stores from a table`]: (i: number) => TABLE[i]!,
  };
  const loads = {
    [`${type.name} loads`]: (i: number) => given[i]!,
    [`${type.name} loads backwards`]: (i: number) => given[count - 1 - i]!,
    [`${type.name} in a shared array`]: (i: number) => FLOATS[mirrored(i)] ?? 0,
    [`${type.name} in a local array`]: (i: number) => WORDS[i]!,
    [`${type.name} in a local array that becomes variables`]: (i: number) => FLOATS[i]!,
    [`a cast of an integer to ${type.name}`]: (i: number) => WORDS[i]!,
  };
  const valueAt = (row: (i: number) => number, i: number): number => held(row(i));
  return {
    kernel: kernel(
      {
        name: `${type.name} elements`,
        args: {
          words: input(i32),
          floats: input(f32),
          x: input(type),
          stored: output(type),
          loaded: output(f32),
        },
        uses: { type, TABLE },
      },
      ({ words, floats, x, stored, loaded }, { globalId, localId, shared, local, barrier, type, TABLE }) => {
        const [i, n] = [globalId.x, x.length];
        const [tile, own, pair] = [shared(type, 64), local(type, 3), local(type, 2)];
        if (i < n) tile[localId.x] = floats[i]!;
        barrier();
        if (i >= n) return;
        stored[i] = floats[i]!;
        stored[n + i] = words[i]!;
        stored[2 * n + ((i * 7) % n)] = x[(i * 7) % n]!;
        stored[3 * n + i] = TABLE[i]!;
        own[i % 3] = words[i]!;
        pair[1] = floats[i]!;
        loaded[i] = x[i]!;
        loaded[n + i] = x[n - 1 - i]!;
        loaded[2 * n + i] = tile[63 - localId.x]!;
        loaded[3 * n + i] = own[(i + 3) % 3]!;
        loaded[4 * n + i] = pair[1];
        loaded[5 * n + i] = type(words[i]!);
      },
    ),
    args: { words: WORDS, floats: FLOATS, x: given, stored: zeros(4 * count), loaded: zeros(6 * count) },
    size: { groups: [Math.ceil(count / 64)] },
    tests: { ...rowTests('stored', stores, count, valueAt), ...rowTests('loaded', loads, count, valueAt) },
  };
}

/** Each lies so near a tie that it is one as an f32. */
const NEAR_TIES = [2 ** -8, 3 * 2 ** -8, 2 ** -11, 3 * 2 ** -11].flatMap((tie) =>
  [-(2 ** -40), 0, 2 ** -40].flatMap((nudge) => [1 + tie + nudge, -1 - tie - nudge]),
);

const fromDoubles: Case = {
  kernel: kernel(
    {
      name: 'narrow floats from doubles',
      args: { x: input(f64), halves: output(f16), brains: output(bf16) },
    },
    ({ x, halves, brains }, { globalId }) => {
      halves[globalId.x] = brains[globalId.x] = x[globalId.x]!;
    },
  ),
  args: { x: NEAR_TIES, halves: zeros(NEAR_TIES.length), brains: zeros(NEAR_TIES.length) },
  size: { threads: [NEAR_TIES.length] },
  tests: {
    'an f64 is rounded once on its way to a narrow float': [
      { buffer: 'halves', values: NEAR_TIES.map(roundingTo(11, 15)) },
      { buffer: 'brains', values: NEAR_TIES.map(roundingTo(8, 127)) },
    ],
  },
};

function bitsCase(): Case {
  const a = [...EDGES.flatMap(() => EDGES), ...WORDS];
  const b = [...EDGES.flatMap((edge) => EDGES.map(() => edge)), ...WORDS.toReversed()];
  const digits = (word: number): string => (word >>> 0).toString(2).padStart(32, '0');
  const high = (x: number, y: number): number => Number((BigInt(x) * BigInt(y)) >> 32n);
  const rows: Record<string, (x: number, y: number) => number> = {
    popcount: (x) => digits(x).replaceAll('0', '').length,
    countTrailingZeros: (x) => 31 - digits(x).lastIndexOf('1'),
    mulHigh: (x, y) => high(x, y),
    mulHighUnsigned: (x, y) => high(x >>> 0, y >>> 0),
    'mulHighUnsigned is unsigned': (x) => Math.floor(high(x >>> 0, 0xfffffffb) / 3),
  };
  return {
    kernel: kernel(
      { name: 'bit operations', args: { a: input(i32), b: input(i32), out: output(u32) } },
      ({ a, b, out }, { globalId, popcount, countTrailingZeros, mulHigh, mulHighUnsigned }) => {
        const [i, n] = [globalId.x, a.length];
        out[i] = popcount(a[i]!);
        out[n + i] = countTrailingZeros(a[i]!);
        out[2 * n + i] = mulHigh(a[i]!, b[i]!);
        out[3 * n + i] = mulHighUnsigned(a[i]!, b[i]!);
        out[4 * n + i] = mulHighUnsigned(a[i]!, 0xfffffffb) / 3;
      },
    ),
    args: { a, b, out: zeros(5 * a.length) },
    size: { threads: [a.length] },
    tests: rowTests('out', rows, a.length, (row, i) => row(a[i]!, b[i]!) >>> 0),
  };
}

const hiddenBuiltin: Case = {
  kernel: kernel(
    { name: 'hidden built-in', args: { out: output(i32) }, uses: { popcount: (word: number) => word + 1 } },
    ({ out }, { popcount }) => {
      out[0] = popcount(7);
    },
  ),
  args: { out: [0] },
  size: { threads: [1] },
  tests: { 'a key of uses hides the built-in of its name': { buffer: 'out', values: [8] } },
};

function ballotCase(threads: number): Case {
  const votes = scattered(2 * threads, 0, 3);
  const ballot = (i: number, size: number): number => {
    const first = i - ((i % threads) % size);
    const lanes = Math.min(size, threads - (first % threads));
    return votes.slice(first, first + lanes).reduce((mask, vote, lane) => mask + (vote ? 2 ** lane : 0), 0);
  };
  return {
    kernel: kernel(
      { name: `ballot of ${threads}`, args: { votes: input(i32), out: output(u32) }, workgroup: [threads] },
      ({ votes, out }, { globalId, subgroupBallot }) => {
        out[globalId.x] = Math.max(subgroupBallot(votes[globalId.x]!), 0);
      },
    ),
    args: { votes, out: zeros(votes.length) },
    size: { groups: [2] },
    needs: ['subgroups'],
    tests: {
      [`subgroupBallot in a group of ${threads}`]: {
        buffer: 'out',
        values: ({ subgroupSize }) => tabulate(votes.length, (i) => ballot(i, subgroupSize)),
      },
    },
  };
}

export const ELEMENT_CASES: readonly Case[] = [
  ...NARROW.map(([type, held]) => narrowCase(type, held)),
  fromDoubles,
  bitsCase(),
  hiddenBuiltin,
  ballotCase(64),
  ballotCase(45),
];
