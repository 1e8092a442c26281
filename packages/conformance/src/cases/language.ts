import { f32, helper, i32, input, kernel, output } from '@lanewise/core';
import { RAGGED, scattered, sum, tabulate, zeros, type Case } from './case.js';
import { PROGRAM_CASES } from './programs.js';

function idsCase(workgroup: readonly number[], threads: readonly number[]): Case {
  const [width, height, depth] = threads as [number, number, number];
  const count = width * height * depth;
  const digits = (along: (place: number, axis: number) => number): number[] =>
    tabulate(count, (i) => {
      const places = [i % width, Math.floor(i / width) % height, Math.floor(i / width / height)];
      return sum(places.map((place, axis) => along(place, axis) * 100 ** axis));
    });
  const label = `${threads.join(' × ')} threads in groups of ${workgroup.join(' × ')}`;
  return {
    kernel: kernel(
      { name: 'ids', args: { width: i32, height: i32, count: i32, out: output(i32) }, workgroup },
      ({ width, height, count, out }, { globalId, localId, groupId, groupCount, groupSize }) => {
        let at = (globalId.z * height + globalId.y) * width + globalId.x;
        for (const { x, y, z } of [globalId, localId, groupId, groupCount, groupSize]) {
          out[at]! += x + y * 100 + z * 10000;
          at += count;
        }
      },
    ),
    args: { width, height, count, out: zeros(5 * count) },
    size: { threads },
    tests: {
      [`${label} each run once, with their own ids`]: [
        digits((place) => place),
        digits((place, axis) => place % workgroup[axis]!),
        digits((place, axis) => Math.floor(place / workgroup[axis]!)),
        digits((_, axis) => Math.ceil(threads[axis]! / workgroup[axis]!)),
        digits((_, axis) => workgroup[axis]!),
      ].map((values, row) => ({ buffer: 'out', start: row * count, values })),
    },
  };
}

const names: Case = {
  kernel: kernel(
    { name: 'a"*/b\\\n#error', args: { float: i32, main: input(i32), 'a b*/': output(i32) } },
    ({ float, main, 'a b*/': out }, { globalId }) => {
      const threadIdx = globalId.x;
      const struct = main[threadIdx]!;
      const [int, __x, $a] = [struct + 1, struct * 2, float];
      let min = 0;
      for (let loop = 0; loop < int; loop++) min += $a;
      out[threadIdx] = min + __x;
    },
  ),
  args: { float: 3, main: tabulate(RAGGED, (i) => i), 'a b*/': zeros(RAGGED) },
  size: { threads: [RAGGED] },
  tests: {
    'names that mean something in a target language compile': {
      buffer: 'a b*/',
      values: tabulate(RAGGED, (i) => 5 * i + 3),
    },
  },
};

/** Every kernel from here has one text and one name. Only a constant inside a nested helper differs. */
function factoryCase(factor: number): Case {
  const scale = helper({ uses: { factor } }, ({ factor }, v: number) => v * factor);
  const scaleNext = helper({ uses: { scale } }, ({ scale }, v: number) => scale(v + 1));
  return {
    kernel: kernel(
      { name: 'factory', args: { out: output(i32) }, uses: { scaleNext } },
      ({ out }, { globalId, scaleNext }) => {
        out[globalId.x] = scaleNext(globalId.x);
      },
    ),
    args: { out: zeros(3) },
    size: { threads: [3] },
    tests: {
      [`a factory's kernel for ${factor} is its own`]: {
        buffer: 'out',
        values: [factor, 2 * factor, 3 * factor],
      },
    },
  };
}

const empty: Case = {
  kernel: kernel({ name: 'empty', args: {} }, () => {}),
  args: {},
  size: { threads: [RAGGED] },
  tests: { 'an empty kernel runs': [] },
};

const unused: Case = {
  kernel: kernel(
    { name: 'unused', args: { spare: output(f32), n: i32, x: input(f32), k: f32, out: output(f32) } },
    ({ x, k, out }, { globalId }) => {
      out[globalId.x] = x[globalId.x]! * k;
    },
  ),
  args: { spare: [8, 9], n: 5, x: [1, 2], k: 3, out: zeros(2) },
  size: { threads: [2] },
  tests: {
    'an ignored argument moves no other': [
      { buffer: 'out', values: [3, 6] },
      { buffer: 'spare', values: [8, 9] },
    ],
  },
};

const PRIMES = [2, 3, 5, 7, 11, 13, 17, 19];
const HALVES = Float32Array.from({ length: 100 }, (_, i) => i / 2);
const keys = scattered(RAGGED * 6, 0, 99);
const keysOf = (i: number): number[] => keys.slice(i * 6, i * 6 + 6);

const arrays: Case = {
  kernel: kernel(
    {
      name: 'arrays',
      args: { keys: input(i32), looked: output(f32), sorted: output(i32), fresh: output(i32) },
      uses: { PRIMES, HALVES },
    },
    ({ keys, looked, sorted, fresh }, { globalId: { x: i }, local, i32, PRIMES, HALVES }) => {
      looked[i] = PRIMES[keys[i]! & 7]! + HALVES[keys[i]!]! + HALVES.length;

      const mine = local(i32, 6);
      for (let n = 0; n < 6; n++) {
        const key = keys[i * 6 + n]!;
        let place = n;
        for (; place > 0 && mine[place - 1]! > key; place--) mine[place] = mine[place - 1]!;
        mine[place] = key;
      }
      for (let n = 0; n < 6; n++) sorted[i * 6 + n] = mine[n]!;

      for (let pass = 0; pass < i % 4; pass++) {
        const counts = local(i32, 5);
        counts[keys[i + pass]! % 5]! += 1;
        for (const count of counts) fresh[i]! += count;
      }
    },
  ),
  args: { keys, looked: zeros(RAGGED), sorted: zeros(RAGGED * 6), fresh: zeros(RAGGED) },
  size: { threads: [RAGGED] },
  tests: {
    'constant tables take a varying index': {
      buffer: 'looked',
      values: tabulate(RAGGED, (i) => PRIMES[keys[i]! & 7]! + keys[i]! / 2 + 100),
    },
    'each thread sorts a local array of its own': {
      buffer: 'sorted',
      values: tabulate(RAGGED, (i) => i).flatMap((i) => keysOf(i).toSorted((a, b) => a - b)),
    },
    'a local array is zeros in each pass': { buffer: 'fresh', values: tabulate(RAGGED, (i) => i % 4) },
  },
};

const counters: Case = {
  kernel: kernel(
    { name: 'counters', args: { few: i32, up: output(i32), down: output(i32) }, workgroup: [64] },
    ({ few, up, down }, { globalId: { x: i } }) => {
      let [rising, falling] = [0, 1];
      while (rising++ < 1 && i <= few);
      while (falling-- > 0 && i <= few);
      up[i] = rising;
      down[i] = falling;
    },
  ),
  args: { few: 40, up: zeros(RAGGED), down: zeros(RAGGED) },
  size: { threads: [RAGGED] },
  tests: {
    'the counter of a loop of one pass keeps the step that it took in its last test': [
      { buffer: 'up', values: tabulate(RAGGED, (i) => (i <= 40 ? 2 : 1)) },
      { buffer: 'down', values: tabulate(RAGGED, (i) => (i <= 40 ? -1 : 0)) },
    ],
  },
};

export const LANGUAGE_CASES: readonly Case[] = [
  ...PROGRAM_CASES,
  idsCase([4, 3, 2], [9, 7, 3]),
  idsCase([16, 16, 1], [37, 19, 1]),
  names,
  factoryCase(2),
  factoryCase(3),
  empty,
  unused,
  arrays,
  counters,
];
