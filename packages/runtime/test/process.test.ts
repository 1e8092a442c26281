import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

/** Rejects unless the program ends by itself with code 0. */
async function run(name: string, limits = ':') {
  const program = fileURLToPath(new URL(`programs/${name}.ts`, import.meta.url));
  const flags = ['--expose-gc', '--conditions=lanewise-source', '--import=tsx'];
  const command = ['-c', `${limits} && exec "$@"`, 'sh', process.execPath, ...flags, program];
  const { stdout, stderr } = await promisify(execFile)('sh', command, {
    timeout: 100_000,
  });
  return { ...JSON.parse(stdout), stderr };
}

test('forgotten buffers and kernels are collected, and failures that nobody awaits are printed at the end', async () => {
  expect(await run('forgetful')).toEqual({
    allocations: 1,
    programs: 0,
    kept: [7, 0],
    stderr: expect.stringMatching(/^Lanewise: work failed, .*\n(boom\n.*no cc|.*no cc\nboom)\n$/),
  });
});

test('the failure of a device that is collected is printed then, and one that was handled never is', async () => {
  expect(await run('dropped-device')).toEqual({
    printed: [expect.stringMatching(/^Lanewise: work failed, .*\nunseen$/)],
    stderr: '',
  });
});

test('failures that were handled are not kept', async () => {
  expect(await run('handled-failures')).toEqual({ kept: 0, stderr: '' });
});

test('dropped buffers do not pile up, in a program that never runs out of memory', async () => {
  expect((await run('wasteful')).peakBytesInUse).toBeLessThan(2 ** 30);
});

test.runIf(process.platform === 'linux')(
  'prompting the collector takes no address space where that is limited',
  async () => {
    // Ample, as each WebAssembly memory of the loader sets 10 GiB aside.
    expect((await run('growing', `ulimit -v ${2 ** 27}`)).hostBytes).toBeLessThan(2 ** 24);
  },
);

test('a million launches and allocations leave memory flat', async () => {
  const { growth, allocations, peakBytesReserved } = await run('endurance');
  expect(growth).toBeLessThan(2 ** 21);
  expect([allocations, peakBytesReserved]).toEqual([0, 2 ** 21]);
});
