import { GLOBAL_EXPECT, JestAsymmetricMatchers, JestChaiExpect, JestExtend, setState } from '@vitest/expect';
import type { ExpectStatic } from '@vitest/expect';
import * as chai from 'chai';

/** Vitest's own matchers, so that a test means here what it means there. */
function createExpect(): ExpectStatic {
  for (const plugin of [JestExtend, JestChaiExpect, JestAsymmetricMatchers]) chai.use(plugin);
  // A message is all that a reader gets: there is no diff.
  chai.config.truncateThreshold = 300;
  const expect = chai.expect as unknown as ExpectStatic;
  Object.defineProperty(globalThis, GLOBAL_EXPECT, { value: expect, configurable: true, writable: true });
  setState({ assertionCalls: 0 }, expect);
  return expect;
}

export const expect: ExpectStatic = createExpect();
