/** Where the answer is not JavaScript's: casts, and the low bits of a product past 2⁵³. */
import { f32, i32, input, kernel, output, u32, type Context } from '@lanewise/core';
import { RAGGED, rowTests, scattered, tabulate, zeros, type Case } from '../case.js';

/** `a` is a u32, `b` an i32 and `x` an f32. */
type Operation = (context: Context, a: number, b: number, x: number) => number;
type Meaning = (a: number, b: number, x: number) => number;

const saturated = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high) | 0;

const ROWS: Readonly<Record<string, readonly [Operation, Meaning]>> = {
  'a store takes the exact low bits of a product past 2⁵³': [(_, a, b) => a * b, Math.imul],
  'a bitwise operator takes them through a sum': [
    (_, a, b) => ((a ^ b) * 16777619 + a * a) >>> 3,
    (a, b) => (Math.imul(a ^ b, 16777619) + Math.imul(a, a)) >>> 3,
  ],
  'i32() keeps the low bits of a product': [
    ({ i32 }, a, b) => i32(a * b) % 1000,
    (a, b) => Math.imul(a, b) % 1000,
  ],
  'u32() keeps the low bits of a difference': [
    ({ u32 }, a, b) => u32(b - a) % 1000,
    (a, b) => ((b - a) >>> 0) % 1000,
  ],
  'u8() keeps the low bits of a sum': [({ u8 }, a, b) => u8(a + b), (a, b) => (a + b) & 255],
  'i32() saturates the floor of a float': [
    ({ i32 }, _, __, x) => i32(Math.floor(x)),
    (_, __, x) => saturated(Math.floor(x), -(2 ** 31), 2 ** 31 - 1),
  ],
  'u8() saturates a rounded float': [
    ({ u8 }, _, __, x) => u8(Math.round(x)),
    (_, __, x) => saturated(Math.round(x), 0, 255),
  ],
};

const FLOATS = [1.5, -1.5, 255.5, 300, 3e9, -3e9, 1e20, Infinity, NaN];

const a = scattered(RAGGED, 0, 2 ** 32 - 1);
const b = scattered(RAGGED, -(2 ** 31), 2 ** 31 - 1, 7e8);
const x = tabulate(RAGGED, (i) => FLOATS[i % FLOATS.length]!);
const operations = Object.values(ROWS).map(([operation]) => operation);

export const CAST_CASE: Case = {
  kernel: kernel(
    {
      name: 'casts of whole numbers',
      args: { a: input(u32), b: input(i32), x: input(f32), out: output(i32) },
      uses: { operations },
    },
    ({ a, b, x, out }, context) => {
      const i = context.globalId.x;
      let row = 0;
      for (const operation of context.operations) {
        out[row++ * a.length + i] = operation(context, a[i]!, b[i]!, x[i]!);
      }
    },
  ),
  args: { a, b, x, out: zeros(operations.length * RAGGED) },
  size: { threads: [RAGGED] },
  tests: rowTests('out', ROWS, RAGGED, ([, meaning], i) => meaning(a[i]!, b[i]!, x[i]!) | 0),
};
