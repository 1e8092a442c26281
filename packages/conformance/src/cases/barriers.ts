import { f32, i32, input, kernel, output } from '@lanewise/core';
import { scattered, sum, tabulate, zeros, type Case } from './case.js';

const terms = scattered(2500, -1000, 1000);

const reduction: Case = {
  kernel: kernel(
    { name: 'group sums', args: { x: input(i32), sums: output(i32) }, workgroup: [1024] },
    ({ x, sums }, { globalId, localId, groupId, groupSize, shared, barrier, i32 }) => {
      const part = shared(i32, groupSize.x);
      if (globalId.x < x.length) part[localId.x] = x[globalId.x]!;
      for (let half = groupSize.x >> 1; half > 0; half >>= 1) {
        barrier();
        if (localId.x < half) part[localId.x]! += part[localId.x + half]!;
      }
      if (localId.x === 0) sums[groupId.x] = part[0]!;
    },
  ),
  args: { x: terms, sums: zeros(3) },
  size: { groups: [3] },
  tests: {
    'a group of 1,024 threads adds up a tree': {
      buffer: 'sums',
      values: tabulate(3, (group) => sum(terms.slice(group * 1024, (group + 1) * 1024))),
    },
  },
};

const RING = 37;

/** What each thread holds once the values of every group have moved `turns(group)` places round it. */
function turned(groups: number, turns: (group: number) => number): number[] {
  return tabulate(groups * RING, (i) => {
    const group = Math.floor(i / RING);
    return group * RING + ((i + turns(group)) % RING);
  });
}

const control: Case = {
  kernel: kernel(
    {
      name: 'barriers in loops',
      args: { rounds: i32, counts: input(i32), nested: output(i32), counted: output(i32) },
      workgroup: [RING],
    },
    (
      { rounds, counts, nested, counted },
      { globalId, localId, groupId, groupSize, shared, barrier, i32 },
    ) => {
      const ring = shared(i32, groupSize.x);
      const turn = (value: number): number => {
        ring[localId.x] = value;
        barrier();
        const next = ring[(localId.x + 1) % groupSize.x]!;
        barrier();
        return next;
      };

      let value = globalId.x;
      if (groupId.x !== 1) {
        for (let round = 0; round < rounds; round++) for (let n = 0; n <= round; n++) value = turn(value);
      }
      nested[globalId.x] = value;

      const count = shared(i32, 1);
      if (localId.x === 5) count[0] = counts[groupId.x]!;
      barrier();
      value = globalId.x;
      for (let n = 0; n < count[0]!; n++) value = turn(value);
      counted[globalId.x] = value;
    },
  ),
  args: { rounds: 3, counts: [4, 0, 9], nested: zeros(3 * RING), counted: zeros(3 * RING) },
  size: { groups: [3] },
  tests: {
    'barriers run in nested loops under a uniform if': {
      buffer: 'nested',
      values: turned(3, (group) => (group === 1 ? 0 : 6)),
    },
    'barriers run in a loop whose count one thread wrote to shared memory': {
      buffer: 'counted',
      values: turned(3, (group) => [4, 0, 9][group]!),
    },
  },
};

const BOX = 30;
const BOXES = 40;
const mirror = (i: number): number => i - (i % BOX) + BOX - 1 - (i % BOX);

const state: Case = {
  kernel: kernel(
    {
      name: 'state across barriers',
      args: { mail: output(i32), fresh: output(i32), got: output(i32), kept: output(f32) },
      workgroup: [5, 3, 2],
    },
    ({ mail, fresh, got, kept }, { localId, groupId, shared, local, barrier, i32 }) => {
      const member = (localId.z * 3 + localId.y) * 5 + localId.x;
      const i = groupId.x * 30 + member;
      const marks = shared(i32, 30);
      const mine = local(i32, 4);
      const odd = i % 2 === 1;
      let halves = 0;
      for (let n = 0; n < i % 5; n++) halves += 0.5;
      mine[i % 4] = i;
      marks[member]! += 1;
      mail[i] = i * 3;
      barrier();
      fresh[i] = marks[29 - member]!;
      got[i] = mail[groupId.x * 30 + 29 - member]!;
      if (groupId.x % 3 === 0) return;
      barrier();
      kept[i] = (odd ? halves : -1) + mine[i % 4]! + mine[(i + 1) % 4]!;
    },
  ),
  args: Object.fromEntries(['mail', 'fresh', 'got', 'kept'].map((name) => [name, zeros(BOX * BOXES)])),
  size: { groups: [BOXES] },
  tests: {
    'a shared array starts as zeros in every group': {
      buffer: 'fresh',
      values: tabulate(BOX * BOXES, () => 1),
    },
    'a barrier orders buffer memory too': {
      buffer: 'got',
      values: tabulate(BOX * BOXES, (i) => mirror(i) * 3),
    },
    'values and local arrays live across barriers, and a whole group may return before one': {
      buffer: 'kept',
      values: tabulate(BOX * BOXES, (i) =>
        Math.floor(i / BOX) % 3 === 0 ? 0 : (i % 2 === 1 ? (i % 5) / 2 : -1) + i,
      ),
    },
  },
};

const SIDE = 21;
const [left, right] = [scattered(SIDE * SIDE, -9, 9, 4), scattered(SIDE * SIDE, -9, 9, 5)];

const tiles: Case = {
  kernel: kernel(
    { name: 'tiles', args: { n: i32, a: input(f32), b: input(f32), c: output(f32) }, workgroup: [16, 16] },
    ({ n, a, b, c }, { globalId: { x: column, y: row }, localId: { x, y }, shared, barrier, f32 }) => {
      const [tileA, tileB] = [shared(f32, 256), shared(f32, 256)];
      let total = 0;
      for (let start = 0; start < n; start += 16) {
        tileA[y * 16 + x] = row < n && start + x < n ? a[row * n + start + x]! : 0;
        tileB[y * 16 + x] = start + y < n && column < n ? b[(start + y) * n + column]! : 0;
        barrier();
        for (let k = 0; k < 16; k++) total += tileA[y * 16 + k]! * tileB[k * 16 + x]!;
        barrier();
      }
      if (row < n && column < n) c[row * n + column] = total;
    },
  ),
  args: { n: SIDE, a: left, b: right, c: zeros(SIDE * SIDE) },
  size: { groups: [2, 2] },
  tests: {
    'a matrix product goes through shared tiles': {
      buffer: 'c',
      values: tabulate(SIDE * SIDE, (i) =>
        sum(tabulate(SIDE, (k) => left[i - (i % SIDE) + k]! * right[k * SIDE + (i % SIDE)]!)),
      ),
    },
  },
};

const chosenCount: Case = {
  kernel: kernel(
    { name: 'chosen count', args: { few: i32, counts: input(i32), out: output(i32) }, workgroup: [64] },
    ({ few, counts, out }, { localId, barrier }) => {
      for (let k = 0; k < ((few > 2 ? counts[few]! : few) & 3); k++) {
        barrier();
        out[localId.x]!++;
      }
    },
  ),
  args: { few: 3, counts: [0, 0, 0, 6], out: zeros(64) },
  size: { groups: [1] },
  tests: { 'in a loop whose test loads under a condition': { buffer: 'out', values: tabulate(64, () => 2) } },
};

export const BARRIER_CASES: readonly Case[] = [reduction, control, state, tiles, chosenCount];
