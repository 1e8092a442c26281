import { ONE, over, times, toNumber, toReal, type Real } from './reals.js';

export interface Target {
  readonly range: readonly [number, number];
  readonly value: (x: Real) => Real;
  /** Turns an error of the polynomial into a relative error of the function that uses it. */
  readonly weight: (x: number) => number;
}

interface Sample {
  readonly powers: readonly Real[];
  readonly weight: number;
  /** What the coefficients that are not yet fixed must add up to. */
  remainder: Real;
  emphasis: number;
}

const SAMPLES = 160;
const REWEIGHTINGS = 30;

/** Solves a positive definite system whose last column is the right-hand side. */
function solve(rows: Real[][]): Real[] {
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows) {
      if (row === pivot) continue;
      const factor = over(row[i]!, pivot[i]!);
      for (let j = i; j < row.length; j++) row[j]! -= times(factor, pivot[j]!);
    }
  }
  return rows.map((row, i) => over(row.at(-1)!, row[i]!));
}

/** Lawson's method: least squares, repeated with more emphasis wherever the error is large. */
function fitPowers(samples: readonly Sample[], powers: readonly number[]): Real[] {
  let coefficients: Real[] = [];
  for (let pass = 0; pass < REWEIGHTINGS; pass++) {
    const weights = samples.map(({ emphasis, weight }) => toReal(emphasis * weight ** 2));
    const total = (term: (sample: Sample) => Real): Real =>
      samples.reduce((sum, sample, i) => sum + times(weights[i]!, term(sample)), 0n);
    const moments = samples[0]!.powers.map((_, k) => total((sample) => sample.powers[k]!));
    coefficients = solve(
      powers.map((i) => [
        ...powers.map((j) => moments[i + j]!),
        total((sample) => times(sample.powers[i]!, sample.remainder)),
      ]),
    );
    for (const sample of samples) {
      const fitted = powers.reduce((sum, k, i) => sum + times(coefficients[i]!, sample.powers[k]!), 0n);
      sample.emphasis *= Math.abs(toNumber(fitted - sample.remainder)) * sample.weight;
    }
    const largest = Math.max(...samples.map(({ emphasis }) => emphasis));
    for (const sample of samples) sample.emphasis = Math.max(sample.emphasis / largest, 1e-6);
  }
  return coefficients;
}

/**
 * The polynomial with the least worst error, lowest power first. Coefficients are rounded one at a time, so
 * that the later ones make up for the rounding of the earlier.
 */
export function minimax(
  { range: [low, high], value, weight }: Target,
  terms: number,
  round: (coefficient: number) => number,
): { coefficients: number[]; error: number } {
  const samples = Array.from({ length: SAMPLES }, (_, i): Sample => {
    const x = low + ((high - low) * (1 - Math.cos((Math.PI * (i + 0.5)) / SAMPLES))) / 2;
    const powers = [ONE];
    while (powers.length < 2 * terms) powers.push(times(powers.at(-1)!, toReal(x)));
    return { powers, weight: weight(x), remainder: value(toReal(x)), emphasis: 1 };
  });
  const coefficients: number[] = [];
  for (let k = 0; k < terms; k++) {
    const free = Array.from({ length: terms - k }, (_, i) => k + i);
    const coefficient = round(toNumber(fitPowers(samples, free)[0]!));
    for (const sample of samples) sample.remainder -= times(toReal(coefficient), sample.powers[k]!);
    coefficients.push(coefficient);
  }
  const error = Math.max(...samples.map((sample) => Math.abs(toNumber(sample.remainder)) * sample.weight));
  return { coefficients, error };
}
