import { f32, f64, i32, input, kernel, output, u32, type NumberType } from '@lanewise/core';
import { RAGGED, scattered, sum, tabulate, zeros, type Answer, type Case } from './case.js';

/** Enough threads that several cores meet on one element. */
const CROWD = 5003;

function operationsCase(type: NumberType<'i32' | 'u32'>): Case {
  const wrap = (value: number): number => (type.name === 'i32' ? value | 0 : value >>> 0);
  const x = scattered(CROWD, 0, 2 ** 32 - 1).map(wrap);
  const folds: Record<string, readonly [first: number, (held: number, value: number) => number]> = {
    atomicAdd: [5, (held, value) => held + value],
    atomicSub: [5, (held, value) => held - value],
    atomicMin: [2 ** 30, Math.min],
    atomicMax: [5, Math.max],
    atomicAnd: [wrap(-1), (held, value) => held & (value | 0x70f0f0f0)],
    atomicOr: [1, (held, value) => held | (value & 0x80ff00f0)],
    atomicXor: [5, (held, value) => held ^ value],
  };
  // Each operation has four elements: one that all threads share, and three that they spread over.
  const tests = Object.entries(folds).map(([name, [first, fold]], place): [string, Answer] => {
    const over = (values: number[]): number => values.reduce((held, value) => wrap(fold(held, value)), first);
    const spread = tabulate(3, (slot) => over(x.filter((_, i) => i % 3 === slot)));
    return [`${name} on ${type.name}`, { buffer: 'out', start: 4 * place, values: [over(x), ...spread] }];
  });
  return {
    kernel: kernel(
      { name: `${type.name} atomics`, args: { x: input(type), out: output(type) } },
      ({ x, out }, context) => {
        const i = context.globalId.x;
        const value = x[i]!;
        for (const slot of [0, 1 + (i % 3)]) {
          context.atomicAdd(out, slot, value);
          context.atomicSub(out, slot + 4, value);
          context.atomicMin(out, slot + 8, value);
          context.atomicMax(out, slot + 12, value);
          context.atomicAnd(out, slot + 16, value | 0x70f0f0f0);
          context.atomicOr(out, slot + 20, value & 0x80ff00f0);
          context.atomicXor(out, slot + 24, value);
        }
      },
    ),
    args: { x, out: Object.values(folds).flatMap(([first]) => tabulate(4, () => first)) },
    size: { threads: [CROWD] },
    tests: Object.fromEntries(tests),
  };
}

const oldValues: Case = {
  kernel: kernel(
    {
      name: 'old values',
      args: { cells: output(i32), tickets: output(i32), passed: output(i32), total: output(f32) },
    },
    ({ cells, tickets, passed, total }, { globalId, atomicAdd, atomicExchange, atomicCompareExchange }) => {
      const i = globalId.x;
      tickets[i] = atomicAdd(cells, 0, 1);
      passed[i + 1] = atomicExchange(passed, 0, i + 1);
      if (atomicCompareExchange(cells, 1, 0, i + 1) === 0) atomicAdd(cells, 2, 1);
      if (i % 16 === 0) {
        for (let guess = 0; ;) {
          const found = atomicCompareExchange(cells, 3, guess, guess + 2);
          if (found === guess) break;
          guess = found;
        }
      }
      atomicAdd(total, i & 1, 0.25);
    },
  ),
  args: { cells: zeros(4), tickets: zeros(CROWD), passed: zeros(CROWD + 1), total: [1, 0] },
  size: { threads: [CROWD] },
  tests: {
    'atomicAdd gives each thread a ticket of its own': [
      { buffer: 'tickets', values: tabulate(CROWD, (i) => i), anyOrder: true },
      { buffer: 'cells', values: [CROWD] },
    ],
    'atomicExchange loses no value': {
      buffer: 'passed',
      values: tabulate(CROWD + 1, (i) => i),
      anyOrder: true,
    },
    'atomicCompareExchange has one winner': { buffer: 'cells', start: 2, values: [1] },
    'a loop on atomicCompareExchange ends, and loses no update': {
      buffer: 'cells',
      start: 3,
      values: [2 * Math.ceil(CROWD / 16)],
    },
    'atomicAdd on f32': {
      buffer: 'total',
      values: [1 + Math.ceil(CROWD / 2) / 4, Math.floor(CROWD / 2) / 4],
    },
  },
};

const levels = scattered(40 * 128, 0, 31);

const histogram: Case = {
  kernel: kernel(
    { name: 'histogram', args: { x: input(i32), bins: output(u32), ranks: output(i32) }, workgroup: [128] },
    ({ x, bins, ranks }, { globalId, localId, shared, barrier, atomicAdd, u32 }) => {
      const counts = shared(u32, 33);
      atomicAdd(counts, x[globalId.x]!, 1);
      ranks[globalId.x] = atomicAdd(counts, 32, 1);
      barrier();
      if (localId.x < 32) atomicAdd(bins, localId.x, counts[localId.x]!);
    },
  ),
  args: { x: levels, bins: zeros(32), ranks: zeros(levels.length) },
  size: { groups: [40] },
  tests: {
    'a histogram in shared memory counts threads that collide': {
      buffer: 'bins',
      values: tabulate(32, (bin) => levels.filter((level) => level === bin).length),
    },
    'atomics on shared memory give old values': {
      buffer: 'ranks',
      start: 128,
      values: tabulate(128, (i) => i),
      anyOrder: true,
    },
  },
};

const flags = scattered(RAGGED, 0, 1);

const untaken: Case = {
  kernel: kernel(
    { name: 'untaken', args: { never: i32, flags: input(i32), hits: output(i32), out: output(i32) } },
    ({ never, flags, hits, out }, { globalId: { x: i }, atomicAdd }) => {
      const flag = flags[i]!;
      let seen = never ? atomicAdd(hits, 0, 1) : 1;
      seen += flag > 1 ? atomicAdd(hits, 1, 1) : 1;
      if (never && atomicAdd(hits, 2, 1) >= 0) seen = -1;
      if (flag > 1 && atomicAdd(hits, 3, 1) >= 0) seen = -1;
      if (flag && atomicAdd(hits, 4, 1) >= 0) seen++;
      if (flag) atomicAdd(hits, 5, 1);
      else atomicAdd(out, flags.length, 1);
      out[i] = seen;
    },
  ),
  args: { never: 0, flags, hits: zeros(6), out: zeros(RAGGED + 1) },
  size: { threads: [RAGGED] },
  tests: {
    'an atomic in the untaken arm of ?: has no effect': { buffer: 'hits', values: [0, 0] },
    'an atomic after a false && has no effect': { buffer: 'hits', start: 2, values: [0, 0] },
    'only the threads that reach an atomic count': [
      { buffer: 'hits', start: 4, values: [sum(flags), sum(flags)] },
      { buffer: 'out', values: [...flags.map((flag) => 2 + flag), RAGGED - sum(flags)] },
    ],
  },
};

/** Sums of these are exact in any order. */
function floatsCase(type: NumberType<'f32' | 'f64'>): Case {
  const groups = Math.ceil(CROWD / 64);
  const THREADS = 64 * groups;
  const x = scattered(THREADS, -1000, 1000).map(
    (eighths) => eighths / 8 + (type.name === 'f64' ? 2 ** -30 : 0),
  );
  const columns = [
    x,
    x.map((_, i) => (i % 3 === 1 ? 0 : -0)),
    x.with(THREADS >> 1, NaN),
    x.map((value) => -1 - Math.abs(value)),
  ];
  const inGroups = (fold: (...values: number[]) => number): number[] =>
    tabulate(groups, (group) => fold(0, ...x.slice(64 * group, 64 * group + 64)));
  return {
    kernel: kernel(
      {
        name: `${type.name} extremes and sums`,
        args: {
          x: input(type),
          low: output(type),
          high: output(type),
          total: output(type),
          parts: output(type),
          old: output(type),
        },
        uses: { type, THREADS },
      },
      ({ x, low, high, total, parts, old }, context) => {
        const { globalId, localId, groupId, groupCount, atomicAdd, atomicMin, atomicMax, THREADS } = context;
        const [i, part] = [globalId.x, context.shared(context.type, 3)];
        for (let column = 0; column < 4; column++) {
          atomicMin(low, column, x[column * THREADS + i]!);
          atomicMax(high, column, x[column * THREADS + i]!);
        }
        atomicAdd(total, 0, x[i]!);
        atomicMin(part, 0, x[i]!);
        atomicMax(part, 1, x[i]!);
        atomicAdd(part, 2, x[i]!);
        const first = atomicMin(old, i, x[i]!);
        const second = atomicAdd(old, i, 1);
        old[i] = first + second + atomicMax(old, i, 0.5);
        context.barrier();
        if (localId.x < 3) parts[localId.x * groupCount.x + groupId.x] = part[localId.x]!;
      },
    ),
    args: {
      x: columns.flat(),
      low: columns.map(() => Infinity),
      high: columns.map(() => -Infinity),
      total: [0.5],
      parts: zeros(3 * groups),
      old: x.map(() => 2),
    },
    size: { groups: [groups] },
    tests: {
      [`atomicMin on ${type.name} is Math.min`]: {
        buffer: 'low',
        values: columns.map((column) => Math.min(...column)),
      },
      [`atomicMax on ${type.name} is Math.max`]: {
        buffer: 'high',
        values: columns.map((column) => Math.max(...column)),
      },
      [`atomicAdd sums ${type.name} exactly`]: { buffer: 'total', values: [0.5 + sum(x)] },
      [`atomics on a shared array of ${type.name}`]: {
        buffer: 'parts',
        values: [Math.min, Math.max, (...values: number[]) => sum(values)].flatMap(inGroups),
      },
      [`atomics on ${type.name} give the old element`]: {
        buffer: 'old',
        values: x.map((value) => 3 + 2 * Math.min(value, 2)),
      },
    },
  };
}

export const ATOMIC_CASES: readonly Case[] = [
  floatsCase(f32),
  floatsCase(f64),
  operationsCase(i32),
  operationsCase(u32),
  oldValues,
  histogram,
  untaken,
];
