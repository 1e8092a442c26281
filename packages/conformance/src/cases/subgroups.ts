import {
  f32,
  f64,
  helper,
  i32,
  input,
  kernel,
  output,
  u32,
  type Context,
  type NumberType,
} from '@lanewise/core';
import { scattered, sum, tabulate, zeros, type Answer, type Case } from './case.js';

/** `v` is the thread's own value. */
type Operation = (context: Context, v: number) => number | boolean;
/** `all` holds the values of the thread's subgroup. */
type Meaning = (all: readonly number[], lane: number, size: number) => number | boolean;
type Rows = Readonly<Record<string, readonly [Operation, Meaning]>>;

const GROUPS = 3;

const from = (all: readonly number[], source: number, lane: number): number => all[source] ?? all[lane]!;

const SUMS: Rows = {
  subgroupAdd: [(c, v) => c.subgroupAdd(v), sum],
  subgroupExclusiveAdd: [(c, v) => c.subgroupExclusiveAdd(v), (all, lane) => sum(all.slice(0, lane))],
};

const EXTREMES: Rows = {
  subgroupMin: [(c, v) => c.subgroupMin(v), (all) => Math.min(...all)],
  subgroupMax: [(c, v) => c.subgroupMax(v), (all) => Math.max(...all)],
};

const OTHER_REDUCTIONS: Rows = {
  subgroupMul: [(c, v) => c.subgroupMul(v | 1), (all) => all.reduce((p, v) => Math.imul(p, v | 1), 1)],
  subgroupAnd: [(c, v) => c.subgroupAnd(~(1 << v)), (all) => all.reduce((p, v) => p & ~(1 << v), -1)],
  subgroupOr: [(c, v) => c.subgroupOr(1 << v), (all) => all.reduce((p, v) => p | (1 << v), 0)],
  subgroupXor: [(c, v) => c.subgroupXor(v), (all) => all.reduce((p, v) => p ^ v, 0)],
  subgroupAll: [(c, v) => c.subgroupAll(v % 23 !== 0), (all) => all.every((v) => v % 23 !== 0)],
  subgroupAny: [(c, v) => c.subgroupAny(v % 23 === 0), (all) => all.some((v) => v % 23 === 0)],
  subgroupInclusiveAdd: [(c, v) => c.subgroupInclusiveAdd(v), (all, lane) => sum(all.slice(0, lane + 1))],
};

const SHUFFLES: Rows = {
  subgroupSize: [(c) => c.subgroupSize, (_, __, size) => size],
  subgroupLane: [(c) => c.subgroupLane, (_, lane) => lane],
  subgroupElect: [(c) => c.subgroupElect(), (_, lane) => lane === 0],
  subgroupBroadcast: [(c, v) => c.subgroupBroadcast(v, 3), (all, lane) => from(all, 3, lane)],
  subgroupBroadcastFirst: [(c, v) => c.subgroupBroadcastFirst(v > 0), (all) => all[0]! > 0],
  subgroupShuffle: [
    (c, v) => c.subgroupShuffle(v, c.subgroupLane * 3 - 7),
    (all, lane) => from(all, lane * 3 - 7, lane),
  ],
  subgroupShuffleXor: [(c, v) => c.subgroupShuffleXor(v, 21), (all, lane) => from(all, lane ^ 21, lane)],
  subgroupShuffleUp: [(c, v) => c.subgroupShuffleUp(v, 3), (all, lane) => from(all, lane - 3, lane)],
  subgroupShuffleDown: [(c, v) => c.subgroupShuffleDown(v, 5), (all, lane) => from(all, lane + 5, lane)],
  'a loop of shuffles over subgroupSize': [
    (c, v) => {
      for (let step = 1; step < c.subgroupSize; step *= 2) v = Math.max(v, c.subgroupShuffleDown(v, step));
      return v;
    },
    (all, lane) => Math.max(...all.slice(lane)),
  ],
  'a shuffle under a uniform if': [
    (c, v) => (c.groupCount.x > 1 ? c.subgroupShuffleXor(v, 1) : 0),
    (all, lane) => from(all, lane ^ 1, lane),
  ],
};

/** Each uses more of a sum than its low bits. */
const WIDE_SUMS: Rows = {
  'a remainder of subgroupAdd': [(c, v) => c.subgroupAdd(v) % 1000003, (all) => sum(all) % 1000003],
  'a quotient of subgroupInclusiveAdd': [
    (c, v) => Math.floor(c.subgroupInclusiveAdd(v) / (c.subgroupLane + 1)),
    (all, lane) => Math.floor(sum(all.slice(0, lane + 1)) / (lane + 1)),
  ],
  'a comparison of subgroupExclusiveAdd': [
    (c, v) => c.subgroupExclusiveAdd(v) > 2 ** 31,
    (all, lane) => sum(all.slice(0, lane)) > 2 ** 31,
  ],
};

const WIDE_OPERANDS: Rows = {
  'subgroupMax of a wide product': [
    (c, v) => c.subgroupMax(v * 1001) % 9973,
    (all) => (Math.max(...all) * 1001) % 9973,
  ],
  'a shuffle of a wide product': [
    (c, v) => c.subgroupShuffleXor(v * 1001, 1) % 9973,
    (all, lane) => (from(all, lane ^ 1, lane) * 1001) % 9973,
  ],
};

const STORED = {
  i32: (value: number) => value | 0,
  u32: (value: number) => value >>> 0,
  f32: Math.fround,
  f64: (value: number) => value,
};

/** `draw` makes values whose sums round nothing, so the order of the additions does not show. */
function subgroupCase(
  type: NumberType<keyof typeof STORED>,
  workgroup: readonly number[],
  rows: Rows,
  draw: (length: number) => number[],
): Case {
  const threads = workgroup.reduce((product, side) => product * side);
  const x = draw(GROUPS * threads);
  const tests = Object.entries(rows).map(([name, [, meaning]], row): [string, Answer] => [
    `${name} on ${type.name}, in groups of ${workgroup.join(' × ')}`,
    {
      buffer: 'out',
      start: row * x.length,
      values: ({ subgroupSize: size }) =>
        tabulate(x.length, (i) => {
          const lane = (i % threads) % size;
          const end = Math.min(i - lane + size, i - (i % threads) + threads);
          return STORED[type.name](Number(meaning(x.slice(i - lane, end), lane, size)));
        }),
    },
  ]);
  const operations = Object.values(rows).map(([operation]) => helper({}, operation));
  return {
    kernel: kernel(
      { name: 'subgroups', args: { x: input(type), out: output(type) }, workgroup, uses: { operations } },
      ({ x, out }, { localId, groupId, groupSize, operations }) => {
        const i = ((groupId.x * groupSize.z + localId.z) * groupSize.y + localId.y) * groupSize.x + localId.x;
        let row = 0;
        for (const operation of operations) out[row++ * x.length + i] = +operation(x[i]!);
      },
    ),
    args: { x, out: zeros(operations.length * x.length) },
    size: { groups: [GROUPS] },
    needs: type.name === 'f64' ? ['subgroups', 'f64'] : ['subgroups'],
    tests: Object.fromEntries(tests),
  };
}

const small = (length: number): number[] => scattered(length, -500, 500);
const large = (length: number): number[] => scattered(length, 0, 2 ** 32 - 1);
const signed = (length: number): number[] => scattered(length, -(2 ** 30), 2 ** 31 - 1);
const quarters = (length: number): number[] => small(length).map((value, i) => (i === 40 ? NaN : value / 4));
const fine = (length: number): number[] => large(length).map((value) => value / 1024);

// Groups of 64 hold whole subgroups. The others end in a partial one, or lie across rows.
export const SUBGROUP_CASES: readonly Case[] = [
  subgroupCase(i32, [64], { ...SHUFFLES, ...SUMS }, small),
  subgroupCase(i32, [5, 3, 3], { ...SHUFFLES, ...SUMS }, small),
  subgroupCase(i32, [45], OTHER_REDUCTIONS, small),
  subgroupCase(u32, [7], { ...SUMS, ...EXTREMES }, large),
  subgroupCase(f32, [16, 4], { ...SUMS, ...EXTREMES }, quarters),
  subgroupCase(f64, [32], SUMS, fine),
  { ...subgroupCase(i32, [45], { ...WIDE_SUMS, ...WIDE_OPERANDS }, signed), overflows: true },
  { ...subgroupCase(u32, [32], WIDE_SUMS, large), overflows: true },
];
