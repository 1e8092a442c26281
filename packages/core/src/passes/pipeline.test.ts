import { expect, test } from 'vitest';
import { randomKernel, resultsOf } from '../../test/random-ir.js';
import { checkBarriers } from '../analysis/barriers.js';
import { verify } from '../ir/verify.js';
import { defineNumerics, optimize } from './pipeline.js';

test('every pass keeps random kernels valid, their barriers uniform and their results the same', () => {
  for (let seed = 1; seed <= 300; seed++) {
    const ir = randomKernel(seed);
    const optimized = optimize(ir, (step) => {
      verify(step);
      checkBarriers(step);
    });
    for (const input of [seed, -seed]) {
      expect(resultsOf(optimized, input), `seed ${seed}`).toEqual(resultsOf(defineNumerics(ir), input));
    }
  }
});
