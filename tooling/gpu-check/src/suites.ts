/** The tests that each GPU runs. Each suite has a process of its own. */
import { describeBackend } from '@lanewise/conformance';
import { afterAll, describe } from '@lanewise/suite-runner';
import { createDevice, type Backend } from 'lanewise';
import { allCases, openTarget, testFusion, testTraining, testValues } from './library-cases.js';

interface Suite {
  readonly define: (name: string, open: () => Promise<Backend>) => Promise<void> | void;
  /** Enough to show on a stand-in that the suite runs. The packages' own tests run all of it there. */
  readonly sample: RegExp;
}

const RANDOM_GRAPHS = 4;

export const SUITE_NAMES = ['conformance', 'routines', 'tensor graphs'] as const;
export type SuiteName = (typeof SUITE_NAMES)[number];

export const SUITES: Readonly<Record<SuiteName, Suite>> = {
  conformance: { define: describeBackend, sample: /barriers|atomics|streams|errors/ },
  routines: {
    async define(name, open): Promise<void> {
      const backend = await open();
      describe(name, () => allCases(openTarget(backend)));
    },
    sample: /matmul of integers/,
  },
  'tensor graphs': {
    async define(name, open): Promise<void> {
      const device = createDevice(await open());
      describe(name, () => {
        afterAll(() => device.dispose());
        testValues(device);
        testTraining(device);
        testFusion(device, RANDOM_GRAPHS);
      });
    },
    sample: /an index out of range/,
  },
};
