import { f16, f32, i32, i8, input, kernel, output, u8 } from '@lanewise/core';
import { RAGGED, scattered, tabulate, zeros, type Case } from './case.js';

const data = scattered(3 * RAGGED, -99, 99);
const shuffled = tabulate(RAGGED, (i) => (i * 10) % RAGGED);

const patterns: Case = {
  kernel: kernel(
    { name: 'patterns', args: { x: input(f32), order: input(i32), loads: output(f32), stores: output(f32) } },
    ({ x, order, loads, stores }, { globalId: { x: i } }) => {
      const n = order.length;
      loads[i] = x[3 * i + 1]!;
      loads[n + i] = x[n - 1 - i]!;
      loads[2 * n + i] = x[order[i]!]!;
      loads[3 * n + i] = x[Math.max(i - 2, 0)]! + x[Math.min(i + 2, n - 1)]!;
      stores[order[i]!] = i;
      stores[n + 2 * i] = i;
      if (x[i]! > 0) stores[3 * n + i] = i;
    },
  ),
  args: { x: data, order: shuffled, loads: zeros(4 * RAGGED), stores: zeros(4 * RAGGED).fill(-1) },
  size: { threads: [RAGGED] },
  tests: {
    'loads may be strided, reversed, gathered and clamped': {
      buffer: 'loads',
      values: [
        ...tabulate(RAGGED, (i) => data[3 * i + 1]!),
        ...data.slice(0, RAGGED).reverse(),
        ...shuffled.map((i) => data[i]!),
        ...tabulate(RAGGED, (i) => data[Math.max(i - 2, 0)]! + data[Math.min(i + 2, RAGGED - 1)]!),
      ],
    },
    'scattered, strided and masked stores leave the elements between': {
      buffer: 'stores',
      values: [
        ...tabulate(RAGGED, (i) => shuffled.indexOf(i)),
        ...tabulate(2 * RAGGED, (i) => (i % 2 ? -1 : i / 2)),
        ...tabulate(RAGGED, (i) => (data[i]! > 0 ? i : -1)),
      ],
    },
  },
};

const BYTES = 4001;
const bytes = scattered(BYTES, 0, 255);

// Groups of 7 put the threads that share a word into different groups.
const narrowIntegers: Case = {
  kernel: kernel(
    {
      name: 'bytes',
      args: { u: output(u8), s: output(i8), some: output(u8), wide: output(i32) },
      workgroup: [7],
    },
    ({ u, s, some, wide }, { globalId: { x: i } }) => {
      wide[i] = u[i]! * 1000 + s[i]!;
      if (u[i]! & 1) some[i] = 1;
      u[i] = u[i]! * 3 + 1;
      s[i] = s[i]! - 100;
    },
  ),
  args: { u: bytes, s: bytes.map((byte) => byte - 128), some: zeros(BYTES).fill(9), wide: zeros(BYTES) },
  size: { threads: [BYTES] },
  tests: {
    'u8 and i8 load as i32': { buffer: 'wide', values: bytes.map((byte) => byte * 1001 - 128) },
    'neighbouring threads store bytes, which wrap, and none is lost': [
      { buffer: 'u', values: [...Uint8Array.from(bytes, (byte) => byte * 3 + 1)] },
      { buffer: 's', values: [...Int8Array.from(bytes, (byte) => byte - 228)] },
      { buffer: 'some', values: bytes.map((byte) => (byte & 1 ? 1 : 9)) },
    ],
  },
};

/** A float, and the f16 nearest to it. */
const HALVES = [
  [1, 1],
  [-0, -0],
  [0.1, 0.0999755859375],
  [2049, 2048],
  [2051, 2052],
  [65519, 65504],
  [65520, Infinity],
  [-1e30, -Infinity],
  [2 ** -24, 2 ** -24],
  [2 ** -25, 0],
  [NaN, NaN],
] as const;
const halves = (column: 0 | 1): number[] => tabulate(RAGGED, (i) => HALVES[i % HALVES.length]![column]);

const narrowFloats: Case = {
  kernel: kernel(
    { name: 'halves', args: { x: input(f32), h: input(f16), narrowed: output(f16), widened: output(f32) } },
    ({ x, h, narrowed, widened }, { globalId: { x: i } }) => {
      narrowed[i] = x[i]!;
      widened[i] = h[i]!;
    },
  ),
  args: { x: halves(0), h: halves(1), narrowed: zeros(RAGGED), widened: zeros(RAGGED) },
  size: { threads: [RAGGED] },
  tests: {
    'a store to f16 rounds to the nearest, with ties to even': { buffer: 'narrowed', values: halves(1) },
    'f16 loads as f32': { buffer: 'widened', values: halves(1) },
  },
};

export const MEMORY_CASES: readonly Case[] = [patterns, narrowIntegers, narrowFloats];
