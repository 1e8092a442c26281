import { OPS, type OpName } from '@lanewise/core/compiler';
import { evaluate, expressionOf, type Float, type Fusion, type Pair } from './evaluate.js';
import { ONE, series, times, toNumber, toReal } from './reals.js';

const FORMATS = {
  f32: { precision: 24, minExponent: -126, round: Math.fround },
  f64: { precision: 53, minExponent: -1022, round: (value: number): number => value },
} as const;

/** Seeded numbers in [0, 1), with all 53 bits. */
function uniformSource(seed: number): () => number {
  let state = seed;
  const word = (): number => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x45d9f3b);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d);
    return (again ^ (again >>> 16)) >>> 0;
  };
  return () => ((word() >>> 11) * 2 ** 32 + word()) / 2 ** 53;
}

/** Arguments from every binade, with more where functions cancel, switch method or run out of range. */
export function samplePairs(op: OpName, type: Float, count: number): Pair[] {
  const { precision, minExponent, round } = FORMATS[type];
  const uniform = uniformSource(1);
  const within = (size: number): number => (2 * uniform() - 1) * size;
  const binade = (low: number, high: number): number =>
    Math.sign(within(1)) * (1 + uniform()) * 2 ** Math.floor(low + (high - low) * uniform());
  const kinds: readonly (() => number)[] = [
    () => binade(minExponent - precision, 2 - minExponent),
    () => binade(-precision, precision),
    () => within(1),
    () => within(2),
    () => within(10),
    () => within(8000),
    () => within((precision - minExponent) * Math.LN2),
    () => Math.sign(within(1)) + binade(-precision, 0),
    () => (Math.round(binade(0, precision)) * Math.PI) / 2,
  ];
  const any = (): number => round(kinds[Math.floor(uniform() * kinds.length)]!());
  return Array.from({ length: count }, (_, index): Pair => {
    const x = any();
    if (op !== 'pow' || index % 4 === 0) return [x, any()];
    // Most random powers overflow or vanish, so aim the answer into the range.
    const y = within(precision - minExponent) / Math.log2(Math.abs(x));
    return [x, round(x < 0 ? Math.round(y) : y)];
  });
}

/** In units of the last place. A wrong NaN or a wrong sign of zero is infinitely far off. */
export function ulpError(type: Float, actual: number, expected: number): number {
  const { precision, minExponent, round } = FORMATS[type];
  if (Number.isNaN(expected) || Number.isNaN(actual)) return Object.is(actual, expected) ? 0 : Infinity;
  if (expected === 0 || !Number.isFinite(actual) || !Number.isFinite(expected)) {
    return Object.is(actual, round(expected)) ? 0 : Infinity;
  }
  const estimate = Math.floor(Math.log2(Math.abs(expected)));
  const exponent = 2 ** estimate > Math.abs(expected) ? estimate - 1 : estimate;
  return (Math.abs(actual - expected) / 2 ** Math.max(exponent, minExponent)) * 2 ** (precision - 1);
}

/** JavaScript's own answer, except where V8's `pow` is hundreds of units off: huge powers of a base near 1. */
export function reference(op: OpName, [x, y]: Pair): number {
  const plain = OPS[op].evaluate('f64', x, y, 0);
  const f = Math.abs(x) - 1;
  if (op !== 'pow' || Math.abs(y) < 2 ** 31 || f === 0 || plain === 0 || !Number.isFinite(plain))
    return plain;
  const logarithm = times(
    toReal(f),
    series(toReal(f), ONE, (k) => [-(k + 1), k + 2]),
  );
  const exponent = times(toReal(y), logarithm);
  const rounded = toNumber(exponent);
  const power = Math.sign(plain) * Math.exp(rounded);
  return power + power * toNumber(exponent - toReal(rounded));
}

/** The worst error against a float64 answer, and the arguments that give it. */
export function worstError(
  op: OpName,
  type: Float,
  fusion: Fusion,
  pairs: readonly Pair[],
): { ulps: number; at: Pair | undefined } {
  let worst: { ulps: number; at: Pair | undefined } = { ulps: 0, at: undefined };
  for (const [index, actual] of evaluate(expressionOf(op), type, fusion, pairs).entries()) {
    const at = pairs[index]!;
    const ulps = ulpError(type, actual, reference(op, at));
    if (ulps > worst.ulps) worst = { ulps, at };
  }
  return worst;
}
