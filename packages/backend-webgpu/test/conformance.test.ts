import { webgpuBackend } from '@lanewise/backend-webgpu';
import { describeBackend } from '@lanewise/conformance';
import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';

describeWith(lavapipe, 'Dawn on a software adapter', (environment) => {
  process.env['VK_ICD_FILENAMES'] ??= environment.VK_ICD_FILENAMES;
  describeBackend('webgpu', () => webgpuBackend());
});
