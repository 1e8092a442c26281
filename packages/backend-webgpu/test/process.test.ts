/** What shows only in a process of its own. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { expect, test } from 'vitest';

describeWith(lavapipe, 'a process on WebGPU', (environment) => {
  /** Rejects unless the program ends by itself with code 0. */
  async function run(scenario: string) {
    const flags = ['--expose-gc', '--conditions=lanewise-source', '--import=tsx'];
    const args = [join(import.meta.dirname, 'programs/process.ts'), scenario];
    const { stdout } = await promisify(execFile)(process.execPath, [...flags, ...args], {
      env: { ...process.env, ...environment },
      timeout: 60_000,
      killSignal: 'SIGKILL',
    });
    return JSON.parse(stdout);
  }

  test.each(['dropped', 'dropped, on an adopted device'])(
    'gets back the threads, the files and the buffers of devices that are %s',
    async (scenario) => expect(await run(scenario)).toBe('given back'),
  );

  test('ends an endless loop at disposeTimeout, and then ends itself', async () => {
    expect(await run('endless loop')).toBe('disposed');
  });
});
