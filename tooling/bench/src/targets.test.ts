import { expect, test } from 'vitest';
import { figureLine } from './report.js';
import { kernelFigures } from './targets.js';

test('ratios leave out a peer that has no time, and each target gets its verdict', () => {
  const lines = kernelFigures(
    [
      {
        name: 'a',
        milliseconds: { lanewise: 2, pocl: 1, c: 1.8 },
        faults: {},
        launches: 1,
        bytesMoved: 18e6,
      },
      { name: 'b', milliseconds: { lanewise: 1, pocl: 50 }, faults: { c: 'wrong' }, launches: 1 },
    ],
    'native',
  ).map((figure) => figureLine(figure).replace(/ +/g, ' '));
  expect(lines).toEqual([
    'geometric mean of 2 against pocl 5.00 × target ≥ 4: met',
    'worst against pocl 0.50 × target ≥ 1: MISSED',
    'geometric mean of 1 against c 0.90 × target ≥ 1: MISSED',
    'a on lanewise 9.00 GB/s',
    'a on pocl 18.00 GB/s',
    'a on c 10.00 GB/s',
    "a, share of C's bandwidth 90.00 % target ≥ 85: met",
  ]);
});
