import { expect, test } from 'vitest';
import { fromHalfBits, toHalfBits } from './half.js';

test('known values', () => {
  const pairs = [
    [0, 0],
    [0x8000, -0],
    [1, 2 ** -24],
    [0x400, 2 ** -14],
    [0x3c00, 1],
    [0xc100, -2.5],
    [0x7bff, 65504],
    [0xfc00, -Infinity],
    [0x7e00, NaN],
  ];
  for (const [bits, value] of pairs) expect([toHalfBits(value!), fromHalfBits(bits!)]).toEqual([bits, value]);
  expect([65519.99, 65520, 1e300, 1e-300].map(toHalfBits)).toEqual([0x7bff, 0x7c00, 0x7c00, 0]);
});

test('between any two neighbours, the nearer wins and a tie goes to the even one', () => {
  const wrong = [];
  for (let bits = 0; bits < 0x7bff; bits++) {
    const middle = (fromHalfBits(bits) + fromHalfBits(bits + 1)) / 2;
    const found = [fromHalfBits(bits), middle * (1 - 2 ** -50), middle, middle * (1 + 2 ** -50)].map(
      toHalfBits,
    );
    if (found.join() !== [bits, bits, bits + (bits & 1), bits + 1].join()) wrong.push(bits);
  }
  expect(wrong).toEqual([]);
});
