/** Kernels that are wrong on purpose. A backend absorbs each mistake as checked mode says, or reports it. */
import { i32, input, kernel, output, u8 } from '@lanewise/core';
import { RAGGED, tabulate, zeros, type Case } from './case.js';
import { INDEX_MISTAKE_CASES } from './whole-numbers/indices.js';

const x = tabulate(RAGGED - 5, (i) => i + 1);
const wild = tabulate(RAGGED, (i) => [i, -1, 2 ** 31 - 1, -(2 ** 31), 2 ** 30 + i, x.length][i % 6]!);

const strayLoads: Case = {
  kernel: kernel(
    { name: 'stray loads', args: { x: input(i32), none: input(i32), wild: input(i32), out: output(i32) } },
    ({ x, none, wild, out }, { globalId: { x: i }, local, i32 }) => {
      const mine = local(i32, 3);
      mine[i % 3] = 1;
      out[i] = x[i - 2]! + x[wild[i]!]! * 100 + x[x.length]! + none[i]! + mine[3 + (i % 3)]!;
    },
  ),
  args: { x, none: [], wild, out: zeros(RAGGED).fill(-1) },
  size: { threads: [RAGGED] },
  mistake: 'out-of-bounds',
  tests: {
    'a load out of bounds': {
      buffer: 'out',
      values: tabulate(RAGGED, (i) => (x[i - 2] ?? 0) + (x[wild[i]!] ?? 0) * 100),
    },
  },
};

const strayStores: Case = {
  kernel: kernel(
    {
      name: 'stray stores',
      args: { wild: input(i32), out: output(i32), bytes: output(u8), hits: output(i32) },
    },
    ({ wild, out, bytes, hits }, { globalId: { x: i }, atomicAdd }) => {
      out[i - 2] = i + atomicAdd(hits, wild[i]!, 1);
      bytes[wild[i]!] = 1;
    },
  ),
  args: { wild, out: zeros(x.length), bytes: zeros(x.length), hits: zeros(x.length) },
  size: { threads: [RAGGED] },
  mistake: 'out-of-bounds',
  tests: {
    'a store or an atomic out of bounds': [
      { buffer: 'out', values: x.map((_, i) => i + 2) },
      { buffer: 'bytes', values: x.map((_, i) => Number(i % 6 === 0)) },
      { buffer: 'hits', values: x.map((_, i) => Number(i % 6 === 0)) },
    ],
  },
};

const race: Case = {
  kernel: kernel({ name: 'race', args: { out: output(i32) } }, ({ out }, { globalId: { x: i } }) => {
    out[0] = i;
    out[i + 1] = i;
  }),
  args: { out: zeros(RAGGED + 1) },
  size: { threads: [RAGGED] },
  mistake: 'data-race',
  tests: { 'a race for one element': { buffer: 'out', start: 1, values: tabulate(RAGGED, (i) => i) } },
};

export const MISTAKE_CASES: readonly Case[] = [strayLoads, strayStores, ...INDEX_MISTAKE_CASES, race];
