/** What shows only in a process of its own. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { strictHost } from '@lanewise/strict-host';
import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { expect, test } from 'vitest';
import type { CudaDouble } from '../src/index.js';
import { rig } from './rig.js';

/** Rejects unless the program ends by itself with code 0. */
async function run(scenario: string, { options }: CudaDouble, env = {}) {
  const flags = ['--expose-gc', '--conditions=lanewise-source', '--import=tsx'];
  const args = [join(import.meta.dirname, 'programs/process.ts'), scenario, options.driver, options.nvrtc];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, ...args], {
    env: { ...process.env, ...env },
    timeout: 120_000,
    killSignal: 'SIGKILL',
  });
  return JSON.parse(stdout);
}

describeWith(nvrtc, 'a process on the test double', ({ include }) => {
  test("gets back the threads, the files and the card's memory of devices that it drops", async () => {
    expect(await run('dropped', (await rig(include)).double)).toBe('given back');
  });

  test('ends endless loops at disposeTimeout, and gives the card back', async () => {
    expect(await run('endless loop', (await rig(include)).double)).toBe('disposed');
  });

  test('ends after disposeTimeout, though a kernel does not and another waits to be loaded', async () => {
    const { double } = await rig(include);
    double.holdKernels();
    expect(await run('held kernel', double)).toBe('disposed');
  });

  test("closes later devices, and ends, though an earlier one's kernel does not", async () => {
    const { double } = await rig(include);
    double.holdKernels();
    expect(await run('held neighbour', double)).toEqual(['disposed', 'disposed']);
  });

  test('works in a host that allows no external buffers, and no large change in external memory', async () => {
    const { double } = await rig(include, { memoryBytes: 40 * 2 ** 30 });
    expect(await run('strict host', double, await strictHost())).toEqual({
      data: [11, 21],
      refusal: 'limit-exceeded',
      inGraph: 'limit-exceeded',
      isPinned: false,
    });
  });
});
