import { webgpuBackend } from '@lanewise/backend-webgpu';
import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { allCases } from './cases/all.js';
import { openTarget } from './cases/target.js';

describeWith(lavapipe, 'Dawn on a software adapter', async (environment) => {
  process.env['VK_ICD_FILENAMES'] ??= environment.VK_ICD_FILENAMES;
  allCases(openTarget(await webgpuBackend()));
});
