import { cudaBackend } from '@lanewise/backend-cuda-native';
import { CudaDouble } from '@lanewise/cuda-double';
import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { createDevice } from '@lanewise/runtime';
import { afterAll, expect, test } from 'vitest';
import { testTraining, testValues } from './cases/checks.js';

describeWith(nvrtc, 'the real addon on the test double', async ({ include }) => {
  const double = await CudaDouble.create(include);
  const device = createDevice(await cudaBackend(double.options));
  afterAll(async () => {
    await device.dispose();
    double[Symbol.dispose]();
  });

  testValues(device);
  testTraining(device);

  test("the plans broke no rule of the driver's", () => {
    expect(double.violations()).toEqual([]);
  });
});
