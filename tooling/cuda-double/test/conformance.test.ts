import { cudaBackend } from '@lanewise/backend-cuda-native';
import { describeBackend } from '@lanewise/conformance';
import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { afterAll, expect, test } from 'vitest';
import { CudaDouble } from '../src/index.js';

describeWith(nvrtc, 'the real addon on the test double', async ({ include }) => {
  const double = await CudaDouble.create(include);
  afterAll(() => double[Symbol.dispose]());

  describeBackend('cuda', () => cudaBackend(double.options));

  test("the suite broke no rule of the driver's", () => {
    expect(double.violations()).toEqual([]);
  });
});
