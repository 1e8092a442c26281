import { hash } from 'node:crypto';
import type { ListedTest } from './runner.js';

const partOf = ({ name }: ListedTest): string | undefined => name.split(' > ')[1];

/**
 * About a fraction of the tests, in their order, and at least one of each part of the suite. A test's lot follows from
 * its name and the seed. LANEWISE_SUITE_SHARE replaces the fraction, and LANEWISE_SUITE_SEED draws other lots.
 */
export function shareOf(
  tests: readonly ListedTest[],
  usualFraction: number,
  env = process.env,
): ListedTest[] {
  const { LANEWISE_SUITE_SHARE: asked, LANEWISE_SUITE_SEED: seed = '' } = env;
  const fraction = Number(asked || usualFraction);
  if (!(fraction > 0 && fraction <= 1))
    throw new Error(`LANEWISE_SUITE_SHARE must be above 0 and at most 1, but is ${JSON.stringify(asked)}.`);
  const lotOf = ({ name }: ListedTest): number =>
    hash('sha256', seed + name, 'buffer').readUInt32BE() / 2 ** 32;
  const lots = new Map(tests.map((test) => [test, lotOf(test)]));
  // Of the entries for one part, the last stays.
  const highestFirst = tests.toSorted((a, b) => lots.get(b)! - lots.get(a)!);
  const firstOfPart = new Map(highestFirst.map((test) => [partOf(test), test]));
  return tests.filter((test) => lots.get(test)! < fraction || firstOfPart.get(partOf(test)) === test);
}
