import { OPS } from '@lanewise/core/compiler';
import { describe, expect, test } from 'vitest';
import { samplePairs, ulpError, worstError } from '../src/accuracy.js';
import { evaluate, expressionOf, FUNCTIONS, type Pair } from '../src/evaluate.js';

const EXACT = ['mod', 'round', 'sign'];
const range = (low: number, high: number) => Array.from({ length: high - low + 1 }, (_, i) => low + i);
const product = (xs: number[], ys: number[]) => xs.flatMap((x) => ys.map((y): Pair => [x, y]));
const twoTo = (k: number): number => (k < 0 ? twoTo(k + 1) / 2 : Number(1n << BigInt(k)));

describe.each([
  ['f32', 'fused'],
  ['f32', 'unfused'],
  ['f64', 'fused'],
  ['f64', 'unfused'],
] as const)('%s, %s', (type, fusion) => {
  const single = type === 'f32';
  const round = single ? Math.fround : (x: number) => x;
  const [lowest, highest, precision] = single ? [-149, 127, 24] : [-1074, 1023, 53];
  const largest = single ? 3.4028234663852886e38 : Number.MAX_VALUE;
  const edges = [0, twoTo(lowest), twoTo(lowest + precision - 1), 0.5, 1, 1.5, 2, 3, 45, 100, 1e10]
    .concat(0.5 - twoTo(-precision - 1), twoTo(precision) - 1, twoTo(precision), largest, Infinity, NaN)
    .flatMap((x) => [round(x), -round(x)]);
  const run = (expression: string, pairs: Pair[]) => evaluate(expression, type, fusion, pairs);
  const unary = (expression: string, xs: number[]) => run(expression, product(xs, [0]));

  test.each(FUNCTIONS)('%s is within its bound', (op) => {
    const worst = worstError(op, type, fusion, [...samplePairs(op, type, 3000), ...product(edges, edges)]);
    expect(worst.ulps, `at ${worst.at?.join(', ')}`).toBeLessThanOrEqual(EXACT.includes(op) ? 0 : 3);
  });

  test.each(FUNCTIONS)("%s gives JavaScript's answer at zeros, infinities and NaN", (op) => {
    const special = (x: number) => x === 0 || !Number.isFinite(x);
    const binary = expressionOf(op).includes('y)') || op === 'mod';
    const pairs = product(edges, binary ? edges : [1]).filter((pair) => pair.some(special));
    expect(run(expressionOf(op), pairs)).toEqual(
      pairs.map(([x, y]) => round(OPS[op].evaluate(type, x, y, 0))),
    );
  });

  test.each([-1, -0.5, 0, 0.5, 1, 1.5, 2, 3, 4, 5])('pow with the literal exponent %d', (exponent) => {
    const xs = [...edges, ...samplePairs('exp', type, 500).map(([x]) => x)];
    const errors = unary(`Math.pow(x, ${exponent})`, xs).map((y, i) => ulpError(type, y, xs[i]! ** exponent));
    expect(Math.max(...errors)).toBeLessThanOrEqual(2);
  });

  test('a power that a float can hold is exact', () => {
    const exact = product(range(-300, 300), range(0, 40))
      .map(([x, y]) => ({ pair: [x, y] as const, power: BigInt(x) ** BigInt(y) }))
      .filter(({ power }) => Number.isFinite(round(Number(power))) && BigInt(round(Number(power))) === power);
    const pairs = exact.map(({ pair }) => pair);
    expect(run('x ** y', pairs)).toEqual(exact.map(({ power }) => Number(power)));
    const exponents = range(lowest, highest);
    expect(run('x ** y', product([2], exponents))).toEqual(exponents.map(twoTo));
    const roots = range(1, 4000);
    const squares = roots.map((x) => x * x);
    expect(run('x ** y', product(roots, [2]))).toEqual(squares);
    expect(run('x ** y', product(squares, [0.5]))).toEqual(roots);
    const xs = samplePairs('exp', type, 3000).map(([x]) => x);
    expect(run('x ** y', product(xs, [1]))).toEqual(xs);
  });

  test('logarithms and roots of exact powers are exact', () => {
    const exponents = range(lowest, highest);
    expect(unary('Math.log2(x)', exponents.map(twoTo))).toEqual(exponents);
    const decades = single ? range(-37, 38) : range(-307, 308);
    const tens = decades.map((k) => Number(`1e${k}`));
    expect(unary('Math.log10(x)', tens)).toEqual(decades);
    const roots = range(-256, 256);
    const cubes = roots.map((x) => x * x * x);
    expect(unary('Math.cbrt(x)', cubes)).toEqual(roots);
    const legs = [1, twoTo(lowest), twoTo(highest - 3)].map((scale): Pair => [3 * scale, -4 * scale]);
    expect(run('Math.hypot(x, y)', legs)).toEqual(legs.map(([x]) => (x / 3) * 5));
  });

  test.each([
    ['Math.tanh(x)', 45, 1],
    ['Math.tanh(x)', -100, -1],
    ['Math.atan(x)', 1, Math.PI / 4],
    ['Math.asin(x)', 1, Math.PI / 2],
    ['Math.acos(x)', -1, Math.PI],
    ['Math.sin(x)', Math.PI / 2, 1],
    ['Math.cos(x)', Math.PI, -1],
    ['x % 3', 1e10, 1],
    ['x % 2', -5.5, -1.5],
    ['Math.round(x)', 0.49999997, 0],
    ['Math.round(x)', -2.5, -2],
  ])('%s at %d is %d', (expression, x, expected) => {
    expect(unary(expression, [x])).toEqual([round(expected)]);
  });

  test.each(['sin', 'cos', 'tan'] as const)('%s is accurate at the floats nearest to its zeros', (op) => {
    const hardest = single ? 16367173 * twoTo(72) : 6381956970095103 * twoTo(797);
    const xs = [hardest, ...range(1, 5000).map((n) => round((n * Math.PI) / 2))];
    expect(worstError(op, type, fusion, product(xs, [0])).ulps).toBeLessThanOrEqual(3);
  });
});
