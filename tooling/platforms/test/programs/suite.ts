import { describeBackend } from '@lanewise/conformance';
import { listTests, runTests } from '@lanewise/suite-runner';
import { cpuBackend } from 'lanewise';

export type Engine = 'native' | 'wasm';

export interface Task {
  readonly engine: Engine;
  /** Those of the tests to run. */
  readonly indices: readonly number[];
  readonly slowness?: number | undefined;
}

export function listSuite() {
  describeBackend('suite', () => cpuBackend());
  return listTests();
}

/** Prints each test's name before it starts, and each failure, so that a crash loses neither. */
export async function runSuite({ engine, indices, slowness = 1 }: Task, print: (line: string) => void) {
  const backend = await cpuBackend({ engine });
  await backend.dispose();
  describeBackend('suite', () => cpuBackend({ engine }));
  const outcomes = await runTests({
    only: (_, index) => indices.includes(index),
    slowness,
    onStart: print,
    onOutcome: ({ status, message }) => status === 'failed' && print(`FAILED: ${message}`),
  });
  return { outcomes, info: backend.info };
}

export type SuiteResult = Awaited<ReturnType<typeof runSuite>>;
