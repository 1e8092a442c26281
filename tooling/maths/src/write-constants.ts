/** Derives every constant of the maths library, and writes core's `maths/constants.ts`. */
import { writeFileSync } from 'node:fs';
import { minimax, type Target } from './minimax.js';
import {
  FRACTION_BITS,
  LN10,
  LN2,
  ONE,
  over,
  PI,
  series,
  times,
  toNumber,
  toReal,
  truncate,
  type Real,
} from './reals.js';

type Float = 'f32' | 'f64';

interface Polynomial extends Target {
  readonly meaning: string;
  readonly terms: Partial<Record<Float, number>>;
}

/** A constant as a sum: pieces of few bits, whose products are exact, and then the rest. */
interface Split {
  readonly value: Real;
  readonly bits: Record<Float, readonly number[]>;
}

const sine = (z: Real): Real => series(z, -ONE / 6n, (k) => [-1, (2 * k + 4) * (2 * k + 5)]);
const cosine = (z: Real): Real => series(z, -ONE / 2n, (k) => [-1, (2 * k + 3) * (2 * k + 4)]);
const EIGHTH_TURN_SQUARED = [0, 0.787 ** 2] as const;

const POLYNOMIALS: Record<string, Polynomial> = {
  EXP: {
    meaning: 'exp(r) = 1 + r + r² P(r)',
    terms: { f32: 5, f64: 11 },
    range: [-0.3467, 0.3467],
    value: (r) => series(r, ONE / 2n, (k) => [1, k + 3]),
    weight: (r) => Math.abs((r * r) / Math.expm1(r)),
  },
  LOG: {
    meaning: 'log(1 + f) = f + f² P(f)',
    terms: { f32: 8 },
    range: [-0.293, 0.4143],
    value: (f) => series(f, -ONE / 2n, (k) => [-(k + 2), k + 3]),
    weight: (f) => Math.abs((f * f) / Math.log1p(f)),
  },
  ATANH: {
    meaning: '2 atanh(s / 2) = s + s³ / 12 + s⁵ P(s²)',
    terms: { f32: 3, f64: 7 },
    range: [0, 0.1178],
    value: (z) => series(z, ONE / 80n, (k) => [2 * k + 5, 4 * (2 * k + 7)]),
    weight: (z) => z * z,
  },
  SIN: {
    meaning: 'sin(r) = r + r³ P(r²)',
    terms: { f32: 3, f64: 6 },
    range: EIGHTH_TURN_SQUARED,
    value: sine,
    weight: (z) => z,
  },
  COS: {
    meaning: 'cos(r) = 1 + r² P(r²)',
    terms: { f32: 4, f64: 7 },
    range: EIGHTH_TURN_SQUARED,
    value: cosine,
    weight: (z) => z,
  },
  TAN: {
    meaning: 'tan(r) = r + r³ P(r²)',
    terms: { f32: 7, f64: 15 },
    range: EIGHTH_TURN_SQUARED,
    value: (z) => over(sine(z) - cosine(z), ONE + times(z, cosine(z))),
    weight: (z) => z,
  },
  ASIN: {
    meaning: 'asin(t) = t + t³ P(t²)',
    terms: { f32: 5, f64: 12 },
    range: [0, 0.25],
    value: (z) => series(z, ONE / 6n, (k) => [(2 * k + 3) ** 2, (2 * k + 4) * (2 * k + 5)]),
    weight: (z) => z,
  },
  ATAN: {
    meaning: 'atan(t) = t + t³ P(t²)',
    terms: { f32: 5, f64: 12 },
    range: [0, 0.25],
    value: (z) => series(z, -ONE / 3n, (k) => [-(2 * k + 3), 2 * k + 5]),
    weight: (z) => z,
  },
  CBRT: {
    meaning: 'cbrt(m) is roughly P(m)',
    terms: { f32: 4, f64: 4 },
    range: [0.353, 2.829],
    value: (m) => toReal(Math.cbrt(toNumber(m))),
    weight: (m) => 1 / Math.cbrt(m),
  },
};

const SPLITS: Record<string, Split> = {
  LN2: { value: LN2, bits: { f32: [16], f64: [42] } },
  LOG10_2: { value: over(LN2, LN10), bits: { f32: [16], f64: [42] } },
  LOG2_E: { value: over(ONE, LN2), bits: { f32: [12], f64: [26] } },
  LOG10_E: { value: over(ONE, LN10), bits: { f32: [12], f64: [26] } },
  HALF_PI: { value: PI / 2n, bits: { f32: [12], f64: [26] } },
  QUARTER_PI: { value: PI / 4n, bits: { f32: [22], f64: [51] } },
  LONG_HALF_PI: { value: PI / 2n, bits: { f32: [11, 11, 11], f64: [26, 27, 31] } },
};

const ROUND: Record<Float, (value: number) => number> = { f32: Math.fround, f64: (value) => value };

/** A literal takes the type that it meets, so an f32 needs only the digits that round to it. */
function shortest(value: number, type: Float): number {
  const candidates = Array.from({ length: 17 }, (_, more) => Number(value.toPrecision(1 + more)));
  return type === 'f32' ? candidates.find((candidate) => Math.fround(candidate) === value)! : value;
}

function polynomialText(name: string, polynomial: Polynomial): string {
  const fits = (['f32', 'f64'] as const).flatMap((type) => {
    const terms = polynomial.terms[type];
    return terms ? [{ type, ...minimax(polynomial, terms, ROUND[type]) }] : [];
  });
  const errors = fits.map(({ error }) => `2^${Math.log2(error).toFixed(1)}`).join(' and ');
  const fields = fits.map(
    ({ type, coefficients }) => `${type}: [${coefficients.map((value) => shortest(value, type)).join(', ')}]`,
  );
  return `/** ${polynomial.meaning}, within ${errors}. */\nexport const ${name} = { ${fields.join(', ')} } as const;`;
}

function splitText(name: string, { value, bits }: Split): string {
  const fields = (['f32', 'f64'] as const).map((type) => {
    let rest = value;
    const pieces = bits[type].map((count) => {
      const piece = truncate(rest, count);
      rest -= piece;
      return toNumber(piece);
    });
    return `${type}: [${[...pieces, ROUND[type](toNumber(rest))].join(', ')}]`;
  });
  const widths = `${bits.f32.join(', ')} bits in f32 and ${bits.f64.join(', ')} in f64`;
  return `/** Pieces of ${widths}, then the rest. */\nexport const ${name} = { ${fields.join(', ')} } as const;`;
}

function twoOverPiText(): string {
  const digits = (over(2n * ONE, PI) >> (FRACTION_BITS - 1200n)).toString(16);
  const lines = digits.match(/.{100}/g)!.map((line) => `'${line}'`);
  return `/** The hexadecimal digits of 2/π after the point. */\nexport const TWO_OVER_PI = ${lines.join(' + ')};`;
}

const sections = [
  '// Written by `pnpm --filter ./tooling/maths fit`. Polynomials list their lowest power first.',
  ...Object.entries(POLYNOMIALS).map(([name, polynomial]) => polynomialText(name, polynomial)),
  ...Object.entries(SPLITS).map(([name, split]) => splitText(name, split)),
  twoOverPiText(),
];
writeFileSync(
  new URL('../../../packages/core/src/maths/constants.ts', import.meta.url),
  `${sections.join('\n\n')}\n`,
);
