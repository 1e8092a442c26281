/** Checks of a whole output against an array of answers. */
import { near } from '../checks.js';
import type { Check } from '../workload.js';

export function closeTo(answers: ArrayLike<number>, tolerance: number, outliers = 0): Check {
  return near(answers.length, (i) => answers[i]!, tolerance, outliers);
}

export function exactly(answers: ArrayLike<number>): Check {
  return closeTo(answers, 0);
}

/** Each element is its unrounded answer, rounded. Within `slack` of a half, f32 may round either way. */
export function roundsTo(answers: ArrayLike<number>, slack: number): Check {
  return (result) => {
    if (result.length !== answers.length) return `it has ${result.length} elements, not ${answers.length}`;
    for (let i = 0; i < answers.length; i++) {
      if (Math.abs(result[i]! - answers[i]!) <= 0.5 + slack) continue;
      return `element ${i} is ${result[i]}, and no rounding of ${answers[i]}`;
    }
    return undefined;
  };
}
