/** The part of vitest's API that the conformance suite and the libraries' cases use. A bundler puts this module in vitest's place. */
import { Runner } from './runner.js';

export { expect } from './expect.js';
export type { ListedTest, Outcome, RunOptions } from './runner.js';

// Vitest's API is free functions, so one runner has to stand behind them.
export const { afterAll, afterEach, describe, listTests, onTestFinished, runTests, test } = new Runner();
