/** Adds up the terms of one result of a product, plainly and slowly. A sum starts as f32, and f64 terms widen it. */
import { f32, helper, i32, input, type Helper, type ReadonlyKernelArray } from '@lanewise/core';

export const FACTORS = { a: input(f32), b: input(f32), zeroAbsorbs: i32 };

export interface Factors {
  readonly a: ReadonlyKernelArray;
  readonly b: ReadonlyKernelArray;
  readonly zeroAbsorbs: number;
}

/** A run of terms, and how far each operand moves from one to the next. */
export interface Terms {
  readonly count: number;
  readonly a: number;
  readonly b: number;
}

/** Adds up the run of terms from `a[aStart] * b[bStart]` on. */
export const sumOfRun = helper(
  {},
  ({ f32, i32 }, { a, b, zeroAbsorbs }: Factors, aStart: number, bStart: number, terms: Terms) => {
    let sum = f32(0);
    for (let step = 0; step < terms.count; step++) {
      const [x, y] = [a[i32(aStart + step * terms.a)]!, b[i32(bStart + step * terms.b)]!];
      sum += zeroAbsorbs && (x === 0 || y === 0) ? 0 : x * y;
    }
    return sum;
  },
);

/** Adds up `count` parts, and stops at a NaN, which no later part can change. */
export const sumOfSteps: Helper<(count: number, part: (step: number) => number) => number> = helper(
  {},
  ({ f32 }, count: number, part: (step: number) => number) => {
    let sum = f32(0);
    for (let step = 0; step < count && sum === sum; step++) sum += part(step);
    return sum;
  },
);
