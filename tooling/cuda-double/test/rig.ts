import { cudaBackend } from '@lanewise/backend-cuda-native';
import { createDevice } from '@lanewise/runtime';
import { expect, onTestFinished } from 'vitest';
import { CudaDouble, type DoubleSettings } from '../src/index.js';

/** A driver for the current test alone, which must end with its contract unbroken. */
export async function rig(include: string, settings: DoubleSettings = {}) {
  const double = await CudaDouble.create(include, settings);
  onTestFinished(() => {
    using _ = double;
    expect(double.violations()).toEqual([]);
  });
  async function open(index = 0) {
    const device = createDevice(await cudaBackend({ ...double.options, index }));
    onTestFinished(() => device.dispose());
    return device;
  }
  return { double, open };
}
