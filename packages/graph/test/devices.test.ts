import { cpuBackend } from '@lanewise/backend-cpu';
import { webgpuBackend } from '@lanewise/backend-webgpu';
import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { createDevice, type Backend } from '@lanewise/runtime';
import { afterAll, describe } from 'vitest';
import { testFusion, testTraining, testValues } from './cases/checks.js';
import { testNumerics } from './cases/numerics.js';

function testOn(backend: Backend, graphs: number) {
  const device = createDevice(backend);
  afterAll(() => device.dispose());
  testValues(device);
  testNumerics(device);
  testTraining(device);
  testFusion(device, graphs);
}

describe('native', async () => testOn(await cpuBackend({ engine: 'native' }), 1));
describe('wasm', async () => testOn(await cpuBackend({ engine: 'wasm' }), 4));
describeWith(lavapipe, 'a software adapter', async (environment) => {
  process.env['VK_ICD_FILENAMES'] ??= environment.VK_ICD_FILENAMES;
  testOn(await webgpuBackend(), 2);
});
