/** What backends share, so that they refuse the same things in the same words. */
import { LanewiseError } from '@lanewise/core';
import type { Triple } from '@lanewise/core/compiler';
import { checkOptions, demand } from './failures.js';
import { MAX_COUNT, type Unit } from './launch/size.js';

export { mistakeIn, type Answers } from './known-answers.js';
export { MAX_COUNT } from './launch/size.js';
export { inSlices } from './launch/slices.js';
export { LogWarning } from './log-warning.js';
export { environmentLogger, neverThrowing } from './logger.js';
export { nextTurn } from './next-turn.js';

/** For each option, what it must be in words, and the test of that. */
export type OptionRules<Options> = Readonly<
  Record<keyof Options, readonly [expected: string, accepts: (value: unknown) => boolean]>
>;

/** `owner` starts a sentence, such as "The CPU". Any option may be left out. */
export function checkBackendOptions<Options>(
  owner: string,
  options: unknown,
  rules: OptionRules<Options>,
): asserts options is Options {
  checkOptions(owner, options, Object.keys(rules));
  for (const [name, value] of Object.entries(options as object)) {
    const [expected, accepts] = rules[name as keyof Options];
    demand(value === undefined || accepts(value), `The option ${name}`, expected, value);
  }
}

/** The threads of a launch whose three `counts` were in a buffer. */
export function threadsFromCounts(counts: Uint32Array, unit: Unit, workgroup: Triple): Triple {
  const [width, height, depth] = unit === 'groups' ? workgroup : [1, 1, 1];
  return [counts[0]! * width, counts[1]! * height, counts[2]! * depth];
}

/** The failure of a launch whose counts, as the device found them, are too large. */
export function gridTooLarge(kernelName: string, threads: Triple): LanewiseError {
  const limit = threads.some((count) => count > MAX_COUNT)
    ? `the limit is ${MAX_COUNT} on each axis`
    : 'that is more than can be counted, let alone run';
  return new LanewiseError(
    'limit-exceeded',
    `Kernel ${JSON.stringify(kernelName)} was launched with ${threads.join(' × ')} threads, and ${limit}. Check the counts.`,
  );
}

/** A fill's pattern, repeated to eight bytes. */
export function patternWords(pattern: Uint8Array): Uint32Array {
  return new Uint32Array(Uint8Array.from({ length: 8 }, (_, at) => pattern[at % pattern.length]!).buffer);
}
