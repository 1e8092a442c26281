import { expect, test } from 'vitest';
import { seeded } from '../../test/random-ir.js';
import { quickFma } from '../interpreter/quick-fma.js';
import { fmaF32, fmaF64 } from './fma.js';

const SCALE = 1074n;

/** A finite double times 2^1074, which is a whole number. */
function scaled(value: number): bigint {
  let shift = SCALE;
  for (; !Number.isInteger(value); shift--) value *= 2;
  return BigInt(value) << shift;
}

/** Holds when no neighbour of `result` is nearer to the true value, and a tie went to the even one. */
function isNearest(a: number, b: number, c: number, result: number, single: boolean): boolean {
  const exact = scaled(a) * scaled(b) + (scaled(c) << SCALE);
  const distance = (value: number) => {
    const gap = (scaled(value) << SCALE) - exact;
    return gap < 0n ? -gap : gap;
  };
  const view = new DataView(new ArrayBuffer(8));
  if (single) view.setFloat32(4, result);
  else view.setFloat64(0, result);
  const bits = view.getBigUint64(0);
  return [1n, -1n].every((step) => {
    view.setBigUint64(0, bits + step);
    const neighbour = single ? view.getFloat32(4) : view.getFloat64(0);
    if (!Number.isFinite(neighbour)) return true;
    return (
      distance(result) < distance(neighbour) || (distance(result) === distance(neighbour) && bits % 2n === 0n)
    );
  });
}

test.each([
  ['f32', fmaF32, Math.fround, 24, 150],
  ['f64', fmaF64, (value: number) => value, 53, 1075],
  ['quick f64', quickFma, (value: number) => value, 53, 1075],
] as const)('%s rounds once, also near ties and among subnormals', (type, fma, round, digits, range) => {
  const random = seeded(digits);
  const below = (limit: number) => Math.floor(random() * limit);
  // Few set bits make ties likely.
  const draw = (exponent: number) => {
    const fraction =
      random() < 0.5 ? random() + random() * 2 ** -32 : 2 ** -below(digits) + 2 ** -below(digits);
    return round((random() < 0.5 ? -1 : 1) * (1 + fraction) * 2 ** exponent);
  };
  for (let trial = 0; trial < 6000; trial++) {
    const exponent = [below(20), below(digits * 2) - range, below(range / 2)][trial % 3]!;
    const half = Math.floor(exponent / 2);
    const [a, b] = [draw(half), draw(exponent - half)];
    const c = trial % 5 === 0 ? round(-a * b) : draw(exponent + below(3 * digits) - 2 * digits);
    expect(isNearest(a, b, c, fma(a, b, c), type === 'f32'), `${a} * ${b} + ${c}`).toBe(true);
  }
});

test('a product that is a tie is decided by a tiny addend', () => {
  expect(fmaF32(4097, 4097, 2 ** -60)).toBe(16785410);
  expect(fmaF32(4097, 4097, -(2 ** -60))).toBe(16785408);
});

test('zeros, infinities and overflow', () => {
  expect(fmaF64(1e308, 2, -1e308)).toBe(1e308);
  expect(fmaF64(1e308, 1e308, -Infinity)).toBe(-Infinity);
  expect(fmaF64(1e308, -1e308, 1)).toBe(-Infinity);
  expect(fmaF64(-1e-300, 1e-300, 0)).toBe(-0);
  expect(fmaF64(1e-300, 1, -1e-300)).toBe(0);
  for (const fma of [fmaF32, fmaF64]) {
    expect([fma(0, -1, -0), fma(0, -1, 0), fma(2, 3, -6)]).toEqual([-0, 0, 0]);
    expect([fma(Infinity, 0, 1), fma(Infinity, 1, -Infinity), fma(1, 1, NaN)]).toEqual([NaN, NaN, NaN]);
  }
});
