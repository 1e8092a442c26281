import { cudaBackend } from '@lanewise/backend-cuda-native';
import { CudaDouble } from '@lanewise/cuda-double';
import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { afterAll, expect, test } from 'vitest';
import { allCases } from './cases/all.js';
import { openTarget } from './cases/target.js';

describeWith(nvrtc, 'the real addon on the test double', async ({ include }) => {
  const double = await CudaDouble.create(include);
  afterAll(() => double[Symbol.dispose]());
  allCases(openTarget(await cudaBackend(double.options)));

  test("the routines broke no rule of the driver's", () => {
    expect(double.violations()).toEqual([]);
  });
});
