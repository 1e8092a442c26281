/** What is stored as f64 is computed in f64. No row has a product whose fusing would show. */
import { f32, i32, input, u32 } from '@lanewise/core';
import { RAGGED, scattered, tabulate, type Case } from '../case.js';
import { rowKernel, smallThenLarge } from './rows.js';

export const DOUBLE_CASE: Case = rowKernel(
  { name: 'stores of f64', overflows: true, args: { seconds: input(i32), words: input(u32), x: input(f32) } },
  {
    toF64: {
      'seconds become microseconds': ({ seconds }, i) => seconds[i]! * 1e6 + i,
      'two words join into 53 bits': ({ words }, i) =>
        (words[i]! >>> 11) * 2 ** 32 + words[words.length - 1 - i]!,
      'a quotient is stored as a double': ({ seconds, words }, i) => seconds[i]! / words[i]!,
      'a sum of f32s is a double': ({ x }, i) => {
        let total = 0;
        for (let k = 0; k < 4; k++) total += x[i + k]!;
        return total;
      },
      'a product and a root of f32s are doubles': ({ x }, i) => Math.sqrt(x[i]! * x[i + 1]!),
      'a literal fraction meets an f32 as a double': ({ x }, i) => x[i]! * 0.1,
      'an f32 is a double through a call and a merge': ({ x }, i) => {
        const third = (value: number): number => value / 3;
        return i % 2 ? third(x[i]!) : x[i]! + x[i + 1]!;
      },
      'f32() still rounds on the way to a double': ({ x }, i, { f32 }) => f32(x[i]! + x[i + 1]!) + x[i + 2]!,
    },
  },
)({
  seconds: smallThenLarge(-(2 ** 31), 2 ** 31 - 1, 1),
  words: scattered(RAGGED, 1, 2 ** 32 - 1),
  x: tabulate(RAGGED + 3, (i) => (i % 4 === 0 ? 2 ** 25 + 4 * i : i / 7)),
});
