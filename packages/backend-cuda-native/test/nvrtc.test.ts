import { EVERY_KERNEL } from '@lanewise/conformance/kernels';
import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { expect, test } from 'vitest';
import { loadAddon } from '../src/addon.js';
import { CONTROL_CODE, CONTROL_ENTRIES } from '../src/graph/control-kernels.js';
import { chooseCompiler } from '../src/nvrtc/choose.js';
import { ARCHITECTURES, buildCubin, cudaOf } from './real-nvrtc.js';

describeWith(nvrtc, "NVIDIA's NVRTC", ({ library, prefix }) => {
  const choose = (capability: number, driverVersion: number, path = library) =>
    chooseCompiler(loadAddon(), { capability, driverVersion }, path);

  test.each([...new Set(EVERY_KERNEL)].map((kernel) => [kernel.name, kernel] as const))(
    'builds %s for sm_75 and sm_90',
    async (_, kernel) => {
      const code = cudaOf(kernel);
      const logs = await Promise.all(ARCHITECTURES.map((version) => buildCubin(library, code, version)));
      for (const log of logs) expect(log.match(/Compiling entry function/g)).toHaveLength(3);
    },
  );

  test.each(ARCHITECTURES)('builds the kernels that steer graphs for sm_%d', async (version) => {
    const log = await buildCubin(library, CONTROL_CODE, version);
    for (const entry of CONTROL_ENTRIES) expect(log).toContain(`Compiling entry function '${entry}'`);
  });

  test('is found by its folder, and gives PTX for a card that is newer than itself', async () => {
    const compiler = await choose(130, 14_000, `${prefix}/lib`);
    const ptx = Buffer.from(await compiler.build('extern "C" __global__ void k() {}', [], 'k')).toString();
    expect(ptx).toMatch(/\.target sm_121[^]*\.entry k\(/);
  });

  test("gives the compiler's words when it fails", async () => {
    await expect((await choose(90, 13_000)).build('nonsense;', [], 'k')).rejects.toMatchObject({
      code: 'compile-failed',
      message: expect.stringMatching(/NVRTC 13.0 did not build kernel "k"[^]*kernel\.cu\(1\): error/),
    });
  });

  test.each([
    [90, 12_040, 'the driver supports only CUDA 12.4'],
    [70, 13_000, 'no longer builds for sm_70'],
  ])('is refused for sm_%d on driver %d, with the version to install', async (capability, driver, reason) => {
    await expect(choose(capability, driver)).rejects.toThrow(new RegExp(`${reason}.*Install the CUDA 12`));
  });
});
