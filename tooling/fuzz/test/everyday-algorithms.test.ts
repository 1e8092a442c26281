/** Integer algorithms as a JavaScript programmer writes them. Each must give JavaScript's answer, and no error. */
import { expect, test } from 'vitest';
import { runOnDevice } from '../src/engines/device.js';
import { firstMismatch, runPlain } from '../src/whole/plain-run.js';
import { prepare } from './everyday/algorithm.js';
import { COUNTING } from './everyday/counting.js';
import { DATES } from './everyday/dates.js';
import { GEOMETRY } from './everyday/geometry.js';
import { NUMBER_THEORY } from './everyday/number-theory.js';
import { PACKING } from './everyday/packing.js';
import { SEARCHING } from './everyday/searching.js';
import { describeEngines } from './describe-engines.js';

const ALGORITHMS = [...NUMBER_THEORY, ...DATES, ...SEARCHING, ...GEOMETRY, ...PACKING, ...COUNTING];

describeEngines((engine) => {
  test.each(ALGORITHMS.map((algorithm) => [algorithm.name, algorithm] as const))(
    '%s',
    async (_, algorithm) => {
      const { device, assertSound } = engine();
      const { kernel, plain, launch } = prepare(algorithm, device.info.features.f64);
      const { contents } = runPlain(plain, launch);
      const found = await runOnDevice(device, kernel, launch, 'checked');
      assertSound?.();
      expect(firstMismatch(contents, found, launch, algorithm.fractions ? 1e-6 : 0)?.text).toBeUndefined();
    },
  );
});
