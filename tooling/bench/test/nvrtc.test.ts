import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { expect, test } from 'vitest';
import { ARCHITECTURES, buildCubin, cudaOf } from '../../../packages/backend-cuda-native/test/real-nvrtc.js';
import { KERNELS } from '../src/catalogue.js';

describeWith(nvrtc, "under NVIDIA's NVRTC", ({ library }) => {
  test.each(KERNELS.map((workload) => [workload.kernel.name, workload] as const))(
    '%s has no spills and no local memory, generated or written by hand',
    async (_, { kernel, cuda }) => {
      for (const architecture of ARCHITECTURES) {
        const texts = [cudaOf(kernel), cuda!];
        const logs = await Promise.all(texts.map((code) => buildCubin(library, code, architecture)));
        for (const log of logs) {
          expect(new Set(log.match(/\d+ bytes stack frame.*/g))).toEqual(
            new Set(['0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads']),
          );
        }
      }
    },
  );
});
