/** One kernel meets small values and then large ones, so a variant that was right once must not be kept. */
import { i32, input, u32 } from '@lanewise/core';
import { RAGGED, scattered, zeros, type Case } from '../case.js';
import { rowKernel } from './rows.js';

const withScalars = rowKernel(
  {
    name: 'products of scalars',
    overflows: true,
    args: { width: i32, height: i32, start: u32, x: input(i32) },
  },
  {
    toI32: {
      'a product of scalars is exact': ({ width, height }, i) => (width * height + i) % 100003,
      'an id times a scalar is exact': ({ width, start }, i) => Math.floor((i * width + start) / 1000),
      'a load times a scalar is exact': ({ height, x }, i) => Math.round((x[i]! * height) / 2 ** 24) + i,
      'a scalar bounds a loop': ({ width, start }, i) => {
        let count = 0;
        for (let k = start + i; k < start + 3 * Math.abs(width) && count < 9; k += Math.abs(width)) count++;
        return count;
      },
    },
    toF32: {
      'a scalar is added in a loop': ({ width }, i) => {
        let total = 0;
        for (let k = 0; k < i % 4; k++) total -= width;
        return total;
      },
    },
  },
);

const small = { width: 640, height: 480, start: 3, x: scattered(RAGGED, -999, 999) };
const oneLarge = small.x.with(RAGGED - 2, 2 ** 31 - 1);

const withIds = rowKernel(
  { name: 'products of ids', overflows: true, args: { x: input(i32) } },
  {
    toI32: {
      'a cube of an id is exact': (_, i) => (i * i * i) % 100003,
      'group ids and counts multiply exactly': (_, __, { groupId, groupCount, groupSize, localId }) =>
        ((groupId.x * groupSize.x + localId.x) * groupCount.x * 1000003) % 9973,
      'a product of lengths is exact': ({ x }, i) => Math.floor((x.length * x.length * x.length) / (i + 999)),
    },
  },
);

export const LAUNCH_CASES: readonly Case[] = [
  withScalars(small, { label: 'with small values' }),
  withScalars({ ...small, width: 46341, height: 46341 }, { label: 'with a product just past 2³¹' }),
  withScalars(
    { ...small, width: 2 ** 31 - 1, height: 4000037, start: 2 ** 32 - 1 },
    { label: 'with huge scalars' },
  ),
  withScalars({ ...small, width: -(2 ** 31), height: -4000037 }, { label: 'with negative scalars' }),
  withScalars({ ...small, x: oneLarge }, { label: 'with one large load' }),
  withScalars(small, { label: 'with small values again' }),
  withIds({ x: zeros(9) }, { label: 'in a small launch' }),
  withIds({ x: zeros(1300) }, { label: 'with a long buffer' }),
  withIds({ x: zeros(9) }, { threads: 1300, label: 'with many threads' }),
];
