import type { Check, HostArray, Problem } from './workload.js';

/** The first and last elements, and others spread by the golden ratio, which falls in step with no row or group. */
function sample(length: number, count: number): Int32Array {
  const places = new Int32Array(count).map((_, k) => ((k * 0.618033988749895) % 1) * length);
  places[count - 1] = length - 1;
  return places.sort();
}

/**
 * Each element is within `tolerance` of its float64 answer: absolutely below 1, relatively above.
 * A chaotic job may name the share of `outliers` in which f32 rounding takes another path.
 * A job whose answers take too long to work out may name the number of `samples` to look at.
 */
export function near(
  length: number,
  answer: (index: number) => number,
  tolerance: number,
  outliers = 0,
  samples = Infinity,
): Check {
  const places = samples < length ? sample(length, samples) : undefined;
  const answers = new Float64Array(places?.length ?? length);
  const placeOf = (k: number): number => (places ? places[k]! : k);
  for (let k = 0; k < answers.length; k++) answers[k] = answer(placeOf(k));
  return (result) => {
    if (result.length !== length) return `it has ${result.length} elements, not ${length}`;
    let wrong = 0;
    let first = 0;
    for (let k = 0; k < answers.length; k++) {
      const close =
        Math.abs(result[placeOf(k)]! - answers[k]!) <= tolerance * Math.max(1, Math.abs(answers[k]!));
      if (!close && wrong++ === 0) first = k;
    }
    if (wrong <= outliers * answers.length) return undefined;
    const place = placeOf(first);
    return `${wrong} of ${answers.length} elements differ; element ${place} is ${result[place]}, not ${answers[first]}`;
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

export function findFault(
  problem: Pick<Problem, 'expected'>,
  outputs: ReadonlyMap<string, HostArray>,
): string | undefined {
  for (const [name, check] of Object.entries(problem.expected)) {
    const result = outputs.get(name);
    const fault = result ? check(result) : 'it is missing';
    if (fault) return `${name}: ${fault}`;
  }
  return undefined;
}
