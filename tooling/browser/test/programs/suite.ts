/** The conformance suite, for a bundle in which `vitest` is the suite runner. */
import { describeBackend } from '@lanewise/conformance';
import { listTests, runTests } from '@lanewise/suite-runner';
import { cpuBackend, webgpuBackend, type Backend } from 'lanewise';

const BACKENDS = {
  wasm: async (): Promise<Backend> => cpuBackend({ engine: 'wasm' }),
  webgpu: (): Promise<Backend> => webgpuBackend(),
};

export type Subject = keyof typeof BACKENDS;

export interface Task {
  readonly subject: Subject;
  /** Those of the tests to run. */
  readonly indices: readonly number[];
}

export function listSuite() {
  describeBackend('suite', BACKENDS.wasm);
  return listTests();
}

export async function runSuite({ subject, indices }: Task) {
  const backend = await BACKENDS[subject]();
  await backend.dispose();
  describeBackend('suite', BACKENDS[subject]);
  const outcomes = await runTests({
    only: (_, index) => indices.includes(index),
    onStart: (name) => console.log(name),
  });
  return { outcomes, info: backend.info, isolated: globalThis.crossOriginIsolated };
}

export type SuiteResult = Awaited<ReturnType<typeof runSuite>>;
