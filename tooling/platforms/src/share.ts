import { hash } from 'node:crypto';
import type { ListedTest } from '@lanewise/suite-runner';

/**
 * About a fraction of the tests, in their order. A test's lot follows from its name and the seed, so a new test
 * displaces no other. LANEWISE_SUITE_SHARE replaces the fraction, and LANEWISE_SUITE_SEED draws other lots.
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
  return tests.filter(
    ({ name }) => hash('sha256', seed + name, 'buffer').readUInt32BE() < fraction * 2 ** 32,
  );
}
