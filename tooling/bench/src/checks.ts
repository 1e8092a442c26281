import type { Check, HostArray, Problem } from './workload.js';

/**
 * Each element is within `tolerance` of its float64 answer: absolutely below 1, relatively above.
 * A chaotic job may name the share of `outliers` in which f32 rounding takes another path.
 */
export function near(
  length: number,
  answer: (index: number) => number,
  tolerance: number,
  outliers = 0,
): Check {
  const answers = new Float64Array(length).map((_, index) => answer(index));
  return (result) => {
    if (result.length !== length) return `it has ${result.length} elements, not ${length}`;
    let wrong = 0;
    let first = 0;
    for (let i = 0; i < length; i++) {
      const close = Math.abs(result[i]! - answers[i]!) <= tolerance * Math.max(1, Math.abs(answers[i]!));
      if (!close && wrong++ === 0) first = i;
    }
    if (wrong <= outliers * length) return undefined;
    return `${wrong} of ${length} elements differ; element ${first} is ${result[first]}, not ${answers[first]}`;
  };
}

/** For partial sums, which each peer may split as it likes. */
export function sumsTo(total: number): Check {
  return (result) => {
    let sum = 0;
    for (const part of result) sum += part;
    return sum === total ? undefined : `it sums to ${sum}, not ${total}`;
  };
}

export function findFault(problem: Problem, outputs: ReadonlyMap<string, HostArray>): string | undefined {
  for (const [name, check] of Object.entries(problem.expected)) {
    const result = outputs.get(name);
    const fault = result ? check(result) : 'it is missing';
    if (fault) return `${name}: ${fault}`;
  }
  return undefined;
}
