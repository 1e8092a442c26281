import { convolutionCases } from './convolution.js';
import { matmulCases } from './matmul.js';
import { randomCases } from './random.js';
import { rearrangeCases } from './rearrange.js';
import { reduceCases } from './reduce.js';
import type { Target } from './target.js';

/** Compares every routine with plain JavaScript in float64. */
export function allCases(target: Target) {
  for (const cases of [matmulCases, reduceCases, rearrangeCases, randomCases, convolutionCases])
    cases(target);
}
