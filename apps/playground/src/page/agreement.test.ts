import { expect, test } from 'vitest';
import { agreementOf } from './agreement.js';

const plot = (values: number[], holdsIntegers = false) =>
  new Map([
    [
      'a',
      { kind: 'plot', log: false, title: 'a', values: Float64Array.from(values), holdsIntegers } as const,
    ],
  ]);

/** A thousand black pixels, of which `count` have this much red. */
function image(count: number, red: number) {
  const values = Uint8ClampedArray.from({ length: 4000 }, (_, at) =>
    at % 4 === 0 && at < 4 * count ? red : 0,
  );
  return new Map([['a', { kind: 'image', width: 10, title: 'a', values, holdsIntegers: true } as const]]);
}

test.each([
  ['Identical', plot([NaN, Infinity, -0]), plot([NaN, Infinity, 0])],
  ['Agrees', plot([1000, 0.9]), plot([1000, 0])],
  ['Differs', plot([1000, 1.1]), plot([1000, 0])],
  ['Differs', plot([1e6, 1], true), plot([1e6, 0], true)],
  ['Differs', plot([NaN, 1]), plot([0, 1])],
  ['Differs', plot([Infinity, 1]), plot([Infinity, 2])],
  ['Differs', plot([1]), plot([1, 2])],
  ['Differs', new Map(), plot([1])],
  ['Agrees', image(1000, 2), image(0, 0)],
  ['Agrees', image(5, 255), image(0, 0)],
  ['Differs', image(6, 3), image(0, 0)],
])('case %#: %s', (verdict, found, expected) => {
  expect(agreementOf(found, expected).verdict).toBe(verdict);
});
