import { readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CudaDouble } from '@lanewise/cuda-double';
import { lavapipe, nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { transform } from 'esbuild';
import { describe, expect, onTestFinished, test } from 'vitest';
import { installTarballs, readmeExample, runIn, type Tarballs } from '../../src/user-project.js';

export function describeEachAlone(home: string, tarballs: Tarballs) {
  /** Gives a function that runs the example in the backend's README. */
  async function install(backend: string) {
    const project = join(home, backend);
    const folders = [backend, 'core', 'runtime'];
    await installTarballs(
      project,
      folders.map((folder) => tarballs.get(`@lanewise/${folder}`)!),
    );
    expect(readdirSync(join(project, 'node_modules/@lanewise'))).toEqual(folders);
    const { code } = await transform(readmeExample(`packages/${backend}`).code, { loader: 'ts' });
    writeFileSync(join(project, 'main.js'), code);
    return (env = {}) => runIn(project, [process.execPath, 'main.js'], env);
  }

  describe('core, runtime and one backend alone', () => {
    test('the CPU, with no compiler', async () => {
      const run = await install('backend-cpu');
      const cache = join(home, 'cache of the CPU');
      expect(await run({ PATH: home, CC: '', LANEWISE_CACHE_DIR: cache })).toBe('1,4,9\n');
      const entries = readdirSync(cache).filter((name) => name.endsWith('.entry'));
      expect(entries, 'the pass of native, and its kernel').toHaveLength(2);
    });

    test('the dummy', async () => {
      const run = await install('backend-dummy');
      expect(await run()).toBe('1 launch, 4 GiB\n');
    });

    describeWith(lavapipe, 'WebGPU', (adapter) => {
      test('once the package webgpu is there', async () => {
        const run = await install('backend-webgpu');
        await expect(run(adapter)).rejects.toThrow('npm install webgpu');
        const dawn = realpathSync(join(import.meta.dirname, '../../node_modules/webgpu'));
        symlinkSync(dawn, join(home, 'backend-webgpu/node_modules/webgpu'));
        expect(await run(adapter)).toBe('1,4,9\n');
      });
    });

    describeWith(nvrtc, 'CUDA', ({ include }) => {
      test('on the test double', async () => {
        const double = await CudaDouble.create(include);
        onTestFinished(() => double[Symbol.dispose]());
        const run = await install('backend-cuda-native');
        expect(await run(double.environment)).toBe('1,4,9\n');
        expect(double.violations()).toEqual([]);
      });
    });
  });
}
